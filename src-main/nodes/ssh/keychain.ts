import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Seals text so that only this account on this computer can open it. */
export interface Keychain {
  /** Asked only when it matters, because it can make the system unlock its keyring. */
  isAvailable(): boolean
  seal(text: string): Uint8Array
  open(sealed: Uint8Array): string
}

/** The passwords and passphrases that logins go on needing: in memory, and sealed in a file if the admin says so. */
export class Secrets {
  private readonly known = new Map<string, string>()
  private readonly file: string

  constructor(
    dataFolder: string,
    private readonly keychain?: Keychain,
  ) {
    this.file = join(dataFolder, 'sealed.json')
  }

  get canRemember(): boolean {
    return this.keychain?.isAvailable() ?? false
  }

  get(name: string): string | undefined {
    const sealed = this.known.has(name) ? undefined : this.sealed()[name]
    try {
      return sealed ? this.keychain?.open(Buffer.from(sealed, 'base64')) : this.known.get(name)
    } catch {
      // The keyring is locked, or the data folder comes from another computer.
      return undefined
    }
  }

  get names(): string[] {
    return [...this.known.keys(), ...Object.keys(this.sealed())]
  }

  isRemembered(name: string): boolean {
    return name in this.sealed()
  }

  keep(name: string, text: string, remember = false): void {
    if (this.get(name) !== text) this.forget(name)
    this.known.set(name, text)
    if (remember && this.keychain?.isAvailable())
      this.save({ ...this.sealed(), [name]: Buffer.from(this.keychain.seal(text)).toString('base64') })
  }

  forget(name: string): void {
    this.known.delete(name)
    if (this.isRemembered(name)) this.save({ ...this.sealed(), [name]: undefined })
  }

  private sealed(): Record<string, string> {
    try {
      return { ...(JSON.parse(readFileSync(this.file, 'utf8')) as Record<string, string>) }
    } catch {
      return {}
    }
  }

  private save(sealed: Record<string, string | undefined>): void {
    writeFileSync(`${this.file}.new`, JSON.stringify(sealed), { mode: 0o600, flush: true })
    renameSync(`${this.file}.new`, this.file)
  }
}
