// A lab that has been in use, at the usual size or a multiple of it.
import { randomBytes } from 'node:crypto'
import { indexes } from '../lab/lab'
import { leafNumber, planWith } from './trees'

export const USUAL = {
  history: 2000,
  chosen: 50,
  failed: 20,
  tasks: 10_000,
  queues: 50,
  members: 20,
  templates: 20,
  stages: 5,
  files: 200,
  megabytes: 10,
}

export const many = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)))

export function publicKey() {
  const head = Buffer.from('\0\0\0\x0Bssh-ed25519\0\0\0\x20', 'latin1')
  return `ssh-ed25519 ${Buffer.concat([head, randomBytes(32)]).toString('base64')}`
}

export async function failedJobs(lab, { failed, members, queues }) {
  const ids = await many(failed, (at) =>
    lab.submit('echo broken; exit 1', { member: `member${at % members}`, queue: leafNumber(at % queues) }),
  )
  await lab.call('jobs.wait', { ids })
  return ids
}

export const heldJobs = (lab, count) => many(count, (at) => lab.submit(`train ${at}`, { held: true }))

/** Returns its sizes, and the ids of the jobs that are looked at. */
export async function fill(lab, scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, usual]) => [name, usual * scale]))
  await lab.node('one', { cpuMilli: 16_000 })
  const plan = { ...planWith(size.queues), defaultQueue: `root.${leafNumber(0)}` }
  plan.root.submitAcl = { everyone: true, members: [], groups: [] }
  await lab.call('queues.apply', { plan })
  await many(size.members, (at) => lab.call('members.add', { name: `member${at}`, keys: publicKey() }))
  await many(size.templates, (at) =>
    lab.call('templates.save', { name: `template${at}`, job: { command: { shell: `train ${at}` } } }),
  )
  await lab.call('jobs.cancel', { ids: await heldJobs(lab, size.history) })
  await failedJobs(lab, size)

  const stages = await many(size.stages, (at) => `  - name: stage${at}\n    command: step ${at}\n`)
  const scripts = await many(size.files, (at) => [`code/part${at % 20}/${at}.py`, `# ${at}\n`.repeat(500)])
  lab.files('.', { 'job.yaml': `stages:\n${stages.join('')}`, ...Object.fromEntries(scripts) })
  lab.files('.', { 'queues.xml': (await lab.call('queues.writeHadoop', { format: 'capacity' })).xml })

  const ran = async (line) => (await lab.ended(await lab.submit(line))).id
  const bytes = size.megabytes * 1e6
  const jobs = {
    sweep: await lab.submit('true', { sweep: indexes(size.tasks), held: true }),
    log: await ran(`yes "a line of a long log" | head -c ${bytes}; echo last`),
    large: await ran(`head -c ${bytes} /dev/urandom >noise`),
    small: await ran(`for n in $(seq ${size.files}); do echo $n >$n; done`),
  }
  return { size, jobs }
}
