import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import type { Server } from 'node:net'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { titleOf, type Endpoint, type SystemSsh } from '../../model/login'
import { Refusal } from '../../model/notices'
import { lastLine } from '../agent/channel'
import type { Shell } from '../agent/shell'
import { readIfPresent, removeFolder, scratchFolder } from './files'
import { LOGIN_STEP_MS, REMOTE_COMMAND, TRIES, type Connection, type Dial } from './handshake'
import { algorithmsPreferring, typeOf } from './host-keys'
import { tunnelRefusal } from './network-faults'
import type { Prompter } from './prompter'
import { askpassHelper, relayHelper } from './ssh-helpers'
import { complaintOf, endGroup, OUT_OF_SIGHT, streamOverProcess } from './streams'
import {
  asOptions,
  isDenial,
  KEY_ALIAS,
  knownHostsIn,
  literal,
  sshArguments,
  sshRefusal,
} from './system-command'

/** Windows' ssh cannot share a connection, so there each channel logs in by itself and nothing can be asked. */
const SHARES_CONNECTIONS = process.platform !== 'win32'
/** Ends ssh when Labyard's end of its input closes, however Labyard went. */
const TIED_TO_INPUT = 'exec 3<&0; { read -r _ <&3; rm -rf "$0"; kill 0; } >/dev/null 2>&1 & exec ssh "$@"'

export interface SystemTarget {
  endpoint: Endpoint
  system: SystemSsh
  /** For a server behind a jump host. Any other is dialled by ssh itself. */
  tunnel: Dial | undefined
}

/** The processes, sockets and files of one use of the system's ssh. */
class Run {
  /** Labyard's own reason for ending it, which says more than ssh can. */
  failure: unknown
  readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
    SSH_ASKPASS_REQUIRE: 'never',
  }
  readonly servers: Server[] = []
  args: string[] = []
  private readonly children = new Set<ChildProcessWithoutNullStreams>()

  private constructor(readonly folder: string) {}

  static async prepare({ endpoint, system, tunnel }: SystemTarget): Promise<Run> {
    const run = new Run(await scratchFolder())
    try {
      const relay = tunnel && (await relayHelper(run.folder, tunnel, (error) => (run.failure ??= error)))
      if (relay) run.servers.push(relay.server)
      run.args = await sshArguments(endpoint, system, run.folder, relay?.command)
      return run
    } catch (error) {
      run.close()
      throw error
    }
  }

  start(args: string[], program = 'ssh'): ChildProcessWithoutNullStreams {
    const child = spawn(program, args, { ...OUT_OF_SIGHT, env: this.env })
    this.children.add(child)
    return child.on('close', () => this.children.delete(child))
  }

  /** Ends it if it stalls while nobody is being asked. */
  watch(to: Endpoint, prompter?: Prompter): NodeJS.Timeout {
    const timer = setTimeout(() => {
      if (prompter?.isWaiting) timer.refresh()
      else this.close(new Refusal('loginStalled', { host: titleOf(to) }))
    }, LOGIN_STEP_MS)
    return timer
  }

  close(failure?: unknown): void {
    this.failure ??= failure
    for (const child of this.children) endGroup(child)
    for (const server of this.servers.splice(0)) server.close()
    removeFolder(this.folder)
  }
}

/** Learns the host key of a server that ssh2 cannot talk to, and offers it nothing. */
export async function systemHostKey(target: SystemTarget, knownKeys: string[]): Promise<string> {
  const run = await Run.prepare(target)
  const deadline = run.watch(target.endpoint)
  try {
    const options = [
      ...[
        'StrictHostKeyChecking=accept-new',
        'BatchMode=yes',
        'PreferredAuthentications=none',
        'ControlPath=none',
      ],
      ...(knownKeys.length > 0 ? [`HostKeyAlgorithms=${algorithmsPreferring(knownKeys).join()}`] : []),
    ]
    const complaint = await complaintOf(
      run.start([...run.args, ...asOptions(options), '--', target.system.alias, 'exit']),
    )
    const key = (await readIfPresent(knownHostsIn(run.folder)))?.split(/\s+/)[2]
    if (!key) throw (run.failure as Error | undefined) ?? sshRefusal(complaint, target.endpoint)
    return key
  } finally {
    clearTimeout(deadline)
    run.close()
  }
}

/** OpenSSH has done so since 8.5. Before, a server could ask in ssh's own words for a key's passphrase. */
async function marksServerPrompts(): Promise<boolean> {
  const [, major, minor] = /OpenSSH_(\d+)\.(\d+)/.exec(await complaintOf(spawn('ssh', ['-V']))) ?? []
  return Number(major) * 100 + Number(minor) >= 805
}

