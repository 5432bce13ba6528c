import { notice, type WaitingReason } from '../../model/notices'
import type { Recovery } from '../../model/recovery'
import { DAY_MS } from '../../model/retention'
import type { Executor, Launch } from '../../nodes/executor'
import { auditBy } from '../audit'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'
import { adopt } from './adoption'
import { survey, type Survey } from './survey'

/** Catches up with the nodes when the record is behind them, and holds all jobs until it has. */
export class Recoverer {
  private state: Required<Recovery> = { backupAt: null, unheard: [], since: 0, isHolding: false }
  /** Kept until all are in, because one task's attempts may be on several nodes. */
  private readonly surveys = new Map<string, Survey>()

  constructor(private readonly lab: Lab) {}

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
    const nodes = this.state.unheard.flatMap((id) => this.lab.fleet.byId(id) ?? [])
    return nodes.filter(({ record }) => !record.lost && !this.surveys.has(record.id))
  }

  /** Call with the nodes loaded, and before any job is. */
  open(): void {
    const { store, authority } = this.lab.context
    const stored = store.document('recovery')
    if (stored?.unheard) this.state = { ...this.state, ...stored }
    else if (stored) {
      authority.takeOver()
      this.begin(stored.backupAt)
    }
  }

  begin(backupAt: number | null): void {
    const { fleet, members, jobs } = this.lab
    this.surveys.clear()
    const unheard = fleet.all().map(({ record }) => record.id)
    this.save({ backupAt, unheard, since: this.earliestDoubt(), isHolding: true })
    members.doubtAll()
    jobs.offerAll()
  }

  /** What keeps the member's jobs from starting. */
  holdOn(name: string): WaitingReason | undefined {
    return this.hold ?? (this.lab.members.isInDoubt(name) ? notice('memberUnconfirmed', { name }) : undefined)
  }

  /** Every launch is committed first, so one that the record lacks shows that it is an old copy. */
  checkAgainst({ record }: LiveNode, { attemptId: id, jobId, position }: Launch): void {
    const { store } = this.lab.context
    const foreign = store.document('foreignLaunches') ?? {}
    if (foreign[record.id] === id || store.attempts.has({ jobId, position, id })) return
    store.saveDocument('foreignLaunches', { ...foreign, [record.id]: id })
    if (this.state.unheard.includes(record.id)) this.surveys.delete(record.id)
    else if (record.generations) this.begin(null)
    else
      this.save({ ...this.state, since: this.earliestDoubt(), unheard: [...this.state.unheard, record.id] })
  }

  /** Comes before each reconciliation. */
  async hear(node: LiveNode, executor: Executor, signal: AbortSignal): Promise<void> {
    const { id } = node.record
    if (!this.state.unheard.includes(id) || this.surveys.has(id)) return
    const found = await survey(this.lab, node, executor, this.state.since)
    signal.throwIfAborted()
    this.surveys.set(id, found)
    this.lab.context.store.jobs.passOver([...found.unknownJobs].reduce((a, b) => Math.max(a, b), 0))
    if (!this.isHolding || this.unheard.length === 0) this.release()
    else this.lab.context.changes.note('jobs')
  }

  /** The last node that was waited for may have been removed or declared lost. */
  review(): void {
    if (this.isHolding && this.unheard.length === 0) this.release()
  }

  release(): void {
    const { lab, state } = this
    const surveys = [...this.surveys.values()].filter(({ node }) => lab.fleet.byId(node.record.id) === node)
    const unheard = state.unheard.filter((id) => !this.surveys.has(id) && lab.fleet.byId(id))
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
