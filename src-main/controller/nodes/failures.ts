import type { Clock } from '../../model/clock'
import { commandLine, type Job } from '../../model/job'

/** A task that fails sooner than this has hardly begun. */
export const INSTANT_MS = 5000
const RUN_LENGTH = 5
const FIRST_HOLD_MS = 60_000
const LONGEST_HOLD_MS = 900_000
/** What happened longer ago than this says nothing about a node now. */
const MEMORY_MS = 2 * LONGEST_HOLD_MS
const MOST_REMEMBERED = 2000

export type Verdict = 'worked' | 'failed' | 'neither'

/** How one kind of work has fared on one node. */
interface Standing {
  /** Instant failures since the last task that worked. */
  failures: number
  workedAt: number
  /** Tasks that are too young to tell. */
  undecided: number
  holds: number
  heldUntil: number
}

interface Kind {
  member: string
  byNode: Map<string, Standing>
}

/** A member's runs of one program in one folder, which differ at most in their later arguments. */
const kindOf = ({ member, spec }: Job): string =>
  JSON.stringify([
    member,
    spec.workdir,
    spec.request.gpus > 0,
    commandLine(spec.command)
      .slice(0, 200)
      .split(/\s+/, 2)
      .map((word) => word.replace(/\d+/g, '')),
  ])

/**
 * Finds nodes that would eat a queue by failing its tasks at once. A node is blamed only while the same work
 * does better on another, and then refuses only that member, so no command can take it away from the rest.
 */
export class Failures {
  private readonly kinds = new Map<string, Kind>()
  private held: Kind[] = []

  constructor(
    private readonly clock: Clock,
    private readonly onChange: () => void,
  ) {}

  onStarted(job: Job, nodeId: string): void {
    this.standingOf(job, nodeId).undecided++
  }

  /** A task that runs on and on keeps showing that its work can be done. */
  onStillRunning(job: Job, nodeId: string): void {
    this.standingOf(job, nodeId).workedAt = this.clock.now()
  }

  /** Call once for each started task. */
  onVerdict(job: Job, nodeId: string, verdict: Verdict): void {
    const now = this.clock.now()
    const standing = this.standingOf(job, nodeId)
    standing.undecided = Math.max(0, standing.undecided - 1)
    if (verdict === 'worked') Object.assign(standing, { failures: 0, workedAt: now })
    // A job that may run nowhere else says nothing about the node.
    if (verdict === 'failed' && (job.spec.placement.node === undefined || job.spec.placement.preferred))
      standing.failures++
    if (verdict === 'neither') return

    const standings = [...(this.kinds.get(kindOf(job))?.byNode.values() ?? [])]
    const doesBetter = standings.some(
      ({ failures, workedAt, undecided }) => failures === 0 && (undecided > 0 || now - workedAt < MEMORY_MS),
    )
    let hasChanged = false
    for (const each of standings) {
      const isHeld = each.heldUntil > now
      if (isHeld && (!doesBetter || each.failures === 0)) Object.assign(each, { heldUntil: 0, holds: 0 })
      else if (
        !isHeld &&
        doesBetter &&
        each === standing &&
        verdict === 'failed' &&
        each.failures >= RUN_LENGTH
      )
        each.heldUntil = now + Math.min(LONGEST_HOLD_MS, FIRST_HOLD_MS * 2 ** each.holds++)
      hasChanged ||= isHeld !== each.heldUntil > now
    }
    if (verdict === 'worked') standing.holds = 0
    if (!hasChanged) return
    this.held = [...this.kinds.values()].filter(({ byNode }) =>
      [...byNode.values()].some(({ heldUntil }) => heldUntil > now),
    )
    this.onChange()
  }

  /** The members whose tasks stay off the node, and until when. */
  refusedOn(nodeId: string): Map<string, number> {
    const refused = new Map<string, number>()
    for (const { member, byNode } of this.held) {
      const until = byNode.get(nodeId)?.heldUntil ?? 0
      if (until > this.clock.now()) refused.set(member, Math.max(until, refused.get(member) ?? 0))
    }
    return refused
  }

  forgive(nodeId: string): void {
    for (const { byNode } of this.kinds.values()) byNode.delete(nodeId)
  }

  private standingOf(job: Job, nodeId: string): Standing {
    const key = kindOf(job)
    const kind = this.kinds.get(key) ?? { member: job.member, byNode: new Map<string, Standing>() }
    // Put last, so that the first is the one that was used longest ago.
    this.kinds.delete(key)
    this.kinds.set(key, kind)
    const [oldest] = this.kinds.keys()
    if (this.kinds.size > MOST_REMEMBERED && oldest !== undefined) this.kinds.delete(oldest)
    const standing = kind.byNode.get(nodeId) ?? {
      failures: 0,
      workedAt: -Infinity,
      undecided: 0,
      holds: 0,
      heldUntil: 0,
    }
    kind.byNode.set(nodeId, standing)
    return standing
  }
}
