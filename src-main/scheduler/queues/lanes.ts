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
  private readonly byKey = new Map<string, Lane>()

  all(): Lane[] {
    return [...this.byKey.values()]
  }

  enter(seat: Seat): void {
    const lane = this.byKey.get(seat.lane)
    const { id } = seat.job.demand
    if (lane) lane.seats.splice(lane.seats.findLastIndex(({ job }) => job.demand.id < id) + 1, 0, seat)
    else this.byKey.set(seat.lane, { seats: [seat], parkedIn: -1 })
  }

  leave(seat: Seat): void {
    const seats: Seat[] = this.byKey.get(seat.lane)?.seats ?? []
    if (seats.length <= 1) this.byKey.delete(seat.lane)
    else if (seats[0] === seat) seats.shift()
    else seats.splice(seats.lastIndexOf(seat), 1)
  }
}
