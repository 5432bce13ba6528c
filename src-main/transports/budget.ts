import { MEMBER_LIMITS } from '../model/member-limits'
import { notice, type Problem } from '../model/notices'

export interface Spender {
  /** Requests that are arriving or under way, and replies that the client has not read. */
  heldBytes(): number
  end(why: Problem): void
}

/** The memory that all the connections of one key may hold. */
export class Budget {
  readonly spenders = new Set<Spender>()

  /** Ends the connection that holds most, which need not be the one that has just grown. */
  check(): void {
    const bytes = MEMBER_LIMITS.heldBytes
    const all = [...this.spenders]
    if (all.reduce((sum, spender) => sum + spender.heldBytes(), 0) <= bytes) return
    const largest = all.reduce((a, b) => (b.heldBytes() > a.heldBytes() ? b : a))
    this.spenders.delete(largest)
    largest.end(notice('tooMuchHeld', { bytes }))
  }
}

/** By fingerprint. Only keys that sshd has let in are named, so there are few. */
export class Budgets {
  private readonly all = new Map<string, Budget>()

  of(fingerprint: string): Budget {
    const budget = this.all.get(fingerprint) ?? new Budget()
    this.all.set(fingerprint, budget)
    return budget
  }
}
