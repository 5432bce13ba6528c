import { READING_NOISE } from './reading'
import { figuresOf, type UseSums } from './use'

export interface SuggestedRequest {
  cpuMilli: number
  memoryMiB: number
  gpuMemoryMiB: number | null
  timeLimitSeconds: number
}

const MEMORY_HEADROOM = 1.25
const TIME_HEADROOM = 2
const LONGEST_LIMIT_SECONDS = 366 * 86_400

const roundedUp = (amount: number, unit: number): number => Math.max(1, Math.ceil(amount / unit)) * unit

function memoryFor(peakMiB: number): number {
  const wanted = peakMiB * MEMORY_HEADROOM
  return roundedUp(wanted, wanted > 4096 ? 1024 : 256)
}

/** Too little CPU only slows a task, so that follows the average. Too little memory or time ends it, so those leave room. */
export function suggestRequest(runs: UseSums[]): SuggestedRequest {
  const most = (figure: (run: UseSums) => number) => Math.max(...runs.map(figure))
  const cpuMilli = most((run) => figuresOf(run, 'cpuMilli')?.average ?? 0) / READING_NOISE
  const gpuMemoryMiB = most((run) => run.gpuMemoryMiB.peak)
  const seconds = (most((run) => run.longestMs) / 1000) * TIME_HEADROOM
  return {
    cpuMilli: roundedUp(cpuMilli, cpuMilli > 500 ? 1000 : 500),
    memoryMiB: memoryFor(most((run) => run.memoryMiB.peak)),
    gpuMemoryMiB: gpuMemoryMiB > 0 ? memoryFor(gpuMemoryMiB) : null,
    timeLimitSeconds: Math.min(LONGEST_LIMIT_SECONDS, roundedUp(seconds, seconds > 7200 ? 3600 : 600)),
  }
}
