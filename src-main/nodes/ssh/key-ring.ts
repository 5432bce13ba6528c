import { existsSync } from 'node:fs'
import type { ParsedKey } from 'ssh2'
import type { Login } from '../../model/login'
import { Refusal } from '../../model/notices'
import type { Destination } from './destination'
import { readIfPresent, readNamedFile } from './files'
import { foreignFormat, parsePrivateKey, type OwnKey } from './keys'
import { agentKeys, type AgentKey } from './ssh-agent'

export type Credential = { login: Login } & ({ key: ParsedKey } | { agent: AgentKey })

/** The keys to offer a server. */
export class KeyRing {
  readonly ready: Credential[] = []
  readonly locked: { file: string; text: string }[] = []
  /** There is a key or a certificate that only the system's ssh may be able to find or use. */
  hasForeign = false
  /** A configured key file that does not exist. */
  missing: string | undefined
  /** Why a key was left out, which is worth telling if no other works. */
  leftOut: Refusal | undefined

  /** Returns whether the file holds a private key that someone can use. */
  addFile(file: string, text: string): boolean {
    const format = foreignFormat(text)
    const key = format ? 'unusable' : parsePrivateKey(text)
    if (format === 'putty') this.leftOut = new Refusal('puttyKey', { file }, 'keyFile')
    this.hasForeign ||= format === 'openssh' || existsSync(`${file}-cert.pub`)
    if (key === 'locked') this.locked.push({ file, text })
    else if (key !== 'unusable') this.ready.push({ key, login: { kind: 'keyFile', file } })
    return key !== 'unusable' || format === 'openssh'
  }

  async addNamedFile(file: string, field?: string): Promise<void> {
    if (!this.addFile(file, await readNamedFile(file, field)))
      throw this.leftOut ?? new Refusal('badKeyFile', { file }, field)
  }

  addAgentKeys(keys: AgentKey[], socket: string | undefined): void {
    for (const agent of keys)
      this.ready.push({ agent, login: { kind: 'agent', socket, key: agent.publicKey } })
  }
}

/** Everything that ssh would try, or `keyFile` in place of the configuration's files. */
export async function firstKeys(
  to: Destination,
  keyFile: string | undefined,
  ownKey: OwnKey,
): Promise<KeyRing> {
  const ring = new KeyRing()
  // Where the public halves of those files may be found: an agent's key is named by them.
  let publicTexts = ''
  if (keyFile) await ring.addNamedFile(keyFile, 'keyFile')
  for (const file of keyFile ? [keyFile] : to.keyFiles) {
    const text = (await readIfPresent(file))?.replace(/^\uFEFF/, '')
    if (text !== undefined && !keyFile) ring.addFile(file, text)
    const publicText = await readIfPresent(`${file}.pub`)
    publicTexts += `${text} ${publicText} `
    if ((text ?? publicText) !== undefined || !to.configuredKeyFiles.includes(file)) continue
    // ssh knows more ways to write a path, such as ~user and %i.
    ring.hasForeign = true
    if (!/^~|%/.test(file) && !existsSync(file)) ring.missing ??= file
  }
  const inAgent = await agentKeys(to.agentSocket)
  const named = inAgent.filter(({ publicKey }) => publicTexts.includes(publicKey))
  ring.addAgentKeys(named, to.agentSocket)
  // Labyard's key is there already when this machine shares its home with another node.
  if (ownKey.exists()) ring.ready.push(ownKey.credential())
  if (!to.identitiesOnly)
    ring.addAgentKeys(
      inAgent.filter((key) => !named.includes(key)),
      to.agentSocket,
    )
  return ring
}

/** The key that worked before. */
export async function storedKeys(login: Login, ownKey: OwnKey): Promise<KeyRing> {
  const ring = new KeyRing()
  if (login.kind === 'ownKey') ring.ready.push(ownKey.credential(login.key))
  if (login.kind === 'keyFile') {
    await ring.addNamedFile(login.file)
    if (ring.ready.length + ring.locked.length === 0) throw new Refusal('badKeyFile', { file: login.file })
  }
  if (login.kind === 'agent') {
    const keys = (await agentKeys(login.socket)).filter(
      ({ publicKey }) => publicKey === (login.key ?? publicKey),
    )
    // No server has refused anything, so this may be tried again as soon as the key is back.
    if (keys.length === 0) throw new Refusal('agentLacksKey', {})
    ring.addAgentKeys(keys, login.socket)
  }
  return ring
}
