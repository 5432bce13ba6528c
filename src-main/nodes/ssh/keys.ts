import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import ssh2, { type ParsedKey } from 'ssh2'
import type { Login } from '../../model/login'
import { Refusal } from '../../model/notices'

export const publicHalf = (key: ParsedKey): string => key.getPublicSSH().toString('base64')

/** `locked` is a key that needs a passphrase, or another one than was given. */
export function parsePrivateKey(text: string, passphrase?: string): ParsedKey | 'locked' | 'unusable' {
  // A key pasted into an editor may have gained blank lines or Windows line endings.
  const key = ssh2.utils.parseKey(text.trim().replaceAll('\r\n', '\n'), passphrase)
  if (key instanceof Error)
    return /passphrase/i.test(key.message) || passphrase !== undefined ? 'locked' : 'unusable'
  return key.isPrivateKey() ? key : 'unusable'
}

/** Formats that ssh2 cannot read. A security key's file may be locked, but names its type in the clear. */
export function foreignFormat(text: string): 'putty' | 'openssh' | undefined {
  if (text.includes('PuTTY-User-Key-File-')) return parsePrivateKey(text) === 'unusable' ? 'putty' : undefined
  if (/BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text)) return 'openssh'
  // ssh overlooks much that may stand around a key.
  if (text.includes('PRIVATE KEY-----') && parsePrivateKey(text) === 'unusable') return 'openssh'
  const body = Buffer.from(text.replace(/-----[^-]+-----/g, ''), 'base64')
  return /sk-(ssh|ecdsa)-[\w-]+@openssh\.com/.test(body.toString('latin1')) ? 'openssh' : undefined
}

/** The key that Labyard installs where a login needed a secret. It is made when first installed. */
export class OwnKey {
  readonly file: string

  constructor(dataFolder: string) {
    this.file = join(dataFolder, 'id_ed25519')
  }

  exists(): boolean {
    return existsSync(this.file)
  }

  /** `expected` is the public key that a node was given, which a key made since is not. */
  credential(expected?: string): { key: ParsedKey; login: Login } {
    const { file } = this
    if (!this.exists()) throw new Refusal('ownKeyMissing', { file })
    const key = parsePrivateKey(readFileSync(file, 'utf8'))
    if (typeof key === 'string') throw new Refusal('badKeyFile', { file })
    if (expected && expected !== publicHalf(key)) throw new Refusal('ownKeyMissing', { file })
    return { key, login: { kind: 'ownKey', key: publicHalf(key) } }
  }

  /** With its type. */
  publicKey(): string {
    if (!this.exists()) {
      writeFileSync(`${this.file}.new`, ssh2.utils.generateKeyPairSync('ed25519').private, {
        mode: 0o600,
        flush: true,
      })
      renameSync(`${this.file}.new`, this.file)
    }
    const { key } = this.credential()
    return `${key.type} ${publicHalf(key)}`
  }
}
