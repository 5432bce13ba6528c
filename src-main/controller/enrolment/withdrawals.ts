import { problemOf } from '../../model/notices'
import type { Lab } from '../lab'
import { RETRY_MS } from '../nodes/condition'
import type { LiveAccount } from '../nodes/live-account'

/** How long cancelled tasks get to end, on a node that answers, before their room is taken back. */
const PATIENCE_MS = 120_000
const LONGEST_PAUSE_MS = 3_600_000

interface Progress {
  /** Since when its node has answered. */
  since?: number
  failures: number
  notBefore: number
  work?: Promise<void>
}

/** Takes Labyard out of withdrawn accounts, each once its tasks have ended and its node answers. */
export class Withdrawals {
  private readonly progress = new WeakMap<LiveAccount, Progress>()
  private closed = false

  constructor(private readonly lab: Lab) {}

  /** Cancels its tasks. Resolves when all that can be done now has been. */
  begin(account: LiveAccount): Promise<void> {
    const { node, member, enrolment } = account
    if (!enrolment.isLeaving) node.accounts.save(member, { ...enrolment, isLeaving: true })
    return this.advance(account) ?? Promise.resolve()
  }

  /** After a restore, an enrolment may belong to no member. */
  review(): void {
    for (const account of this.lab.fleet.all().flatMap(({ accounts }) => accounts.enrolled))
      if (account.enrolment.isLeaving || !this.lab.members.byId(account.member)) void this.begin(account)
  }

  close(): void {
    this.closed = true
  }

  private advance(account: LiveAccount): Promise<void> | undefined {
    const { attempts, context } = this.lab
    const [progress, now] = [this.progress.get(account) ?? { failures: 0, notBefore: 0 }, context.clock.now()]
    this.progress.set(account, progress)
    // Its record of launches is still needed, unless nobody can read it.
    if (context.recovery.isHolding && !account.isRefused) return undefined
    for (const { job, record } of [...attempts.in(account).values()])
      if (record.intent !== 'cancel') attempts.cancel(job, new Set([record.position]))

    progress.since = account.node.executor && account.isTried ? (progress.since ?? now) : undefined
    if (progress.since === undefined) return undefined
    if (account.isRefused || now - progress.since > PATIENCE_MS) attempts.giveUpOn(account)
    if (attempts.in(account).size + account.strays.length > 0 || now < progress.notBefore) return undefined
    return (progress.work ??= this.clear(account, progress).finally(() => (progress.work = undefined)))
  }

  private async clear(account: LiveAccount, progress: Progress): Promise<void> {
    const { store, connector, clock } = this.lab.context
    const { node, member, enrolment } = account
    const isCurrent = () => !this.closed && this.lab.fleet.byId(node.record.id) === node
    try {
      await store.committed()
      if (!account.isRefused) {
        account.disconnect(null)
        await connector.accounts.withdraw(node.record, enrolment)
      }
      if (isCurrent()) node.accounts.save(member, undefined)
    } catch (error) {
      progress.notBefore =
        clock.now() + Math.min(LONGEST_PAUSE_MS, RETRY_MS.longest * 2 ** progress.failures++)
      if (isCurrent()) account.disconnect(problemOf(error))
    }
  }
}
