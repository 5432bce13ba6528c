import type { Seat } from '../state'
import type { Host } from './host'

/** What a task will really take: its earlier runs may have used more CPUs than it asks for. */
const likelyCpu = ({ need, job }: Seat): number => Math.max(need.cpuMilli, job.demand.expected?.cpuMilli ?? 0)

const weightOf = (asked: number, all: number): number => (asked > 0 ? Math.min(1, asked / all) : 0)
export const cpuWeightOf = (seat: Seat): number => weightOf(likelyCpu(seat), seat.partition.total.cpuMilli)
export const memoryWeightOf = ({ need, partition }: Seat): number =>
  weightOf(need.memoryMiB, partition.total.memoryMiB)

/** How many more free GPUs would be left without their part of the node's CPUs or memory. */
function stranding(seat: Seat, { free, offer }: Host): number {
  const stranded = (cpuMilli: number, memoryMiB: number, gpus: number) =>
    Math.max(
      0,
      gpus - offer.gpus * Math.max(0, Math.min(cpuMilli / offer.cpuMilli, memoryMiB / offer.memoryMiB)),
    )
  const { memoryMiB, gpus } = seat.need
  const after = stranded(free.cpuMilli - likelyCpu(seat), free.memoryMiB - memoryMiB, free.gpus - gpus)
  return Math.max(0, after - stranded(free.cpuMilli, free.memoryMiB, free.gpus))
}

/** Each is worth more than all that follow it can be. */
const WEIGHTS = { stranding: 1000, wholeCard: 200, packing: 2 }

/** Higher is better. GPUs are the scarcest, so keeping them usable comes first. */
export function gpuScore(seat: Seat, host: Host): number {
  const { cards } = seat.job.demand
  // A share joins a card that is already shared, and whole cards come from the node with fewest to spare.
  const breaksCard =
    cards?.memoryMiB !== undefined &&
    !host.cards.slots.some((slot) => slot.bookings.size > 0 && slot.holds(cards))
  return (
    -WEIGHTS.stranding * stranding(seat, host) -
    (breaksCard ? WEIGHTS.wholeCard : 0) -
    (cards ? WEIGHTS.packing * host.free.gpus : 0)
  )
}
