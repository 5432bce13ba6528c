import { walkLine } from './ordering/line'
import { chooseSpot } from './placement/choose'
import { mayUse, reachOf } from './placement/filters'
import { hostToReserve, likelyWait } from './placement/reservations'
import { giveWay } from './preemption/give-way'
import { isHeld } from './queues/contenders'
import { COUNTING, maximumInTheWay } from './queues/share-limits'
import type { Round } from './round'
import type { Claim, Seat } from './state'

/** Reserved room is idle room, so only so many nodes are reserved at once. */
const LEAST_RESERVATIONS = 4
const RESERVED_FRACTION = 0.1
/** Only tasks near the front of the line reserve. */
const MOST_LOOKED_AT = 32
const FIRST_PATIENCE_MS = 30_000

/** A task without a limit may never end. Patience doubles with each move, so that some node gets time to empty. */
function moveIfStuck(round: Round, claim: Claim): void {
  const { ledger, now } = round
  const { seat, host, since, moves } = claim
  if (now - since < FIRST_PATIENCE_MS * 2 ** moves) return
  // A look weighs every task on many nodes.
  if (Math.abs(now - (claim.lookedAt ?? since)) < FIRST_PATIENCE_MS) return
  claim.lookedAt = now
  const other = hostToReserve(seat, now)
  if (!other || likelyWait(seat, other, now) * 2 >= likelyWait(seat, host, now)) return
  ledger.countClaim(claim, -1)
  ledger.countClaim({ ...claim, host: other, since: now, moves: moves + 1 }, 1)
}

function serveClaim(round: Round, claim: Claim): void {
  const { seat, host } = claim
  const isAllowed = !maximumInTheWay(seat, COUNTING.occupied)
  const spot = isAllowed ? chooseSpot(seat, round.now, claim) : undefined
  if (spot) return round.run(seat, spot, claim)

  const isInVain = claim.firm ? host.leaving.memoryMiB === 0 : !isAllowed
  if (isInVain || !host.ready || !mayUse(seat, host) || !host.couldHold(seat))
    return round.ledger.countClaim(claim, -1)
  round.wake(reachOf(seat, round.now).widensAt)
  if (!claim.firm) giveWay(round, claim)
  // Giving way may just have made it firm.
  if (!claim.firm) moveIfStuck(round, claim)
}

/** Claims are served before anything else, on their own node or any other that has room by now. */
export function serveClaims(round: Round): void {
  const { claims } = round.ledger
  // One that goes may have been in the way of another.
  for (let before = Infinity; claims.size < before;) {
    before = claims.size
    for (const claim of [...claims]) serveClaim(round, claim)
  }
}

/**
 * Reserves a node for the first task that `overtaker` is about to pass, and says whether it did. A node has
 * one reservation at most, and so has each member in a leaf.
 */
export function reserveAhead(round: Round, overtaker: Seat): boolean {
  const { ledger, now } = round
  const { partition } = overtaker
  const most = Math.min(
    partition.hosts.length,
    Math.max(LEAST_RESERVATIONS, partition.hosts.length * RESERVED_FRACTION),
  )
  if (partition.isForGuests || partition.reservations >= most) return false

  let lookedAt = 0
  const didReserve = walkLine(round, partition, {
    isOpen: () => true,
    isLaneOpen: ({ seats: [seat] }) =>
      seat === overtaker || (!seat.paused && seat.member.claimed.memoryMiB === 0),
    visit({ seats: [seat] }) {
      if (seat === overtaker) return false
      if (isHeld(ledger, seat) || maximumInTheWay(seat)) return undefined
      const host = hostToReserve(seat, now)
      if (!host) return ++lookedAt < MOST_LOOKED_AT ? undefined : false
      ledger.countClaim({ seat, host, firm: false, since: now, moves: 0 }, 1)
      return true
    },
  })
  return didReserve ?? false
}
