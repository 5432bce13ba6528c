import { Heap, type Cancellable } from './heap'

/** Simulated time, in milliseconds. It jumps from one event to the next. */
export class Timeline {
  now = 0
  private readonly events = new Heap<() => void>()

  at(time: number, work: () => void): Cancellable {
    return this.events.add(Math.max(this.now, time), work)
  }

  /** Goes to the next event, or to `latest` if that is sooner, and does all that is due. False if neither will come. */
  advance(latest: number): boolean {
    const next = Math.min(this.events.firstAt, latest)
    if (next === Infinity) return false
    this.now = Math.max(this.now, next)
    for (let work; (work = this.events.takeDue(this.now));) work()
    return true
  }
}