function answerTo(prompt: string, { user }: Endpoint, prompter: Prompter): Promise<string> {
  if (prompt.startsWith(`${user.slice(0, 30)}@${KEY_ALIAS}'s password`)) return prompter.password()
  // ssh marks a server's words with this, so a server cannot pass for ssh and ask for a passphrase.
  const mark = `(${user}@${KEY_ALIAS}) `
  if (prompt.startsWith(mark)) return prompter.answer(prompt.slice(mark.length), false)
  const [, file] = /^Enter passphrase for (?:key )?['"](.*)['"]: ?$/.exec(prompt) ?? []
  return file ? prompter.passphrase(file) : prompter.answer(prompt, false)
}

/** ssh does not say that a channel has opened, so the shell is asked for a sign. */
function shellOver(child: ChildProcessWithoutNullStreams, causeOfEnd: () => Promise<string>): Promise<Shell> {
  const ended = complaintOf(child)
  const shell: Shell = {
    ...{ input: child.stdin, output: child.stdout, errors: child.stderr },
    onClose: (listener) => void ended.then(causeOfEnd).then(listener),
    close: () => endGroup(child),
  }
  const deadline = setTimeout(() => endGroup(child), LOGIN_STEP_MS)
  child.stdin.write('echo\n')
  return new Promise<Shell>((resolve, reject) => {
    child.stdout.once('data', () => resolve(shell))
    void ended.then((complaint) => {
      if (/open (refused|failed)/.test(complaint)) reject(new Refusal('channelRefused', {}))
      else if (child.exitCode === 255) reject(new Refusal('connectionLost', { detail: lastLine(complaint) }))
      else reject(new Refusal('noShell', { output: lastLine(complaint) }))
    })
  }).finally(() => clearTimeout(deadline))
}

/** Logs in with the system's ssh, which leaves a server with any other key than `hostKey`. */
export async function systemLogin(
  target: SystemTarget,
  hostKey: string,
  prompter: Prompter,
  sharesConnections = SHARES_CONNECTIONS,
): Promise<Connection> {
  const { endpoint, system } = target
  const run = await Run.prepare(target)
  const deadline = run.watch(endpoint, prompter)
  const socket = ['-S', literal(join(run.folder, 'ssh'))]
  const login = [...run.args, ...asOptions(['StrictHostKeyChecking=yes'])]
  const alone = [...login, ...asOptions(['BatchMode=yes', 'ControlPath=none', 'PermitLocalCommand=no'])]
  const refusalIn = (complaint: string) =>
    (run.failure as Error | undefined) ??
    (isDenial(complaint) ? (prompter.refusal() ?? prompter.lockedOut) : undefined) ??
    sshRefusal(complaint, endpoint)

  async function startShared(): Promise<{ closed: Promise<string> }> {
    const askpass = await askpassHelper(run.folder, (prompt) =>
      answerTo(prompt, endpoint, prompter).then(
        (answer) => (deadline.refresh(), answer),
        // Left without an answer, ssh would send an empty password.
        (error: unknown) => void run.close(error),
      ),
    )
    run.servers.push(askpass.server)
    Object.assign(run.env, { SSH_ASKPASS: askpass.command, SSH_ASKPASS_REQUIRE: 'force' })
    const options = [
      ...['BatchMode=no', `NumberOfPasswordPrompts=${TRIES}`, 'PermitLocalCommand=yes', 'LocalCommand=echo'],
      ...((await marksServerPrompts()) ? [] : ['KbdInteractiveAuthentication=no']),
      ...(prompter.hasPassword ? [] : ['PasswordAuthentication=no', 'KbdInteractiveAuthentication=no']),
    ]
    const args = [...login, ...asOptions(options), '-M', '-N', ...socket, '--', system.alias]
    const master = run.start(['-c', TIED_TO_INPUT, run.folder, ...args], '/bin/sh')
    const closed = complaintOf(master)
    // The local command runs once the login has worked and the socket is there.
    await new Promise((resolve, reject) => {
      master.stdout.once('data', resolve)
      void closed.then((complaint) => reject(refusalIn(complaint)))
    })
    return { closed }
  }

  async function proveLogin(): Promise<{ closed: Promise<string> }> {
    const child = run.start([...alone, '--', system.alias, 'exit'])
    const complaint = await complaintOf(child)
    if (child.exitCode === 255 || (child.exitCode ?? -1) < 0) throw refusalIn(complaint)
    return { closed: new Promise(() => {}) }
  }

  try {
    await writeFile(knownHostsIn(run.folder), `${KEY_ALIAS} ${typeOf(hostKey)} ${hostKey}\n`)
    const { closed } = await (sharesConnections ? startShared() : proveLogin())
    let cause = 'the node closed it'
    void closed.then((complaint) => {
      cause = lastLine(complaint) || cause
      run.close()
    })
    // When the shared connection has gone, ssh must not make one of its own.
    const channel = sharesConnections ? ['-F', devNull, '-T', ...socket, '-o', 'ProxyCommand=false'] : alone
    const causeOfEnd = () => new Promise<string>((resolve) => setTimeout(() => resolve(cause), 20))
    return {
      closed,
      close: () => run.close(),
      openShell: () => shellOver(run.start([...channel, '--', system.alias, REMOTE_COMMAND]), causeOfEnd),
      tunnel(to) {
        const child = run.start([...channel, '-W', `[${to.host}]:${to.port}`, '--', system.alias])
        const failure = (words: string) => tunnelRefusal(words, words.includes('prohibited'), endpoint, to)
        return Promise.resolve(streamOverProcess(child, failure))
      },
    }
  } catch (error) {
    run.close()
    throw error
  } finally {
    clearTimeout(deadline)
  }
}
