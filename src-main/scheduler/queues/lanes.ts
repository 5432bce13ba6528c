import { known } from '../../model/known'
import type { Demand, Seat } from '../state'

/** Waiting jobs that differ only in age. If the oldest cannot start, none can, so a pass looks only at it. */
export interface Lane {
  seats: [Seat, ...Seat[]]
  parkedIn: number
}

export function laneOf(demand: Demand): string {
  const { id, member, request, priority, restartable, placement, timeLimitSeconds, pastSeconds, driver } =
    demand
  // A job of many tasks has a share of its own that changes, so it has a lane of its own.
  if (demand.taskCount > 1) return `${id} ${demand.part ?? 0}`
  return JSON.stringify([
    member,
    request,
    priority,
    restartable,
    placement,
    timeLimitSeconds ?? pastSeconds,
    !timeLimitSeconds,
    driver,
    [demand.cards, demand.diskRate, demand.networkRate, demand.expected, demand.avoids],
    [demand.requires?.map(({ key }) => key), demand.diskMiB],
  ])
}

export class Lanes {
  /** In no order. */
  readonly all: Lane[] = []
  private readonly byKey = new Map<string, Lane>()

  enter(seat: Seat): void {
    const lane = this.byKey.get(seat.lane)
    const { id } = seat.job.demand
    if (lane) lane.seats.splice(lane.seats.findLastIndex(({ job }) => job.demand.id < id) + 1, 0, seat)
    else {
      const opened: Lane = { seats: [seat], parkedIn: -1 }
      this.byKey.set(seat.lane, opened)
      this.all.push(opened)
    }
  }

  leave(seat: Seat): void {
    const lane = known(this.byKey.get(seat.lane))
    const { seats } = lane
    if (seats.length === 1) {
      this.byKey.delete(seat.lane)
      this.all[this.all.indexOf(lane)] = known(this.all.at(-1))
      this.all.pop()
    } else if (seats[0] === seat) seats.shift()
    else seats.splice(seats.lastIndexOf(seat), 1)
  }
}
