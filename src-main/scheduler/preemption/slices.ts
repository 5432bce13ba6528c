import { largerOf, mapResources, noResources } from '../../model/resources'
import { orderingOf } from '../ordering/orderings'
import { usableHosts } from '../placement/filters'
import type { Host } from '../placement/host'
import { unpromisedRoom } from '../placement/reservations'
import { isHeld } from '../queues/contenders'
import type { Partition } from '../queues/partition'
import { COUNTING, countingFor, excessOverMaximums } from '../queues/share-limits'
import type { QueueShare } from '../queues/usage'
import type { Round } from '../round'
import type { Booking, Claim, Seat } from '../state'
import { deficitOf, fewestVictims } from './victims'

function toPauseOn(
  host: Host,
  seat: Seat,
  spent: Set<Booking>,
  claim: Claim | undefined,
): Booking[] | undefined {
  if (!host.hasCardsFor(seat) || host.hindrance(seat)) return undefined
  const unpromised = unpromisedRoom(host, claim)
  const lacks = deficitOf(
    seat.need,
    mapResources((kind) => Math.min(host.free[kind], unpromised[kind])),
  )
  const over = excessOverMaximums(seat, claim ? COUNTING.occupied : countingFor(seat))
  // A new task must not eat into room that is reserved for another.
  if (!seat.paused && host.claims.some((other) => other !== claim && other.seat.leaf !== seat.leaf))
    return undefined
  const deficit = largerOf(lacks, over)
  return fewestVictims(
    deficit,
    [...host.bookings].filter((booking) => spent.has(booking)),
    {
      // A pause frees CPUs and nothing else: on the node what was used, and under a maximum what was asked for.
      gives: ({ request, held }) => ({
        ...noResources(),
        cpuMilli: (over.cpuMilli > 0 ? request : held).cpuMilli,
      }),
      compare: (a, b) => a.changedAt - b.changedAt,
    },
  )
}

function rotateLeaf(round: Round, leaf: QueueShare, hosts: Host[]): void {
  const { ledger, now } = round
  const sliceMs = leaf.queue.settings.sliceSeconds * 1000
  const running = () =>
    hosts
      .flatMap(({ bookings }) => [...bookings])
      .filter(({ seat, state }) => seat.leaf === leaf && state === 'running')
  const spent = new Set(running().filter(({ changedAt }) => changedAt + sliceMs <= now))
  const failed = new Set<Seat>()

  while (spent.size > 0) {
    const claims = [...ledger.claims].filter(({ seat, firm }) => seat.leaf === leaf && !firm)
    const inLine = leaf.lanes.all.map(({ seats }) => seats[0]).filter((seat) => !isHeld(ledger, seat))
    // Those that were paused or started just now have had their turn.
    const waiting = [...claims.map(({ seat }) => seat), ...inLine].filter(
      (seat) => !failed.has(seat) && !(seat.paused && seat.since === now),
    )
    const [seat] = waiting.sort((a, b) => orderingOf(a).compare(a, b, now))
    if (!seat) break

    const claim = claims.find((other) => other.seat === seat)
    const options = (
      seat.paused ? [seat.paused.host].filter(({ reachable }) => reachable) : usableHosts(seat, now)
    ).map((host) => ({ host, victims: toPauseOn(host, seat, spent, claim) ?? [] }))
    const oldest = ({ victims }: { victims: Booking[] }) =>
      Math.max(...victims.map(({ changedAt }) => changedAt))
    const [best] = options
      .filter(({ victims }) => victims.length > 0)
      .sort((a, b) => a.victims.length - b.victims.length || oldest(a) - oldest(b))
    if (!best) {
      failed.add(seat)
      continue
    }
    for (const victim of best.victims) if (spent.delete(victim)) round.pause(victim)
    round.run(seat, { host: best.host }, claim)
  }
  for (const { changedAt } of running()) if (changedAt + sliceMs > now) round.wake(changedAt + sliceMs)
}

/** In round-robin leaves, pauses tasks that have had their slice for those that have waited longest. */
export function rotateSlices(round: Round, { leaves, hosts }: Partition): void {
  for (const leaf of leaves) {
    if (leaf.seats + leaf.waitingTasks > 0 && orderingOf({ leaf }).sliced) rotateLeaf(round, leaf, hosts)
  }
}
