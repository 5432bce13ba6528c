import type { Seat } from '../state'
import type { Host } from './host'

/** What a task will really take: its earlier runs may have used more CPUs than it asks for. */
export const likelyCpu = ({ need, job }: Seat): number =>
  Math.max(need.cpuMilli, job.demand.expected?.cpuMilli ?? 0)

const weightOf = (asked: number, all: number): number => (asked > 0 ? Math.min(1, asked / all) : 0)
export const cpuWeightOf = (seat: Seat): number => weightOf(likelyCpu(seat), seat.partition.total.cpuMilli)
export const memoryWeightOf = ({ need, partition }: Seat): number =>
  weightOf(need.memoryMiB, partition.total.memoryMiB)

/** For each GPU wasted, and each left free. Matching the free room to the request is worth 2 at most. */
const WEIGHTS = { waste: 10_000, packing: 2 }

/** Higher is better. GPUs are the scarcest, so keeping them usable comes first, and then keeping nodes whole. */
export function gpuScore(seat: Seat, host: Host): number {
  const cards = seat.paused ? undefined : seat.job.demand.cards
  return (
    -WEIGHTS.waste * host.waste.addedBy(likelyCpu(seat), seat.need.memoryMiB, cards) -
    (cards ? WEIGHTS.packing * host.free.gpus : 0)
  )
}
