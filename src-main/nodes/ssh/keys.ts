import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import ssh2, { type ParsedKey } from 'ssh2'
import { Refusal } from '../../model/notices'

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
  const body = Buffer.from(text.replace(/-----[^-]+-----/g, ''), 'base64')
  return /sk-(ssh|ecdsa)-[\w-]+@openssh\.com/.test(body.toString('latin1')) ? 'openssh' : undefined
}

/** The key that Labyard installs where a login needed a secret. It is made when first needed. */
export class OwnKey {
  readonly file: string

  constructor(dataFolder: string) {
    this.file = join(dataFolder, 'id_ed25519')
  }

  exists(): boolean {
    return existsSync(this.file)
  }

  load(): ParsedKey {
    if (!this.exists()) {
      writeFileSync(`${this.file}.new`, ssh2.utils.generateKeyPairSync('ed25519').private, {
        mode: 0o600,
        flush: true,
      })
      renameSync(`${this.file}.new`, this.file)
    }
    const key = parsePrivateKey(readFileSync(this.file, 'utf8'))
    if (typeof key === 'string') throw new Refusal('badKeyFile', { file: this.file })
    return key
  }

  authorizedLine(nodeId: string): string {
    const key = this.load()
    return `no-agent-forwarding,no-X11-forwarding ${key.type} ${key.getPublicSSH().toString('base64')} labyard-${nodeId}`
  }
}
