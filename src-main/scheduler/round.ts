import type { Ledger } from './ledger'
import { orderingOf } from './ordering/orderings'
import { LEAVING } from './placement/cards'
import type { Spot } from './placement/choose'
import type { Host } from './placement/host'
import type { Booking, Claim, Decision, Seat } from './state'

/** One scheduling pass: each move that it makes is booked at once and recorded for the controller to carry out. */
export class Round {
  readonly decisions: Decision[] = []
  /** When time alone may change the outcome. */
  wakeAt = Infinity

  constructor(
    readonly ledger: Ledger,
    readonly now: number,
  ) {}

  wake(time: number): void {
    this.wakeAt = Math.min(this.wakeAt, time)
  }

  /** Starts the seat's next task, or resumes its paused one. */
  run(seat: Seat, { host, yieldsTo }: Spot, claim?: Claim): void {
    if (seat.paused) return this.decide('resume', seat.paused, 'running')
    if (claim) this.ledger.countClaim(claim, -1)
    const booking = this.book(seat, host, host.cards.choose(seat.job.demand.cards), { yieldsTo }, 1)
    orderingOf(seat).onStart?.(seat, this.now)
    this.decisions.push({ kind: 'start', booking })
  }

  book(
    seat: Seat,
    host: Host,
    cards: string[],
    more: Partial<Pick<Booking, 'state' | 'startedAt' | 'yieldsTo'>>,
    fromWaiting: 0 | 1,
  ): Booking {
    const [{ job }, { now }] = [seat, this]
    const { state = 'running', startedAt = now, yieldsTo } = more
    // Spelled out, because spreading would cost a tenth of a placement.
    const booking: Booking = {
      seat,
      host,
      cards,
      state,
      startedAt,
      yieldsTo,
      request: job.request,
      held: job.request,
      changedAt: now,
      pausedMs: 0,
      attemptId: undefined,
      usage: undefined,
      recentUse: undefined,
    }
    this.ledger.change(job, () => {
      job.waitingTasks -= fromWaiting
      job.hasStarted = true
      job.bookings.add(booking)
    })
    this.ledger.countBooking(booking, 1, this.now)
    return booking
  }

  /** Keeps room, and the very cards, for a task that others have just been preempted for. */
  claimFirmly(claim: Omit<Claim, 'firm'>): void {
    const cards = claim.host.cards.choose(claim.seat.job.demand.cards, LEAVING)
    this.ledger.countClaim(Object.assign(claim, { firm: true, cards }), 1)
  }

  preempt(booking: Booking): void {
    this.decide('preempt', booking, 'leaving')
  }

  pause(booking: Booking): void {
    this.decide('pause', booking, 'paused')
  }

  setState(booking: Booking, state: Booking['state']): void {
    this.ledger.countBooking(booking, -1, this.now)
    if (booking.state === 'paused') booking.pausedMs += this.now - booking.changedAt
    // A paused task wakes only to stop, and its CPUs are another's by now.
    if (booking.state === 'paused' && state === 'leaving')
      booking.request = { ...booking.request, cpuMilli: 0 }
    Object.assign(booking, { state, changedAt: this.now })
    this.ledger.countBooking(booking, 1, this.now)
    if (state !== 'running') this.ledger.epoch++
  }

  private decide(kind: Decision['kind'], booking: Booking, state: Booking['state']): void {
    this.setState(booking, state)
    this.decisions.push({ kind, booking })
  }
}
