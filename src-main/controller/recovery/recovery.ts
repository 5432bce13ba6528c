import { keysMark } from '../../model/enrolment'
import { notice, type WaitingReason } from '../../model/notices'
import type { Recovery } from '../../model/recovery'
import { DAY_MS } from '../../model/retention'
import type { Executor, Launch } from '../../nodes/executor'
import { auditBy } from '../audit'
import type { Lab } from '../lab'
import type { Account } from '../nodes/account'
import type { LiveNode } from '../nodes/live-node'
import { adopt } from './adoption'
import { Caution } from './caution'
import { survey, type Survey } from './survey'

/** How far a member's account can move job ids on, in one hold. */
const MOST_PASSED_OVER = 1_000_000

const keyOf = ({ node, member }: Account): string =>
  keysMark(node.record.id, member === null ? undefined : { member })

/** Catches up with the nodes when the record is behind them, and holds all jobs until it has. */
export class Recoverer {
  private state: Required<Recovery> = { backupAt: null, unheard: [], since: 0, isHolding: false }
  /** Kept until all are in, because one task's attempts may be on several nodes. */
  private readonly surveys = new Map<string, Survey>()

  private readonly caution: Caution

  constructor(private readonly lab: Lab) {
    this.caution = new Caution(lab)
  }

  get isHolding(): boolean {
    return this.state.isHolding
  }

  get hold(): WaitingReason | undefined {
    return this.isHolding
      ? notice('recovering', { nodes: this.unheard.map(({ record }) => record.name) })
      : undefined
  }

  get backupAt(): number | null {
    return this.state.backupAt
  }

  /** Only an admin's word makes a node lost, so those are not waited for. */
  get unheard(): LiveNode[] {
    return this.lab.fleet
      .all()
      .filter(({ record, accounts }) => !record.lost && accounts.all.some((each) => this.awaits(each)))
  }

  private get accounts(): Account[] {
    return this.lab.fleet.all().flatMap(({ accounts }) => accounts.all)
  }

  awaits(account: Account): boolean {
    const key = keyOf(account)
    return this.state.unheard.includes(key) && !this.surveys.has(key)
  }

  /** Call with the nodes loaded, and before any job is. */
  open(): void {
    const { store, authority } = this.lab.context
    const stored = store.document('recovery')
    this.caution.open()
    if (stored?.unheard) this.state = { ...this.state, ...stored }
    else if (stored) {
      authority.takeOver()
      this.begin(stored.backupAt)
    }
  }

  close(): void {
    this.caution.close()
  }

  begin(backupAt: number | null): void {
    const { members, jobs } = this.lab
    this.surveys.clear()
    const unheard = this.accounts.map(keyOf)
    this.save({ backupAt, unheard, since: this.earliestDoubt(), isHolding: true })
    members.doubtAll()
    jobs.offerAll()
  }

  /** What keeps the member's jobs from starting. */
  holdOn(name: string): WaitingReason | undefined {
    return (
      this.hold ??
      this.caution.hold ??
      (this.lab.members.isInDoubt(name) ? notice('memberUnconfirmed', { name }) : undefined)
    )
  }

  /** Every launch is committed first, so one that the record lacks shows that it is an old copy. */
  checkAgainst(account: Account, { attemptId: id, jobId, position }: Launch): void {
    const { store } = this.lab.context
    const foreign = store.document('foreignLaunches') ?? {}
    const key = keyOf(account)
    if (foreign[key] === id || store.attempts.has({ jobId, position, id })) return
    store.saveDocument('foreignLaunches', { ...foreign, [key]: id })
    if (this.state.unheard.includes(key)) this.surveys.delete(key)
    // A member's word is not enough to hold the whole lab.
    else if (account.member === null && account.node.record.generations) this.begin(null)
    else this.save({ ...this.state, since: this.earliestDoubt(), unheard: [...this.state.unheard, key] })
  }

  /** Comes before each reconciliation. */
  async hear(account: Account, executor: Executor, signal: AbortSignal): Promise<void> {
    if (!this.awaits(account)) return
    const found = await survey(this.lab, account, executor, this.state.since)
    signal.throwIfAborted()
    this.surveys.set(keyOf(account), found)
    const { jobs } = this.lab.context.store
    const believed =
      account.member === null ? Infinity : this.isHolding ? jobs.lastId() + MOST_PASSED_OVER : 0
    jobs.passOver([...found.unknownJobs].reduce((most, id) => (id > believed ? most : Math.max(most, id)), 0))
    if (!this.isHolding || this.unheard.length === 0) this.release()
    else this.lab.context.changes.note('jobs')
  }

  /** The last node that was waited for may have been removed or declared lost. */
  review(): void {
    if (this.isHolding && this.unheard.length === 0) this.release()
  }

  release(): void {
    const { lab, state } = this
    const present = new Set(this.accounts)
    const surveys = [...this.surveys.values()].filter(({ account }) => present.has(account))
    const unheard = [...present].filter((account) => this.awaits(account)).map(keyOf)
    this.surveys.clear()
    this.save({ ...state, unheard, isHolding: false })
    const adopted = adopt(lab, surveys)
    const unknownJobs = new Set(surveys.flatMap((each) => [...each.unknownJobs])).size
    if (adopted.attempts + unknownJobs > 0)
      auditBy('Labyard', lab.context)(notice('launchesAdopted', { ...adopted, unknownJobs }))
    lab.jobs.offerAll()
  }

  private earliestDoubt(): number {
    const { store } = this.lab.context
    const [oldest] = store.jobs.unfinished()
    // The day is for a clock that has been set back.
    const since = Math.min(oldest?.submittedAt ?? Infinity, store.attempts.latestStart() ?? 0) - DAY_MS
    return Math.min(since, this.state.unheard.length > 0 ? this.state.since : since)
  }

  private save(state: Required<Recovery>): void {
    const { store, changes } = this.lab.context
    this.state = state
    store.saveDocument('recovery', state.isHolding || state.unheard.length > 0 ? state : null)
    changes.note('jobs')
  }
}
