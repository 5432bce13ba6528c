import { execFile, spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'

const run = promisify(execFile)

/** What a lab does without a scheduler: OpenSSH's client, with one shared connection to each machine. */
export function sshPeer(lab) {
  const knownHosts = join(lab.folder, 'peer-hosts')
  const options = (machine, shared) => [
    ...['-F', 'none', '-i', join(lab.home, '.ssh', 'id_ed25519'), '-p', String(machine.port)],
    ...['-o', `UserKnownHostsFile=${knownHosts}`, '-o', 'IdentitiesOnly=yes', '-o', 'BatchMode=yes'],
    ...(shared
      ? ['-S', join(lab.folder, `${machine.name}.ssh`), '-o', 'ControlMaster=auto', '-o', 'ControlPersist=60']
      : []),
    'lab@127.0.0.1',
  ]
  return {
    trust: (machine) => appendFileSync(knownHosts, `[127.0.0.1]:${machine.port} ${machine.hostKey}`),
    logIn: (machine) => run('ssh', [...options(machine, false), 'true'], { env: lab.env }),
    copy: (machine, ...paths) => {
      const flags = options(machine, false)
        .slice(0, -1)
        .map((word) => (word === '-p' ? '-P' : word))
      return run(
        'scp',
        [...flags, '-q', '-r', ...paths.map((path) => path.replace(/^:/, 'lab@127.0.0.1:'))],
        { env: lab.env },
      )
    },
    spawn: (machine, command) => spawn('ssh', [...options(machine, true), command], { env: lab.env }),
    run: async (machine, command) =>
      (await run('ssh', [...options(machine, true), command], { env: lab.env })).stdout,
  }
}
