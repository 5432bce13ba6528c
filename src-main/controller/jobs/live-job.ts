import { endedState, type Attempt, type Job, type JobState } from '../../model/job'
import type { TaskUsage } from '../../model/reading'
import type { Booking } from '../../scheduler/state'
import type { LiveNode } from '../nodes/live-node'
import type { GpuWitness } from './gpu-use'

export interface LiveAttempt {
  record: Attempt
  job: LiveJob
  node: LiveNode
  booking: Booking
  usage: TaskUsage | null
  /** A launch is on its way, so no second one is sent. */
  launching: boolean
  /** The node has been told of its last resize. */
  isSizeSent: boolean
  /** It is known whether it failed at once. */
  isJudged: boolean
  gpus?: GpuWitness
}

/** An unfinished job. Its tasks are only a count until they start. */
export class LiveJob {
  readonly attempts = new Set<LiveAttempt>()
  readonly waiters: (() => void)[] = []
  private nextIndex = 0
  /** Tasks below `nextIndex` that are waiting again. */
  private readonly returned: number[] = []
  private readonly outcomes = new Set<JobState>()
  private lastEndedAt = 0

  constructor(
    readonly record: Job,
    history: Attempt[],
  ) {
    const kept = history.filter(({ cause }) => cause !== 'preempted')
    const started = new Set(kept.map(({ taskIndex }) => taskIndex))
    for (let seen = 0; seen < started.size; this.nextIndex++) {
      if (started.has(this.nextIndex)) seen++
      else this.returned.push(this.nextIndex)
    }
    for (const attempt of kept) if (attempt.cause) this.noteEnd(attempt)
  }

  private get unstartedTasks(): number {
    return this.record.taskCount - this.nextIndex + this.returned.length
  }

  get waitingTasks(): number {
    return this.record.cancelRequested ? 0 : this.unstartedTasks
  }

  takeTask(): number {
    return this.returned.shift() ?? this.nextIndex++
  }

  returnTask(index: number): void {
    this.returned.push(index)
  }

  noteEnd(attempt: Attempt): void {
    this.outcomes.add(endedState(attempt))
    this.lastEndedAt = Math.max(this.lastEndedAt, attempt.endedAt ?? 0)
  }

  /** The state and end time that follow from the tasks. */
  progress(now: number): Pick<Job, 'state' | 'endedAt'> {
    if (this.attempts.size > 0) return { state: 'running', endedAt: null }
    if (this.waitingTasks > 0) return { state: 'waiting', endedAt: null }
    if (this.unstartedTasks > 0) return { state: 'cancelled', endedAt: now }
    const state =
      (['cancelled', 'failed'] as const).find((outcome) => this.outcomes.has(outcome)) ?? 'succeeded'
    return { state, endedAt: this.lastEndedAt }
  }
}
