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

export function usableKey(text: string, file: string): ParsedKey {
  const key = parsePrivateKey(text)
  if (typeof key === 'string')
    throw new Refusal(key === 'locked' ? 'passphraseNeeded' : 'badKeyFile', { file })
  return key
}

export function agentAddress(): string | undefined {
  return (
    process.env.SSH_AUTH_SOCK ||
    (process.platform === 'win32' ? String.raw`\\.\pipe\openssh-ssh-agent` : undefined)
  )
}

/** The key that Labyard installs where a login needed a secret. It is made when first needed. */
export class OwnKey {
  private readonly file: string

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
    return usableKey(readFileSync(this.file, 'utf8'), this.file)
  }

  authorizedLine(nodeId: string): string {
    const key = this.load()
    return `no-agent-forwarding,no-X11-forwarding ${key.type} ${key.getPublicSSH().toString('base64')} labyard-${nodeId}`
  }
}
