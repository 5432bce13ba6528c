import { setTimeout as sleep } from 'node:timers/promises'
import { gate } from '../lab/lab'
import { median, millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const [NODES, TASKS_EACH] = [20, 4]
const ASLEEP_MS = 10_000

/** The controller is frozen, its connections die in silence, and every task ends. Nothing announces the wake. */
export async function wake(lab) {
  await lab.serve()
  const names = Array.from({ length: NODES }, (_, at) => `n${at}`)
  const machines = await Promise.all(names.map((name) => lab.node(name, { unpluggable: true })))
  const ssh = sshPeer(lab)
  for (const machine of machines) ssh.trust(machine)

  const [times, peers] = [[], []]
  for (let run = 0; run < 3; run++) {
    const line = `touch ~/began${run}-$LABYARD_JOB_ID; ${gate(`go${run}`).replace('0.05', '1')}`
    const ids = await Promise.all(Array.from({ length: NODES * TASKS_EACH }, () => lab.submit(line)))
    while (!ids.every((id) => machines.some((machine) => machine.read(`began${run}-${id}`) === '')))
      await sleep(100)

    process.kill(lab.pid, 'SIGSTOP')
    for (const machine of machines) {
      machine.cable.silence()
      machine.write(`go${run}`, '')
    }
    await sleep(ASLEEP_MS)
    for (const { cable } of machines) cable.plugIn()
    times.push(
      await millisecondsOf(async () => {
        process.kill(lab.pid, 'SIGCONT')
        await lab.call('jobs.wait', { ids })
        while ((await lab.call('lab.status')).readyNodes < NODES) await sleep(20)
      }),
    )
    peers.push(await millisecondsOf(() => Promise.all(machines.map(ssh.logIn))))
  }
  report(`True state after a wake, ${NODES} nodes`, median(times), ' ms', {
    aim: 5000,
    peer: [`${NODES} ssh logins`, median(peers)],
  })
}
