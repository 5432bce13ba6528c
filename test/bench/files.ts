import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const RUNS = 5
const residentMiB = (pid) =>
  Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

/** The longest time between two readings, and the controller's highest memory, while `work` runs and a little after. */
async function watching(lab, work) {
  const seen = { gapMs: 0, peakMiB: 0 }
  let isOver = false
  const watcher = (async () => {
    for (let last; !isOver; await sleep(100)) {
      const { at } = (await lab.nodeNamed('one')).reading
      seen.gapMs = Math.max(seen.gapMs, at - (last ?? at))
      seen.peakMiB = Math.max(seen.peakMiB, residentMiB(lab.pid))
      last = at
    }
  })()
  const result = await work()
  await sleep(3500)
  isOver = true
  await watcher
  return { ...seen, ...result }
}

/** From the command's start until the node holds the snapshot, and until the task has its own copy and has run. */
async function upload(lab, folder) {
  const start = Date.now()
  const id = await lab.submitted('--upload', folder, '--output', '*', '--', 'date', '+%s%3N')
  const { state, tasks } = await lab.ended(id)
  if (state !== 'succeeded') throw new Error('The job failed')
  return { id, arrivedMs: tasks[0].startedAt - start, ranMs: Number(await lab.log(id)) - start }
}

async function compare(lab, ssh, machine, folder) {
  const runs = []
  for (let run = 0; run < RUNS; run++) {
    // Another time makes it another snapshot.
    utimesSync(join(folder, 'stamp'), run, run)
    const scpMs = await millisecondsOf(() => ssh.copy(machine, folder, ':copy'))
    const scpBackMs = await millisecondsOf(() => ssh.copy(machine, ':copy', join(lab.home, 'back')))
    for (const path of [machine.path('copy'), join(lab.home, 'back')]) rmSync(path, { recursive: true })
    const sent = await watching(lab, () => upload(lab, folder))
    const backMs = await millisecondsOf(() => lab.json('download', String(sent.id), 'back'))
    await lab.json('clean', String(sent.id))
    for (const path of [
      join(lab.home, 'back'),
      machine.path(`${(await lab.nodeNamed('one')).root}/archives`),
    ])
      rmSync(path, { recursive: true })
    runs.push({ scpMs, scpBackMs, backMs, ...sent })
  }
  const of = (key) => runs.map((run) => run[key])
  return { median: (key) => median(of(key)), most: (key) => Math.max(...of(key)) }
}

export async function files(lab) {
  await lab.serve()
  const machine = await lab.node('one', { machine: { sshd: ['Subsystem sftp internal-sftp'] } })
  const ssh = sshPeer(lab)
  ssh.trust(machine)
  const withNoise = (name, bytes) => {
    const folder = lab.files(name, { stamp: '' })
    execFileSync('sh', ['-c', `head -c ${bytes} /dev/urandom >noise`], { cwd: folder })
    return folder
  }

  const tenth = await compare(lab, ssh, machine, withNoise('tenth', 1e8))
  const whole = await compare(lab, ssh, machine, withNoise('whole', 1e9))
  const speed = (key) => 1e6 / whole.median(key)
  report('Upload of 1 GB, until the node has it', speed('arrivedMs'), ' MB/s', {
    aim: speed('scpMs') / 2,
    peer: ['scp', speed('scpMs')],
  })
  report('The same, until the task runs in its copy', speed('ranMs'), ' MB/s', {
    peer: ['scp', speed('scpMs')],
  })
  report('Longest gap between readings meanwhile', whole.most('gapMs'), ' ms', {
    peer: ['at 100 MB', tenth.most('gapMs')],
  })
  report("The controller's peak memory meanwhile", whole.most('peakMiB'), ' MiB', {
    peer: ['at 100 MB', tenth.most('peakMiB')],
  })
  report('Download of 1 GB', speed('backMs'), ' MB/s', { peer: ['scp', speed('scpBackMs')] })

  const texts = Array.from({ length: 10_000 }, (_, at) => [
    `part${at % 100}/file${at}.py`,
    `# ${at}\n`.repeat(500),
  ])
  const many = await compare(
    lab,
    ssh,
    machine,
    lab.files('many', { stamp: '', ...Object.fromEntries(texts) }),
  )
  report('Upload of 10,000 small files, until the task runs', many.median('ranMs'), ' ms', {
    peer: ['scp', many.median('scpMs')],
  })
  report('Download of 10,000 small files', many.median('backMs'), ' ms', {
    peer: ['scp', many.median('scpBackMs')],
  })
}
