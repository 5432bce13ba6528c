import { known } from '../model/known'
import type { WorkJob } from './workload'

/** How far a job has come. */
export class PendingJob {
  /** The jobs that wait for it. */
  readonly followers: PendingJob[] = []
  /** Its arrival, and each job that it is after. */
  awaited = 1
  readyAt = 0
  running = 0
  private started = 0
  private isWithdrawn = false
  private readonly preempted: { task: number; since: number }[] = []

  constructor(
    readonly index: number,
    readonly work: WorkJob,
  ) {}

  get waiting(): number {
    return this.isWithdrawn ? 0 : this.work.tasks.length - this.started + this.preempted.length
  }

  /** Those of its waiting tasks that its cap lets start. */
  get offered(): number {
    return Math.min(this.waiting, (this.work.spec.atOnce ?? Infinity) - this.running)
  }

  take(): { task: number; since: number } {
    this.running++
    return this.preempted.length > 0
      ? known(this.preempted.pop())
      : { task: this.started++, since: this.readyAt }
  }

  giveBack(task: number, since: number): void {
    this.preempted.push({ task, since })
  }

  withdraw(): void {
    this.isWithdrawn = true
  }
}
