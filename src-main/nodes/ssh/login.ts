import type { Login, SshAddress } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Ask, Question } from '../../model/onboarding'
import type { Link } from '../agent/shell'
import type { Destination } from './destination'
import { expandHome, readIfPresent, readNamedFile } from './files'
import { handshake, labelOf, presentedHostKey, type Credential } from './handshake'
import { fingerprintOf, knownKeys } from './host-keys'
import { agentAddress, parsePrivateKey, usableKey, type OwnKey } from './keys'

const TRIES = 3

export interface LoginOptions {
  keyFile?: string
  fingerprint?: string
  /** The key that the node had when it was added. */
  pinnedKey?: string
  ask: Ask | undefined
}

async function answerTo(ask: Ask, question: Question): Promise<string> {
  const answer = await ask(question)
  if (answer === null) throw new Refusal('declined', {})
  return answer
}

/** Meets the server without offering anything, so that a slow answer from the admin cannot time out a login. */
async function trustedHostKey(
  destination: Destination,
  { fingerprint: given, pinnedKey, ask }: LoginOptions,
): Promise<string> {
  const listed = pinnedKey ? [] : await knownKeys(destination.knownHostsFiles, destination.knownAs)
  const expected = pinnedKey ? [pinnedKey] : listed.filter(({ revoked }) => !revoked).map(({ key }) => key)
  const key = await presentedHostKey(destination, expected)
  const about = { host: labelOf(destination), fingerprint: fingerprintOf(key) }

  const objection = listed.find((entry) =>
    entry.key === key ? entry.revoked : !entry.revoked && !expected.includes(key),
  )
  if (objection) throw new Refusal('knownHostsDiffers', { ...about, file: objection.file })
  if (
    given !== undefined &&
    given
      .trim()
      .replace(/^(sha256:)?/i, 'SHA256:')
      .replace(/=$/, '') !== about.fingerprint
  ) {
    throw new Refusal('fingerprintDiffers', about, 'fingerprint')
  }
  if (given !== undefined || expected.includes(key)) return key
  if (!ask) throw new Refusal(pinnedKey ? 'hostKeyChanged' : 'hostKeyUnknown', about)
  await answerTo(ask, { kind: pinnedKey ? 'changedHostKey' : 'newHostKey', ...about })
  return key
}

async function silentCredentials(destination: Destination, keyFile: string | undefined, ownKey: OwnKey) {
  const credentials: Credential[] = []
  const locked: { file: string; text: string }[] = []
  for (const file of keyFile ? [expandHome(keyFile)] : destination.keyFiles) {
    const text = keyFile ? await readNamedFile(file, 'keyFile') : await readIfPresent(file)
    if (text === undefined) continue
    const key = parsePrivateKey(text)
    if (key === 'locked') locked.push({ file, text })
    else if (key !== 'unusable') credentials.push({ key, login: { kind: 'keyFile', file } })
    else if (keyFile) throw new Refusal('badKeyFile', { file }, 'keyFile')
  }
  // Labyard's key is there already when this machine shares its home with another node.
  if (ownKey.exists()) credentials.push({ key: ownKey.load() })
  const socket = destination.agentSocket
  const agent = socket === 'none' ? undefined : (socket ?? agentAddress())
  if (agent) credentials.push({ agent, login: { kind: 'agent', socket } })
  return { credentials, locked }
}

/** An empty passphrase passes over the key, as it does in ssh. */
async function unlock(
  ask: Ask,
  { file, text }: { file: string; text: string },
): Promise<Credential | undefined> {
  for (let tries = 0; tries < TRIES; tries++) {
    const passphrase = await answerTo(ask, { kind: 'passphrase', file, again: tries > 0 })
    if (passphrase === '') break
    const key = parsePrivateKey(text, passphrase)
    if (typeof key !== 'string') return { key }
  }
  return undefined
}

/** Logs in with someone at hand. Without a `login` in the result, Labyard must install its own key to return. */
export async function firstLogin(
  destination: Destination,
  options: LoginOptions,
  ownKey: OwnKey,
): Promise<{ link: Link; hostKey: string; login: Login | undefined }> {
  const { credentials, locked } = await silentCredentials(destination, options.keyFile, ownKey)
  const hostKey = await trustedHostKey(destination, options)
  const who = { host: labelOf(destination), user: destination.user }
  const { ask } = options

  let result = await handshake(destination, hostKey, credentials)
  for (const key of locked) {
    const credential = result.outcome === 'refused' && ask && (await unlock(ask, key))
    if (credential) result = await handshake(destination, hostKey, [credential])
  }
  for (let tries = 0; ask && result.outcome === 'refused' && result.takesPassword; tries++) {
    if (tries === TRIES) throw new Refusal('wrongPassword', who)
    const password = await answerTo(ask, { kind: 'password', ...who, again: tries > 0 })
    result = await handshake(destination, hostKey, [{ password }])
  }

  if (result.outcome === 'connected') return { link: result.link, hostKey, login: result.credential?.login }
  if (locked[0] && !ask) throw new Refusal('passphraseNeeded', { file: locked[0].file })
  throw new Refusal(result.takesPassword ? 'passwordNeeded' : 'loginRefused', who)
}

async function storedCredentials(login: Login, ownKey: OwnKey): Promise<Credential[]> {
  switch (login.kind) {
    case 'ownKey':
      return [{ key: ownKey.load() }]
    case 'keyFile':
      return [{ key: usableKey(await readNamedFile(login.file), login.file) }]
    case 'agent': {
      const agent = login.socket ?? agentAddress()
      return agent ? [{ agent }] : []
    }
  }
}

/** Logs in with nobody at hand, in the way that worked when the node was added. */
export async function returningLogin(address: SshAddress, ownKey: OwnKey): Promise<Link> {
  const result = await handshake(address, address.hostKey, await storedCredentials(address.login, ownKey))
  if (result.outcome === 'connected') return result.link
  throw new Refusal('loginRefused', { host: labelOf(address), user: address.user })
}
