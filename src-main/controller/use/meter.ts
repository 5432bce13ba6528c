import type { Attempt } from '../../model/job'
import type { TaskUsage } from '../../model/reading'
import { RESOURCE_KINDS, type Resources } from '../../model/resources'
import { MEASURES, noUse, type Measure, type UseSums } from '../../model/use'
import { dayOf, nextMidnight } from '../../model/use-days'

/** A reading that comes later than this after the last speaks for one poll, and the rest is a gap. */
const LATE_READING_MS = 15_000
const POLL_MS = 3000

/** What an attempt has booked and in which queue, from some time on. */
export interface Terms extends Resources {
  since: number
  queue: string
  paused: boolean
}

/** Time of one day in one queue. */
interface Stretch {
  day: number
  queue: string
}

export interface MeterState {
  countedUntil: number
  /** Those in force at `countedUntil`, then the changes since. */
  terms: [Terms, ...Terms[]]
  /** Without pauses. */
  ranMs: number
  /** Milli-CPUs times milliseconds, as the readings had it. */
  cpuSeen: number
  /** Running time that no reading covered, and the CPU that was booked for it. */
  gaps: (Stretch & { ms: number; asked: number })[]
}

export function amountsOf(usage: TaskUsage, { gpus }: Resources): Record<Measure, number | null> {
  return {
    cpuMilli: usage.cpuMilli,
    memoryMiB: usage.memoryMiB,
    gpus: usage.gpuPercent === null ? null : (gpus * usage.gpuPercent) / 100,
    gpuMemoryMiB: usage.gpuMemoryMiB,
    diskRate: usage.diskReadRate + usage.diskWriteRate,
  }
}

function entryFor<T extends Stretch>(list: T[], { day, queue }: Stretch, fresh: () => T): T {
  const found = list.findLast((entry) => entry.day === day && entry.queue === queue)
  if (found) return found
  const entry = fresh()
  list.push(entry)
  return entry
}

/**
 * Counts what one attempt books and uses. Time is counted only once the node has shown that the attempt lived
 * through it, so nothing has to be taken back when a node returns with news of an end long ago.
 */
export class Meter {
  /** Counted, but not yet in the store. */
  readonly unsaved: (Stretch & { sums: UseSums })[] = []

  constructor(
    readonly state: MeterState,
    /** The store holds a copy of its state. */
    public isSaved: boolean,
  ) {}

  static starting(terms: Terms): Meter {
    return new Meter({ countedUntil: terms.since, terms: [terms], ranMs: 0, cpuSeen: 0, gaps: [] }, false)
  }

  /** Says whether anything has changed. */
  setTerms(terms: Terms): boolean {
    const last = this.state.terms.at(-1)
    const keys = ['queue', 'paused', ...RESOURCE_KINDS] as const
    if (keys.every((key) => last?.[key] === terms[key])) return false
    this.state.terms.push(terms)
    return true
  }

  onReading(now: number, usage: TaskUsage, slackMs = 0): void {
    if (now - this.state.countedUntil > LATE_READING_MS + slackMs) this.countUntil(now - POLL_MS, null)
    this.countUntil(now, usage)
  }

  onEnded({ startedAt, endedAt, cpuSeconds, cause, exitCode }: Attempt): void {
    const { state } = this
    state.countedUntil = Math.max(state.countedUntil, startedAt)
    this.countUntil(endedAt ?? startedAt, null)
    const last = { day: dayOf(state.countedUntil), queue: state.terms[0].queue }
    if (cause === 'exited' && exitCode === 0) this.sumsFor(last).longestMs = state.ranMs
    if (cpuSeconds === null) return

    // The node's total lacks processes that nobody waited for, so readings that saw more are believed.
    const unseen = Math.round(cpuSeconds * 1e6) - state.cpuSeen
    if (unseen < 0) return
    const gapsMs = state.gaps.reduce((sum, { ms }) => sum + ms, 0)
    if (gapsMs === 0) this.sumsFor(last).cpuMilli.used += unseen
    for (const gap of state.gaps) {
      const cpu = this.sumsFor(gap).cpuMilli
      cpu.used += Math.round((unseen * gap.ms) / gapsMs)
      cpu.measuredMs += gap.ms
      cpu.asked += gap.asked
    }
  }

  private countUntil(end: number, usage: TaskUsage | null): void {
    const { state } = this
    while (state.countedUntil < end) {
      const start = state.countedUntil
      while (state.terms[1] && state.terms[1].since <= start) state.terms.shift()
      const [terms, next] = state.terms
      state.countedUntil = Math.min(end, nextMidnight(start), next?.since ?? Infinity)
      this.count({ day: dayOf(start), queue: terms.queue }, state.countedUntil - start, terms, usage)
    }
  }

  private count(stretch: Stretch, ms: number, terms: Terms, usage: TaskUsage | null): void {
    const { state } = this
    const sums = this.sumsFor(stretch)
    for (const kind of RESOURCE_KINDS) sums[kind].booked += terms[kind] * ms
    if (!terms.paused) state.ranMs += ms
    if (usage) return this.measure(sums, ms, terms, usage)
    if (terms.paused) return
    const gap = entryFor(state.gaps, stretch, () => ({ ...stretch, ms: 0, asked: 0 }))
    gap.ms += ms
    gap.asked += terms.cpuMilli * ms
  }

  private measure(sums: UseSums, ms: number, terms: Terms, usage: TaskUsage): void {
    const amounts = amountsOf(usage, terms)
    for (const measure of MEASURES) {
      const amount = amounts[measure]
      // A paused task keeps its memory. Its idleness is not its own, and must not lower its averages.
      if (amount === null || (terms.paused && measure !== 'memoryMiB' && measure !== 'gpuMemoryMiB')) continue
      const asked = measure === 'gpuMemoryMiB' || measure === 'diskRate' ? 0 : terms[measure]
      const tally = sums[measure]
      tally.measuredMs += ms
      tally.used += amount * ms
      tally.asked += asked * ms
      tally.peak = Math.max(tally.peak, amount)
      if (asked > 0) tally.peakPercent = Math.max(tally.peakPercent, Math.round((100 * amount) / asked))
      if (measure === 'cpuMilli') this.state.cpuSeen += amount * ms
    }
  }

  private sumsFor({ day, queue }: Stretch): UseSums {
    return entryFor(this.unsaved, { day, queue }, () => ({ day, queue, sums: noUse() })).sums
  }
}
