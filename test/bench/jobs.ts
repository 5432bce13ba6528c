import { once } from 'node:events'
import { median, medianOf, millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const NODES = 4
const STAMP = ['date', '+%s%N']
const drained = (child) => once(child.stdout.resume(), 'end')
const now = () => performance.timeOrigin + performance.now()

/** From the call to the time that the process itself printed. Test machines share the host's clock. */
function startLatency(runAndRead) {
  return medianOf(40, async () => {
    const before = now()
    return Number(await runAndRead()) / 1e6 - before
  })
}

async function emptyJobsPerSecond(lab, count) {
  const milliseconds = await millisecondsOf(async () => {
    const ids = await Promise.all(
      Array.from({ length: count }, () => lab.submit('', { command: { argv: ['true'] } })),
    )
    const jobs = await lab.call('jobs.wait', { ids })
    if (jobs.some(({ state }) => state !== 'succeeded')) throw new Error('A job failed')
  })
  return (count * 1000) / milliseconds
}

/** Eight at a time on each machine, because sshd allows a connection ten channels. */
async function emptyCommandsPerSecond(ssh, machines) {
  const [lanes, each] = [machines.flatMap((machine) => Array(8).fill(machine)), 15]
  const runLane = async (machine) => {
    for (let run = 0; run < each; run++) await ssh.run(machine, '/bin/true')
  }
  return (lanes.length * each * 1000) / (await millisecondsOf(() => Promise.all(lanes.map(runLane))))
}

export async function jobs(lab) {
  await lab.serve()
  const ssh = sshPeer(lab)
  const [machines, onboardings, logins] = [[], [], []]
  for (let index = 0; index < NODES; index++) {
    const machine = await lab.machine(`node${index}`, { memoryMiB: 65_536 })
    const input = {
      target: machine.target,
      fingerprint: machine.fingerprint,
      cpuMilli: 32_000,
      dedicated: true,
    }
    ssh.trust(machine)
    logins.push(await millisecondsOf(() => ssh.logIn(machine)))
    onboardings.push(await millisecondsOf(() => lab.call('nodes.add', input)))
    await ssh.run(machine, 'true')
    machines.push(machine)
  }
  report('Onboarding a node', median(onboardings), ' ms', {
    aim: 2000,
    peer: ['one ssh login', median(logins)],
  })

  const logOf = async (id) => lab.log((await lab.ended(id)).id)
  const peer = ['ssh', await startLatency(() => ssh.run(machines[0], STAMP.join(' ')))]
  const throughApi = await startLatency(async () => logOf(await lab.submit('', { command: { argv: STAMP } })))
  report('Submit to start, API', throughApi, ' ms', { aim: 25, peer })
  const throughCommand = await startLatency(async () => logOf((await lab.json('submit', '--', ...STAMP)).id))
  report('Submit to start, command line', throughCommand, ' ms', { aim: 130, peer })

  const overSsh = ['ssh', await emptyCommandsPerSecond(ssh, machines)]
  for (const count of [2000, 20_000]) {
    const measure = `Empty jobs a second, 4 nodes × 32 CPUs, ${count.toLocaleString('en')} jobs`
    report(measure, await emptyJobsPerSecond(lab, count), '', { aim: 270, peer: overSsh })
  }
  report('`labyard list --json`, 22,000 jobs', await millisecondsOf(() => lab.json('list')), ' ms')

  const id = await lab.submit('yes "a line of a long log" | head -c 100000000 | tee ~/copy', {
    node: 'node0',
  })
  await lab.ended(id)
  const cat = ['ssh cat', await millisecondsOf(() => drained(ssh.spawn(machines[0], 'cat copy')))]
  report(
    '`labyard logs`, 100 MB',
    await millisecondsOf(() => drained(lab.spawn('logs', String(id)))),
    ' ms',
    {
      peer: cat,
    },
  )
}
