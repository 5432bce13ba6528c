import { unpromisedRoom } from '../placement/reservations'
import type { Round } from '../round'
import { isPreemptible, type Claim } from '../state'
import { deficitOf, victimsFor, youngestFirst } from './victims'

/** Takes back a reservation's room from those who backfilled, once they are all that stands in its way. */
export function giveWay(round: Round, claim: Claim): void {
  const { host, seat } = claim
  const promised = [...host.bookings].filter(
    (booking) => booking.yieldsTo === seat.job && booking.state !== 'leaving' && isPreemptible(booking.seat),
  )
  const victims = victimsFor(claim, deficitOf(seat.need, unpromisedRoom(host)), promised, {
    gives: ({ held }) => held,
    compare: youngestFirst,
  })
  if (!victims?.length) return
  for (const victim of victims) round.preempt(victim)
  round.ledger.countClaim(claim, -1)
  round.claimFirmly(claim)
}
