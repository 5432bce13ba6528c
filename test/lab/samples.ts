function capacityFile(properties) {
  const lines = Object.entries(properties).map(
    ([name, value]) =>
      `<property><name>yarn.scheduler.capacity.${name}</name><value>${value}</value></property>`,
  )
  return ['<configuration>', ...lines, '</configuration>'].join('\n')
}

export const CAPACITY_FILE = capacityFile({
  'root.queues': 'default,vision',
  'root.default.capacity': 30,
  'root.vision.capacity': 70,
  'root.vision.maximum-capacity': 80,
  'root.vision.acl_submit_applications': ' imaging',
  'queue-mappings': 'g:imaging:vision',
  'node-locality-delay': 40,
})
