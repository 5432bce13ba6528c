import type { Clock } from '../../model/clock'
import { commandLine } from '../../model/command'
import { requiredNode, type Job } from '../../model/job'

/** A task that fails sooner than this has hardly begun. */
export const INSTANT_MS = 5000
/** How many instant failures in a row keep one kind of work off a node, and how many close it to all. */
const RUN_LENGTH = { kind: 5, node: 10 }
const FIRST_HOLD_MS = 60_000
const LONGEST_HOLD_MS = 900_000
/** What happened longer ago than this says nothing about a node now. */
const MEMORY_MS = 2 * LONGEST_HOLD_MS
const MOST_REMEMBERED = 2000

/** A member's tasks with one spec. */
type Work = Pick<Job, 'member' | 'spec'>

export type Verdict = 'worked' | 'failed' | 'neither'

/** A run of instant failures on one node, and the hold that it has led to. */
class Run {
  failures = 0
  /** Null unless it is held. */
  heldUntil: number | null = null
  holds = 0
}

interface Kind {
  member: string
  runs: Map<string, Run>
  workedAt: Map<string, number>
  /** The nodes that could take it, as of its last hold. */
  nodes: string[]
}

/** A member's runs of one command in one folder, which differ at most in their numbers. */
const kindOf = ({ member, spec }: Work): string =>
  JSON.stringify([
    member,
    spec.workdir,
    spec.request.gpus > 0,
    commandLine(spec.command).slice(0, 1000).replace(/\d+/g, ''),
  ])

const isPinned = ({ spec }: Work): boolean => requiredNode(spec.placement) !== undefined

/**
 * Keeps a broken node from eating a queue by failing its tasks at once. Work that keeps failing on one node stays
 * off it for as long as another might do better. Only the failures of several members close a node to all.
 */
export class Failures {
  private readonly kinds = new Map<string, Kind>()
  private readonly held = new Set<Kind>()
  private readonly nodeRuns = new Map<string, { run: Run; members: Set<string> }>()

  constructor(
    private readonly clock: Clock,
    private readonly lab: { nodesFor(job: Job): string[]; onChange(): void },
  ) {}

  /** A task that runs on and on keeps showing that its work can be done. */
  onStillRunning(job: Work, nodeId: string): void {
    this.kindOf(job).workedAt.set(nodeId, this.clock.now())
  }

  /** Call once for each started task. */
  onVerdict(job: Job, nodeId: string, verdict: Verdict): void {
    if (verdict === 'worked') this.onWorked(this.kindOf(job), nodeId)
    // A job that may run nowhere else says nothing about the node.
    if (verdict === 'failed' && !isPinned(job)) this.onFailed(job, nodeId)
  }

  /** The nodes that the job's tasks stay off for now. */
  avoidedBy(job: Work): string[] | undefined {
    if (this.held.size === 0 || isPinned(job)) return undefined
    const runs = [...(this.kinds.get(kindOf(job))?.runs ?? [])]
    const nodes = runs.filter(([, run]) => run.heldUntil).map(([nodeId]) => nodeId)
    return nodes.length > 0 ? nodes : undefined
  }

  /** Whose tasks the node is known to fail, and whether that closes it to all. */
  blameOn(nodeId: string): { members: string[]; until: number; isClosed: boolean } | undefined {
    const whole = this.nodeRuns.get(nodeId)
    if (whole?.run.heldUntil)
      return { members: [...whole.members], until: whole.run.heldUntil, isClosed: true }
    const [members, ends] = [new Set<string>(), [0]]
    for (const { member, runs, workedAt } of this.held) {
      const run = runs.get(nodeId)
      const worksElsewhere = [...workedAt].some(
        ([other, at]) => !runs.has(other) && this.clock.now() - at < MEMORY_MS,
      )
      if (!run?.heldUntil || !worksElsewhere) continue
      members.add(member)
      ends.push(run.heldUntil)
    }
    return members.size > 0 ? { members: [...members], until: Math.max(...ends), isClosed: false } : undefined
  }

  forgive(nodeId: string): void {
    this.nodeRuns.delete(nodeId)
    for (const { runs } of this.kinds.values()) runs.delete(nodeId)
    this.onChange()
  }

  private onWorked(kind: Kind, nodeId: string): void {
    const wasHeld = [kind.runs.get(nodeId), this.nodeRuns.get(nodeId)?.run].some((run) => run?.heldUntil)
    kind.workedAt.set(nodeId, this.clock.now())
    kind.runs.delete(nodeId)
    this.nodeRuns.delete(nodeId)
    if (wasHeld) this.onChange()
  }

  private onFailed(job: Job, nodeId: string): void {
    const kind = this.kindOf(job)
    const run = kind.runs.get(nodeId) ?? new Run()
    kind.runs.set(nodeId, run)
    if (++run.failures >= RUN_LENGTH.kind && !run.heldUntil) kind.nodes = this.lab.nodesFor(job)

    if (kind.nodes.every((other) => kind.runs.has(other))) {
      // It fails wherever it can run, so it is the command that is broken.
      if (this.held.has(kind)) this.release(kind)
    } else if (run.failures >= RUN_LENGTH.kind && !run.heldUntil) {
      this.held.add(kind)
      this.hold(run)
    }
    if (kind.runs.size === 1) this.countAgainstNode(job, nodeId)
  }

  private countAgainstNode(job: Job, nodeId: string): void {
    const whole = this.nodeRuns.get(nodeId) ?? { run: new Run(), members: new Set<string>() }
    this.nodeRuns.set(nodeId, whole)
    whole.members.add(job.member)
    if (++whole.run.failures < RUN_LENGTH.node || whole.members.size < 2 || whole.run.heldUntil) return
    if (this.lab.nodesFor(job).some((other) => !this.nodeRuns.has(other))) this.hold(whole.run)
  }

  private hold(run: Run): void {
    const length = Math.min(LONGEST_HOLD_MS, FIRST_HOLD_MS * 2 ** run.holds++)
    const until = (run.heldUntil = this.clock.now() + length)
    this.clock.after(length, () => {
      if (run.heldUntil !== until) return
      run.heldUntil = null
      this.onChange()
    })
    this.onChange()
  }

  private release({ runs }: Kind): void {
    for (const run of runs.values()) run.heldUntil = null
    this.onChange()
  }

  private onChange(): void {
    for (const kind of this.held)
      if (![...kind.runs.values()].some((run) => run.heldUntil)) this.held.delete(kind)
    this.lab.onChange()
  }

  private kindOf(job: Work): Kind {
    const key = kindOf(job)
    const kind = this.kinds.get(key) ?? {
      member: job.member,
      runs: new Map(),
      workedAt: new Map(),
      nodes: [],
    }
    // Put last, so that the first is the one that was used longest ago.
    this.kinds.delete(key)
    this.kinds.set(key, kind)
    const [oldest] = this.kinds.keys()
    if (this.kinds.size > MOST_REMEMBERED && oldest !== undefined) this.kinds.delete(oldest)
    return kind
  }
}
