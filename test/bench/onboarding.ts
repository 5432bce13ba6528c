import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const NODES = 20

export async function onboarding(lab) {
  await lab.serve()
  const ssh = sshPeer(lab)
  const machines = []
  for (let number = 1; number <= NODES; number++) {
    const machine = await lab.machine(`gpu${number}`)
    ssh.trust(machine)
    appendFileSync(join(lab.home, '.ssh', 'known_hosts'), `[127.0.0.1]:${machine.port} ${machine.hostKey}`)
    appendFileSync(
      join(lab.home, '.ssh', 'config'),
      `Host ${machine.name}\n  HostName 127.0.0.1\n  Port ${machine.port}\n  User lab\n`,
    )
    machines.push(machine)
  }

  const logins = await millisecondsOf(() => Promise.all(machines.map(ssh.logIn)))
  const added = await millisecondsOf(() => lab.json('node', 'add', `gpu[1-${NODES}]`, '--dedicated'))
  if ((await lab.call('lab.status')).readyNodes !== NODES) throw new Error('A node is not ready')
  report(`Onboarding ${NODES} nodes at once`, added, ' ms', {
    aim: 10_000,
    peer: [`${NODES} ssh logins at once`, logins],
  })
}
