import type { Cancel, Clock } from '../../model/clock'

interface Timer {
  at: number
  work: () => void
  /** Set once it is on a real clock. */
  cancel?: Cancel
}

const settled = (): Promise<void> => new Promise(setImmediate)

/**
 * The controller's clock for a past that takes moments. Its timers fire only at the end of a step, so that a week has
 * hundreds of polls in place of 200,000. Those of `exact`, for arrivals and the ends of tasks, keep their times.
 */
export class FastClock implements Clock {
  slackMs = 0
  readonly exact: Clock = {
    now: () => this.now(),
    after: (milliseconds, work) => this.add(this.punctual, milliseconds, work),
    soon: (work) => this.soon(work),
  }
  private readonly stepped = new Set<Timer>()
  private readonly punctual = new Set<Timer>()
  private real: Clock | undefined

  constructor(private time: number) {}

  now(): number {
    return this.real?.now() ?? this.time
  }

  after(milliseconds: number, work: () => void): Cancel {
    return this.add(this.stepped, milliseconds, work)
  }

  soon(work: () => void): void {
    if (this.real) this.real.soon(work)
    else queueMicrotask(work)
  }

  async runUntil(end: number, stepMs: number): Promise<void> {
    await settled()
    this.slackMs = stepMs
    while (this.time < end) {
      const stepEnd = Math.min(end, this.time + stepMs)
      for (let timer; (timer = this.firstPunctualBy(stepEnd)); await settled()) {
        this.punctual.delete(timer)
        this.time = timer.at
        timer.work()
      }
      this.time = stepEnd
      for (const timer of [...this.stepped])
        if (timer.at <= stepEnd && this.stepped.delete(timer)) timer.work()
      await settled()
    }
  }

  /** From now on it is `real`. */
  handOver(real: Clock): void {
    this.real = real
    this.slackMs = 0
    for (const timers of [this.punctual, this.stepped]) {
      for (const timer of timers) timer.cancel = real.after(timer.at - real.now(), timer.work)
      timers.clear()
    }
  }

  private add(timers: Set<Timer>, milliseconds: number, work: () => void): Cancel {
    if (this.real) return this.real.after(milliseconds, work)
    const timer: Timer = { at: this.time + Math.max(0, Math.ceil(milliseconds)), work }
    timers.add(timer)
    return () => (timers.delete(timer), timer.cancel?.())
  }

  private firstPunctualBy(time: number): Timer | undefined {
    let first: Timer | undefined
    for (const timer of this.punctual) if (timer.at < (first?.at ?? time + 1)) first = timer
    return first
  }
}
