import { titleOf, type Endpoint, type Hop, type SystemSsh } from '../../model/login'
import { problemOf, Refusal } from '../../model/notices'
import { isLoginFailure } from './failures'
import type { Connection, Dial } from './handshake'
import type { KeyRing } from './key-ring'
import { attemptLogin } from './library-ssh'
import type { Prompter } from './prompter'
import { systemHostKey, systemLogin } from './system-ssh'
import type { Trust } from './trust'

/** All that goes into logging in to one server. */
export interface Plan {
  endpoint: Endpoint
  dial: Dial
  isBehindJump: boolean
  trust: Trust
  keys: KeyRing
  prompter: Prompter
  /** Missing where only ssh2 is to be used. */
  system?: SystemSsh & { isNeeded: boolean; helps(offered: string[]): Promise<boolean> }
  /** The key that the system's ssh is to expect, if that is settled. */
  hostKey?: string
}

export interface Session {
  connection: Connection
  hop: Hop
  /** A key of Labyard's own might spare the typing next time. */
  takesKeyAlone: boolean
  /** ssh2 cannot talk to this server at all. */
  needsSystem: boolean
  /** Keeps the secrets that were used, and returns the hop that says so. */
  keepSecrets(): Hop
}

/** A connection for the host key, two for too many keys, and some for a person who takes their time. */
const MAX_CONNECTIONS = 8

type Entry = Omit<Session, 'keepSecrets'>

async function withSystem(plan: Plan, needsSystem: boolean, knownKey = plan.hostKey): Promise<Entry> {
  const { endpoint, trust, prompter } = plan
  if (!plan.system) throw new Refusal('notSsh', { host: titleOf(endpoint), detail: 'no algorithm in common' })
  const { alias, sshConfig, keyFiles, overrides } = plan.system
  const system = { alias, sshConfig, keyFiles, overrides }
  const target = { endpoint, system, tunnel: plan.isBehindJump ? plan.dial : undefined }
  const hostKey = knownKey ?? (await systemHostKey(target, trust.expected))
  if (!trust.accepts(hostKey)) await trust.confirm(hostKey)
  const connection = await systemLogin(target, hostKey, prompter)
  return {
    connection,
    hop: { ...endpoint, hostKey, login: { kind: 'none' }, system },
    takesKeyAlone: true,
    needsSystem,
  }
}

function refusalOf({ endpoint, keys, prompter }: Plan, takesPassword: boolean): Refusal {
  const who = { host: titleOf(endpoint), user: endpoint.user }
  return (
    prompter.refusal() ??
    prompter.lockedOut ??
    keys.leftOut ??
    new Refusal(takesPassword ? 'passwordNeeded' : 'loginRefused', who)
  )
}

async function enter(plan: Plan): Promise<Entry> {
  const { endpoint, trust, prompter } = plan
  if (plan.system?.isNeeded) return withSystem(plan, true)
  let keys: Pick<KeyRing, 'ready' | 'locked'> = plan.keys
  let systemFailure: Refusal | undefined
  const prefersSystem = async (offered: string[]) =>
    !systemFailure && (await plan.system?.helps(offered)) === true

  /** Gives nothing if ssh failed before anything was typed, which leaves typing to try. On a guess, nobody is told to install it. */
  async function trySystem(hostKey: string, isGuess: boolean): Promise<Entry | undefined> {
    try {
      return await withSystem(plan, false, hostKey)
    } catch (error) {
      const { code } = problemOf(error)
      const isUntyped =
        code === 'sshMissing' || (isLoginFailure(error) && code !== 'loginStalled' && !prompter.asks)
      systemFailure = code === 'sshMissing' && isGuess ? refusalOf(plan, false) : (error as Refusal)
      if (!isUntyped || !prompter.canAsk) throw systemFailure
      keys = { ready: [], locked: keys.locked }
      return undefined
    }
  }

  for (let connections = 0; connections < MAX_CONNECTIONS; connections++) {
    const attempt = await attemptLogin(await plan.dial(), endpoint, trust, { keys, prompter, prefersSystem })
    switch (attempt.outcome) {
      case 'connected': {
        const { connection, hostKey, login, takesKeyAlone } = attempt
        return { connection, hop: { ...endpoint, hostKey, login }, takesKeyAlone, needsSystem: false }
      }
      case 'stranger':
        // The question comes between two connections, so a slow answer cannot time out a login.
        await trust.confirm(attempt.hostKey)
        break
      case 'late':
        prompter.restart()
        break
      case 'noCommonAlgorithm':
        return withSystem(plan, true)
      case 'tooManyTries':
      case 'system': {
        // ssh offers keys in another order, and with their certificates.
        const isSystemsTurn = plan.system && !systemFailure && !prompter.asks
        const isGuess = attempt.outcome === 'tooManyTries' || plan.keys.missing !== undefined
        const entry = isSystemsTurn && (await trySystem(attempt.hostKey, isGuess))
        if (entry) return entry
        if (isSystemsTurn) break
        if (!prompter.canAsk || prompter.refusal() || keys.ready.length === 0) throw refusalOf(plan, false)
        keys = { ready: [], locked: keys.locked }
        prompter.restart()
        break
      }
      case 'refused':
        throw prompter.refusal() ?? systemFailure ?? refusalOf(plan, attempt.takesPassword)
    }
  }
  throw new Refusal('connectionLost', { detail: `${titleOf(endpoint)} closed it during login` })
}

/** Logs in to one server: with ssh2 if it can, and otherwise with the system's ssh. */
export async function logIn(plan: Plan): Promise<Session> {
  const { prompter } = plan
  let entry: Entry | undefined
  try {
    entry = await enter(plan)
    const hop = { ...entry.hop, asks: prompter.asks }
    return { ...entry, hop, keepSecrets: () => ({ ...hop, remembered: prompter.keep() || undefined }) }
  } finally {
    prompter.finish(entry !== undefined)
  }
}
