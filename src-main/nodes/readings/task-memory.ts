import type { Sample, TreeCounters } from './sample'
import { count, largest, sum, words } from './text'

/** The part of one core that a node spends on reading PSS, and how much of that may be saved up. */
const BUDGET = 0.001
const MOST_SAVED_MS = 250
/** The kernel walks every mapped page of every process. */
const MS_PER_GIB = 12
const MS_PER_PROCESS = 0.2
/** A task whose bounds are this close is not worth a walk. */
const CLOSE_ENOUGH_KIB = 16 * 1024
const REMEASURE_SECONDS = 30

interface Measure {
  proportionalKiB: number
  residentKiB: Map<string, number>
  uptime: number
}

/** However its processes share pages, a task holds no less than its largest and no more than their sum. */
function boundsOf({ residentKiB }: TreeCounters): { least: number; most: number } {
  const sizes = [...residentKiB.values()]
  return { least: largest(sizes), most: sum(sizes) }
}

function needsWalk(tree: TreeCounters): boolean {
  const { least, most } = boundsOf(tree)
  return tree.cgroupKiB === undefined && most - least > CLOSE_ENOUGH_KIB
}

/** Counts memory that forked processes share once, from PSS that is read in rotation and RSS that is read always. */
export class TaskMemory {
  private readonly measures = new Map<string, Measure>()
  private savedMs = MOST_SAVED_MS
  private savedAt: number | undefined

  kibOf(attemptId: string, tree: TreeCounters): number {
    const { least, most } = boundsOf(tree)
    if (!needsWalk(tree)) return tree.cgroupKiB ?? most
    const measure = this.measures.get(attemptId)
    if (!measure) return least
    // A new process may be a fork that shares everything, so only the growth of known ones counts.
    const growth = sum([...tree.residentKiB].map(([pid, kib]) => kib - (measure.residentKiB.get(pid) ?? kib)))
    return Math.min(most, Math.max(least, measure.proportionalKiB + growth))
  }

  /** The processes to walk next, as "ATTEMPT:PID". Tasks that were never measured, or have changed, go first. */
  due({ tasks, uptime }: Sample): string[] {
    for (const attemptId of this.measures.keys()) if (!tasks.has(attemptId)) this.measures.delete(attemptId)
    this.savedMs = Math.min(MOST_SAVED_MS, this.savedMs + (uptime - (this.savedAt ?? uptime)) * 1000 * BUDGET)
    this.savedAt = uptime

    const staleness = ([attemptId, { residentKiB }]: [string, TreeCounters]) => {
      const measure = this.measures.get(attemptId)
      if (!measure) return Number.MAX_VALUE
      const hasChanged =
        residentKiB.size !== measure.residentKiB.size ||
        [...residentKiB.keys()].some((pid) => !measure.residentKiB.has(pid))
      return uptime - measure.uptime + (hasChanged ? REMEASURE_SECONDS : 0)
    }
    const stale = [...tasks].filter((task) => needsWalk(task[1]) && staleness(task) >= REMEASURE_SECONDS)
    // Starting a walk has a cost of its own, so a routine one waits until several tasks can share it.
    if (this.savedMs < (stale.some(([attemptId]) => !this.measures.has(attemptId)) ? 0 : MOST_SAVED_MS / 5))
      return []

    const entries: string[] = []
    for (const [attemptId, tree] of stale.sort((a, b) => staleness(b) - staleness(a))) {
      if (this.savedMs <= 0) break
      this.savedMs -= (boundsOf(tree).most / 1024 ** 2) * MS_PER_GIB + tree.residentKiB.size * MS_PER_PROCESS
      for (const pid of tree.residentKiB.keys()) entries.push(`${attemptId}:${pid}`)
    }
    return entries
  }

  /** Takes the lines "ATTEMPT KIB" of a walk that followed `sample`. */
  note(lines: string[], { tasks, uptime }: Sample): void {
    for (const [attemptId = '', kib] of lines.map(words)) {
      const tree = tasks.get(attemptId)
      if (tree)
        this.measures.set(attemptId, { proportionalKiB: count(kib), residentKiB: tree.residentKiB, uptime })
    }
  }
}
