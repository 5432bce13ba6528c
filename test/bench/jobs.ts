import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, millisecondsOf, perSecond, report } from './measure'
import { pueueWith, STAMP, tunedSlurm } from './peers'
import { sshPeer } from './ssh-peer'

const NODES = 4
const ROUNDS = 25
/** How often each peer looks for work. Labyard has no such timer, and gets the same pauses as pueue. */
const PERIOD_MS = { slurm: 1000, pueue: 300 }
/** Enough jobs to fill the nodes about sixteen times. */
const [WIDE, NARROW] = [
  { cpus: 32, count: 2000 },
  { cpus: 4, count: 256 },
]
const EMPTY = { command: { argv: ['true'] } }

const drained = (child) => once(child.stdout.resume(), 'end')
const now = () => performance.timeOrigin + performance.now()

/** From the call to the time that the process itself printed. Test machines share the host's clock. */
async function latencyOf(runAndRead) {
  const before = now()
  return Number(await runAndRead()) / 1e6 - before
}

/** The rounds are spread evenly over a timer's period. Back to back, they would all meet it at about the same point. */
function atEvenPhases(periodMs, measure) {
  return async (step) => {
    const phaseMs = (step * periodMs) / ROUNDS
    await sleep(periodMs - ((now() - phaseMs) % periodMs))
    return measure()
  }
}

/** The median of each, after a round that warms up. They take turns, so that all meet the same noise. */
async function mediansOf(measures) {
  const values = measures.map(() => [])
  for (let round = 0; round <= ROUNDS; round++) {
    // A stride, so that a timer's slow drift cannot keep step with the phase.
    for (const [at, measure] of measures.entries()) values[at].push(await measure((round * 7) % ROUNDS))
  }
  return values.map((all) => median(all.slice(1)))
}

async function rateOf(lab, count, submit) {
  const milliseconds = await millisecondsOf(async () => {
    const jobs = await lab.call('jobs.wait', { ids: await submit() })
    if (jobs.some(({ state }) => state !== 'succeeded')) throw new Error('A job failed')
  })
  return perSecond(count, milliseconds)
}

const jobsPerSecond = (lab, count) =>
  rateOf(lab, count, () => Promise.all(Array.from({ length: count }, () => lab.submit('', EMPTY))))

const tasksPerSecond = (lab, count) =>
  rateOf(lab, count, async () => [await lab.submitted('--array', `1-${count}`, '--', 'true')])

async function wideLab(lab) {
  await lab.serve()
  const ssh = sshPeer(lab)
  const [machines, onboardings, logins] = [[], [], []]
  for (let index = 0; index < NODES; index++) {
    const machine = await lab.machine(`node${index}`, { memoryMiB: 65_536 })
    const { target, fingerprint } = machine
    const input = { target, fingerprint, cpuMilli: WIDE.cpus * 1000, dedicated: true }
    ssh.trust(machine)
    logins.push(await millisecondsOf(() => ssh.logIn(machine)))
    onboardings.push(await millisecondsOf(() => lab.call('nodes.add', input)))
    machines.push(machine)
  }
  return { ssh, machines, onboardingMs: median(onboardings), loginMs: median(logins) }
}

async function compareLatency(lab, slurm) {
  const pueue = await pueueWith(lab, NODES * NARROW.cpus)
  const logOf = async (id) => lab.log((await lab.ended(id)).id)
  const throughApi = async () => logOf(await lab.submit('', { command: { argv: STAMP } }))
  const throughCommand = async () => logOf(await lab.submitted('--', ...STAMP))
  const [ofSlurm, api, ofPueue, command] = await mediansOf([
    atEvenPhases(PERIOD_MS.slurm, slurm.latency),
    atEvenPhases(PERIOD_MS.pueue, () => latencyOf(throughApi)),
    atEvenPhases(PERIOD_MS.pueue, pueue.latency),
    atEvenPhases(PERIOD_MS.pueue, () => latencyOf(throughCommand)),
  ])
  await pueue.stop()
  report('Submit to start, API', api, ' ms', { peer: [slurm.name, ofSlurm], aimRatio: 1 / 10 })
  report('Submit to start, command line', command, ' ms', { peer: [slurm.name, ofSlurm], aimRatio: 1 / 3 })
  report('Submit to start, command line', command, ' ms', { peer: [pueue.name, ofPueue], aimRatio: 1 })
}

async function compareRates(lab, slurm, { cpus, count }) {
  const size = `${NODES} nodes × ${cpus} CPUs`
  report(`Empty jobs a second, ${size}`, await jobsPerSecond(lab, count), '', {
    peer: [slurm.name, await slurm.jobsPerSecond(count)],
    aimRatio: 2.5,
  })
  report(`Empty tasks of a sweep a second, ${size}`, await tasksPerSecond(lab, count), '', {
    peer: [`${slurm.name}, job array`, await slurm.tasksPerSecond(count)],
  })
}

/** Labyard beside other schedulers. */
export async function jobs(lab) {
  const { machines, onboardingMs, loginMs } = await wideLab(lab)
  report('Onboarding a node', onboardingMs, ' ms', { aim: 2000, peer: ['one ssh login', loginMs] })

  for (const size of [NARROW, WIDE]) {
    for (const { name } of machines) await lab.json('node', 'set', name, '--cpus', String(size.cpus))
    const slurm = await tunedSlurm(lab, { nodes: NODES, cpus: size.cpus })
    if (size === NARROW) await compareLatency(lab, slurm)
    await compareRates(lab, slurm, size)
    await slurm.stop()
  }
}

/** Ten times as many jobs as the other schedulers are given. */
export async function burst(lab) {
  const { ssh, machines } = await wideLab(lab)
  const peer = ['2,000 jobs', await jobsPerSecond(lab, WIDE.count)]
  report('Empty jobs a second, 20,000 jobs', await jobsPerSecond(lab, 10 * WIDE.count), '', { peer })
  report('`labyard list --json`, 22,000 jobs', await millisecondsOf(() => lab.json('list')), ' ms')

  const writing = 'yes "a line of a long log" | head -c 100000000 | tee ~/copy'
  const { id } = await lab.ended(await lab.submit(writing, { node: 'node0' }))
  await ssh.run(machines[0], 'true')
  const cat = ['ssh cat', await millisecondsOf(() => drained(ssh.spawn(machines[0], 'cat copy')))]
  const printing = await millisecondsOf(() => drained(lab.spawn('logs', String(id))))
  report('`labyard logs`, 100 MB', printing, ' ms', { peer: cat })
}
