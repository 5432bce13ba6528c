import { known } from '../model/known'
import { cancel, type Cancellable } from './heap'
import { NO_LOAD, type Machine } from './machine'
import type { Timeline } from './timeline'
import type { Load, RunEnd, RunRecord, WorkJob } from './workload'

/** A task on a machine, from its start to its end. */
export class Run {
  load = NO_LOAD
  private doneMs = 0
  /** The machine's progress when `doneMs` was counted. */
  private countedAt = 0
  private stepsTaken = 0
  private pausedAt: number | undefined
  private milestone: Cancellable | undefined
  private timeLimit: Cancellable | undefined
  private grace: Cancellable | undefined

  constructor(
    readonly record: RunRecord,
    readonly job: WorkJob,
    readonly machine: Machine,
    private readonly timeline: Timeline,
    private readonly onEnded: () => void,
  ) {}

  /** Also starts it. */
  resume(): void {
    const { record, timeline } = this
    this.countPause()
    const { timeLimitSeconds } = this.job.spec
    this.countedAt = this.machine.progress
    this.goOn()
    if (timeLimitSeconds === undefined) return
    const limitAt = record.start + record.pausedMs + timeLimitSeconds * 1000
    // A task that needs just its limit finishes.
    this.timeLimit = timeline.at(limitAt, () => this.end(this.leftMs() < 1 ? 'finished' : 'timeLimit'))
  }

  pause(): void {
    this.doneMs += this.machine.progress - this.countedAt
    this.pausedAt = this.timeline.now
    cancel(this.milestone)
    cancel(this.timeLimit)
    this.setLoad({ ...this.load, cpuMilli: 0 })
  }

  /** It takes all of its grace period to leave. */
  preempt(graceMs: number): void {
    this.grace ??= this.timeline.at(this.timeline.now + graceMs, () => this.end('preempted'))
  }

  end(outcome: RunEnd): void {
    for (const timer of [this.milestone, this.timeLimit, this.grace]) cancel(timer)
    this.countPause()
    Object.assign(this.record, { end: this.timeline.now, outcome })
    this.onEnded()
    this.setLoad(NO_LOAD)
  }

  private leftMs(): number {
    return known(this.job.tasks[this.record.task]) - this.doneMs - (this.machine.progress - this.countedAt)
  }

  private countPause(): void {
    if (this.pausedAt !== undefined) this.record.pausedMs += this.timeline.now - this.pausedAt
    this.pausedAt = undefined
  }

  /** Takes on the load that its progress calls for, until the next step or its end. */
  private goOn(): void {
    const { use = [], tasks } = this.job
    while ((use[this.stepsTaken]?.at ?? Infinity) <= this.doneMs) this.stepsTaken++
    this.setLoad(use[this.stepsTaken - 1] ?? NO_LOAD)
    const length = known(tasks[this.record.task])
    const next = Math.min(length, use[this.stepsTaken]?.at ?? Infinity)
    this.milestone = this.machine.afterProgress(next - this.doneMs, () => {
      if (next === length) return this.end('finished')
      this.doneMs = next
      this.countedAt = this.machine.progress
      this.goOn()
    })
  }

  private setLoad(load: Load): void {
    this.machine.changeLoad(this.load, load)
    this.load = load
  }
}
