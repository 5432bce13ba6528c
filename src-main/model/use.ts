import { RESOURCE_KINDS } from './resources'

/** For `gpus`, use is the booked cards times how busy they were. */
export const MEASURES = [...RESOURCE_KINDS, 'gpuMemoryMiB', 'diskRate'] as const
export type Measure = (typeof MEASURES)[number]

/** One measure over some time. `booked`, `asked` and `used` are amounts times milliseconds, so they add up. */
export interface Tally {
  booked: number
  measuredMs: number
  /** The part of `booked` that falls in measured time, which is what `used` can be compared with. */
  asked: number
  used: number
  /** The most that one task was seen to use. */
  peak: number
  /** The same, as a percentage of that task's request at the time. */
  peakPercent: number
}

export interface UseSums extends Record<Measure, Tally> {
  /** The longest that one successful attempt ran, without its pauses. */
  longestMs: number
}

export function mapMeasures<T>(value: (measure: Measure) => T): Record<Measure, T> {
  return {
    cpuMilli: value('cpuMilli'),
    memoryMiB: value('memoryMiB'),
    gpus: value('gpus'),
    gpuMemoryMiB: value('gpuMemoryMiB'),
    diskRate: value('diskRate'),
  }
}

const noTally = (): Tally => ({ booked: 0, measuredMs: 0, asked: 0, used: 0, peak: 0, peakPercent: 0 })
export const noUse = (): UseSums => Object.assign(mapMeasures(noTally), { longestMs: 0 })

export function addUse(total: UseSums, more: UseSums): void {
  total.longestMs = Math.max(total.longestMs, more.longestMs)
  for (const measure of MEASURES) {
    const [sum, tally] = [total[measure], more[measure]]
    sum.booked += tally.booked
    sum.measuredMs += tally.measuredMs
    sum.asked += tally.asked
    sum.used += tally.used
    sum.peak = Math.max(sum.peak, tally.peak)
    sum.peakPercent = Math.max(sum.peakPercent, tally.peakPercent)
  }
}

/** What one task used of one measure. Null is unknown, and a percentage is of the request. */
export interface UseFigures {
  average: number
  peak: number | null
  averagePercent: number | null
  peakPercent: number | null
}

/** Every reading has memory. Without one, all that is known is the CPU time that the node gave at the end. */
export const hasReadings = (sums: UseSums): boolean => sums.memoryMiB.measuredMs > 0

export function figuresOf(sums: UseSums, measure: Measure): UseFigures | null {
  const { measuredMs, asked, used, peak, peakPercent } = sums[measure]
  if (measuredMs === 0) return null
  const average = used / measuredMs
  const averagePercent = asked > 0 ? (100 * used) / asked : null
  if (!hasReadings(sums)) return { average, averagePercent, peak: null, peakPercent: null }
  return {
    average,
    averagePercent,
    // The node's final CPU time can reveal work that no reading saw.
    peak: Math.max(peak, average),
    peakPercent: averagePercent === null ? null : Math.max(peakPercent, averagePercent),
  }
}

/** What the usage report can have a row for. */
export const GROUPINGS = ['member', 'queue', 'both'] as const
