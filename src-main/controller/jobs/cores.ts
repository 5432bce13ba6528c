import type { Booking } from '../../scheduler/state'
import type { LiveNode } from '../nodes/live-node'
import type { LiveAttempt } from './live-job'

/**
 * The cores to pin a task to: those that `others` load least, and among equals those that it `has` already.
 * Low numbers come last, because interrupts and desktops favour them.
 */
export function chooseCores(
  all: number[],
  cpuMilli: number,
  others: { cpuMilli: number; cores: number[] }[],
  has: number[] = [],
): number[] {
  const load = new Map(all.map((core) => [core, 0]))
  for (const { cores, cpuMilli: shared } of others)
    for (const core of cores) load.set(core, (load.get(core) ?? 0) + shared / cores.length)
  // Fractions share a core, to leave whole ones for tasks that need them.
  const cost = (core: number) => {
    const used = load.get(core) ?? 0
    return used > 0 && used + cpuMilli <= 1000 ? -used : used
  }
  return [...all]
    .sort((a, b) => cost(a) - cost(b) || Number(has.includes(b)) - Number(has.includes(a)) || b - a)
    .slice(0, Math.ceil(cpuMilli / 1000))
    .sort((a, b) => a - b)
}

/** None unless the node pins its tasks. */
export function coresFor(
  booking: Booking,
  node: LiveNode,
  there: Iterable<LiveAttempt>,
  has: number[] = [],
): number[] {
  if (!node.record.settings.pinning) return has
  const others = [...there]
    .filter((attempt) => attempt.booking !== booking && attempt.booking.state !== 'paused')
    .map(({ record, booking: { request } }) => ({ cpuMilli: request.cpuMilli, cores: record.grant.cores }))
  return chooseCores(node.reading?.abilities.cores ?? [], booking.request.cpuMilli, others, has)
}
