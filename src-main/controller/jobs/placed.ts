import type { Account } from '../nodes/account'
import type { LiveNode } from '../nodes/live-node'
import type { LiveAttempt } from './live-job'

type ById = Map<string, LiveAttempt>

/** A member's account can claim any id, so on its node that goes with the member's. */
const keyOnNode = ({ record: { account, id } }: LiveAttempt): string => (account ? `${account} ${id}` : id)

/** Unfinished attempts, by where they run. */
export class Placed {
  private readonly byPlace = new WeakMap<LiveNode | Account, ById>()

  at(place: LiveNode | Account): ById {
    const attempts = this.byPlace.get(place) ?? new Map<string, LiveAttempt>()
    this.byPlace.set(place, attempts)
    return attempts
  }

  add(attempt: LiveAttempt): void {
    this.at(attempt.node).set(keyOnNode(attempt), attempt)
    this.at(attempt.account).set(attempt.record.id, attempt)
  }

  delete(attempt: LiveAttempt): void {
    this.at(attempt.node).delete(keyOnNode(attempt))
    this.at(attempt.account).delete(attempt.record.id)
  }
}
