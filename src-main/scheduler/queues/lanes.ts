import { known } from '../../model/known'
import type { Resources } from '../../model/resources'
import { orderingOf } from '../ordering/orderings'
import type { Demand, Seat } from '../state'

/** Waiting jobs that differ only in age. If the oldest cannot start, none can, so a pass looks only at it. */
export interface Lane extends Resources {
  seats: [Seat, ...Seat[]]
  /** The id of its first job. This and the amounts are copies, as they are read for every lane in every pass. */
  oldest: number
  file: Lane[]
  fileKey: string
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

/** No ordering looks at what a task asks for, so one member's jobs of one priority and length go by age. */
function fileOf({ lane, leaf, paused, priority, job: { demand } }: Seat): string {
  // In turns, a job that was preempted stands behind younger ones.
  if (paused || demand.taskCount > 1 || orderingOf({ leaf }).sliced) return lane
  return JSON.stringify([demand.member, priority, demand.timeLimitSeconds ?? demand.pastSeconds])
}

export class Lanes {
  /** Each file has its lanes in the order in which they are served. The files are in no order. */
  readonly files: Lane[][] = []
  private readonly byKey = new Map<string, Lane>()
  private readonly filesByKey = new Map<string, Lane[]>()

  get all(): Lane[] {
    return [...this.byKey.values()]
  }

  enter(seat: Seat): void {
    const lane = this.byKey.get(seat.lane)
    if (!lane) return this.open(seat)
    const { id } = seat.job.demand
    lane.seats.splice(lane.seats.findLastIndex(({ job }) => job.demand.id < id) + 1, 0, seat)
    if (lane.seats[0] === seat) this.refile(lane)
  }

  leave(seat: Seat): void {
    const lane = known(this.byKey.get(seat.lane))
    const { seats } = lane
    if (seats.length === 1) return this.close(lane)
    if (seats[0] !== seat) return void seats.splice(seats.lastIndexOf(seat), 1)
    seats.shift()
    this.refile(lane)
  }

  private open(seat: Seat): void {
    const fileKey = fileOf(seat)
    let file = this.filesByKey.get(fileKey)
    if (!file) {
      this.filesByKey.set(fileKey, (file = []))
      this.files.push(file)
    }
    const { cpuMilli, memoryMiB, gpus } = seat.need
    const lane: Lane = { seats: [seat], parkedIn: -1, cpuMilli, memoryMiB, gpus, oldest: 0, file, fileKey }
    this.byKey.set(seat.lane, lane)
    file.push(lane)
    this.refile(lane, file.length - 1)
  }

  private close(lane: Lane): void {
    const { file } = lane
    this.byKey.delete(lane.seats[0].lane)
    file.splice(file.indexOf(lane), 1)
    if (file.length > 0) return
    this.filesByKey.delete(lane.fileKey)
    this.files[this.files.indexOf(file)] = known(this.files.at(-1))
    this.files.pop()
  }

  private refile(lane: Lane, place = lane.file.indexOf(lane)): void {
    const { file } = lane
    const oldest = (lane.oldest = lane.seats[0].job.demand.id)
    for (let next; (next = file[place + 1]) && next.oldest < oldest;) file[place++] = next
    for (let before; place > 0 && (before = file[place - 1]) && before.oldest > oldest;)
      file[place--] = before
    file[place] = lane
  }
}
