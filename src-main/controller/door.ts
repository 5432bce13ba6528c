import { inWords } from '../contract/words'
import type { Cancel } from '../model/clock'
import type { MemberKey } from '../model/members'
import { problemOf, Refusal } from '../model/notices'
import type { Lab } from './lab'

const RETRY_MS = 60_000

/** The SSH server's list of those who may connect to the controller's account. */
export interface MemberDoor {
  /** Whether it opens the account by a line that is not a member's. */
  opensAccount(key: MemberKey): boolean
  /** Lets in these as members, and no others. */
  admit(keys: MemberKey[]): Promise<void>
}

/** Keeps the door in step with the members' keys. A controller that is on no station has none. */
export class DoorKeeper {
  private latest: Promise<unknown> = Promise.resolve()
  private cancelRetry: Cancel = () => {}
  private closed = false

  constructor(private readonly lab: Lab) {}

  checkUsable(key: MemberKey): void {
    const { door } = this.lab.context
    const { fingerprint } = key
    if (door && this.isLabyards(key)) throw new Refusal('keyIsLabyards', { fingerprint }, 'keys')
    if (door?.opensAccount(key)) throw new Refusal('keyOpensAccount', { fingerprint }, 'keys')
  }

  /** Resolves once the keys of this moment, or of a later one, are written. */
  follow(): Promise<void> | undefined {
    const { door } = this.lab.context
    if (!door) return undefined
    const written = this.latest.then(() => this.write(door))
    this.latest = written.catch(() => {})
    return written
  }

  close(): void {
    this.closed = true
    this.cancelRetry()
  }

  private async write(door: MemberDoor): Promise<void> {
    const { context, members } = this.lab
    await context.store.committed()
    if (this.closed) return
    this.cancelRetry()
    try {
      // A key that was stored before the move has not been checked against this account.
      const keys = members.all.flatMap((member) => member.keys)
      await door.admit(keys.filter((key) => !this.isLabyards(key) && !door.opensAccount(key)))
    } catch (error) {
      if (!this.closed) this.cancelRetry = context.clock.after(RETRY_MS, () => void this.follow())
      throw new Refusal('keysNotWritten', { detail: inWords(problemOf(error)) })
    }
  }

  private isLabyards({ type, key }: MemberKey): boolean {
    return this.lab.context.connector.publicKeys().includes(`${type} ${key}`)
  }
}
