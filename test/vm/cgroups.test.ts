import { expect } from 'vitest'
import { holdMemory } from '../lab/lab'
import { test } from './fixtures'

async function add(lab, vm, more = {}) {
  const { name } = await lab.call('nodes.add', {
    target: vm.target,
    fingerprint: vm.fingerprint,
    dedicated: true,
    ...more,
  })
  return (await lab.nodeNamed(name)).reading.abilities
}

test('without lingering no cgroup is used, and the node says so', async ({ lab, vm }) => {
  await vm.forbidLingering()
  expect((await add(lab, vm)).cgroups).toBe('needsLingering')
  const id = await lab.submit('cat /proc/self/cgroup')
  expect(await lab.log((await lab.ended(id)).id)).toMatch(/session-\w+\.scope/)
})

test('in a cgroup the kernel counts and limits memory, and a cancel finds a child that shed its mark', async ({
  lab,
  vm,
}) => {
  expect(await add(lab, vm)).toMatchObject({ cgroups: 'inUse', memoryController: true })
  await lab.editQueues((plan) => (plan.root.strictMemory = true))

  const shed = `(ulimit -x 100; trap '' TERM; exec setsid sleep 601) &`
  const id = await lab.submit(`head -c 100M /dev/zero >/dev/shm/unmapped; ${shed} ${holdMemory(100, 5)}`, {
    memoryMiB: 256,
  })
  await expect.poll(() => lab.log(id)).toBe('full\n')
  await expect
    .poll(async () => (await lab.job(id)).tasks[0].usage)
    .toMatchObject({ processes: 7, memoryMiB: expect.toSatisfy((mib) => mib >= 200 && mib < 220) })

  const limits = 'cat /sys/fs/cgroup/user.slice/*/*/labyard.slice/*/task/memory.max'
  await lab.call('jobs.resize', { id, memoryMiB: 300 })
  await expect.poll(() => vm.run('root', limits)).toBe(String(300 << 20))

  const over = await lab.ended(await lab.submit(holdMemory(400), { memoryMiB: 100 }))
  expect(over.tasks[0].ending).toMatchObject({ code: 'memoryLimit', params: { askedMiB: 100 } })
  expect(await vm.run('root', 'dmesg')).toContain('Memory cgroup out of memory')

  await lab.call('jobs.cancel', { ids: [id] })
  expect((await lab.ended(id)).state).toBe('cancelled')
  expect(await vm.run('root', 'pgrep -fc "^sleep 601" || true')).toBe('0')
})

test('the guard sees memory that only the cgroup counts', async ({ lab, vm }) => {
  await add(lab, vm)
  const id = await lab.submit('head -c 700M /dev/zero >/dev/shm/unmapped; echo full; sleep 600')
  await expect.poll(() => lab.log(id)).toBe('full\n')
  await vm.run(
    'root',
    `sed '/^MemAvailable/s/[0-9][0-9]*/1/' /proc/meminfo >/run/short && mount --bind /run/short /proc/meminfo`,
  )
  expect((await lab.ended(id)).tasks[0].ending).toMatchObject({
    code: 'outOfMemory',
    params: { heldMiB: expect.toSatisfy((mib) => mib >= 700) },
  })
})

test('tasks and their limits outlive a logout that kills the session’s processes', async ({ lab, vm }) => {
  await vm.configureLogind('KillUserProcesses=yes')
  await add(lab, vm)
  const lasting = await lab.submit('echo up; until [ -e /tmp/go ]; do sleep 1; done; echo done')
  const limited = await lab.submit('echo up; sleep 602', { timeLimitSeconds: 30 })
  for (const id of [lasting, limited]) await expect.poll(() => lab.log(id)).toBe('up\n')

  await lab.killController()
  await expect.poll(() => vm.run('root', 'loginctl list-sessions --no-legend')).toBe('')
  await expect.poll(() => vm.run('root', 'pgrep -fc "^sleep 602" || true')).toBe('0')
  await vm.run('root', 'touch /tmp/go')
  await lab.serve()
  expect((await lab.ended(limited)).tasks[0].ending.code).toBe('timeLimit')
  expect(await lab.log((await lab.ended(lasting)).id)).toBe('up\ndone\n')
})

test('on a desk, tasks give way to the account’s own desktop, and to another’s once root has lowered it', async ({
  lab,
  vm,
}) => {
  expect((await add(lab, vm, { dedicated: false })).cpuSharedByLogin).toBe(true)
  const spin = (name) => `taskset -c 0 sh -c 'while :; do :; done' ${name}`
  const id = await lab.submit(`echo up; ${spin('task')}`, { cpuMilli: 100 })
  await expect.poll(() => lab.log(id)).toBe('up\n')

  async function shareOf(name) {
    const ticks = (each) => `$(cut -d ' ' -f 14 /proc/$(pgrep -f '^sh -c while.* ${each}$')/stat)`
    const both = `echo ${ticks(name)} ${ticks('task')}`
    const [own, task, ownAfter, taskAfter] = (await vm.run('root', `${both}; sleep 3; ${both}`))
      .split(/\s+/)
      .map(Number)
    return (ownAfter - own) / (ownAfter - own + taskAfter - task)
  }
  await vm.run('lab', `systemd-run --user --unit=desktop ${spin('desktop')}`)
  await expect.poll(() => shareOf('desktop')).toBeGreaterThan(0.94)
  await vm.run('lab', 'systemctl --user stop desktop')

  vm.ssh('owner', spin('owner'))
  await expect.poll(() => shareOf('owner')).toSatisfy((share) => share > 0.4 && share < 0.9)
  await vm.run('root', 'systemctl set-property user-1000.slice CPUWeight=1')
  await expect.poll(() => shareOf('owner')).toBeGreaterThan(0.94)
})
