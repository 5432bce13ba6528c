import { endedState, hasEnded, type Job, type JobState } from '../../model/job'
import { known } from '../../model/known'
import type { Outcome } from '../../store/attempt-table'

const FIRST_BACK_OFF_MS = 5000
const LONGEST_BACK_OFF_MS = 600_000

export interface Retry {
  /** Counted from 1. */
  number: number
  at: number
  /** Where it last failed. */
  node: string
}

/** How far each of a job's tasks has come. It follows from their attempts alone. */
export class TaskStates {
  readonly counts = { waiting: 0, running: 0, paused: 0, unknown: 0, succeeded: 0, failed: 0, cancelled: 0 }
  /** For unfinished tasks that have failed before. */
  readonly retries = new Map<number, Retry>()
  /** Its driver no longer needs them. */
  readonly released: Set<number>
  readonly states: JobState[] = []
  lastEndedAt = 0

  constructor(
    private readonly job: Job,
    history: Outcome[],
    released: number[],
  ) {
    this.released = new Set(released)
    this.add(job.taskCount)
    for (const outcome of history) this.note(outcome)
    this.cancelWaiting(this.isCutShort ? this.states.keys() : released)
  }

  /** No further task of it may start. */
  get isCutShort(): boolean {
    const { cancelRequested, ending, spec } = this.job
    return cancelRequested || ending !== null || (spec.driver === true && hasEnded(this.of(0)))
  }

  /** A job with a driver ends as its driver does, which may well have coped with failures. */
  get overall(): JobState {
    const { counts, job } = this
    if (counts.running + counts.waiting > 0) return counts.running > 0 ? 'running' : 'waiting'
    if (job.spec.driver) return this.of(0)
    if (job.ending)
      return ['dependencyFailed', 'ranAsEdited'].includes(job.ending.code) ? 'cancelled' : 'failed'
    if (counts.cancelled > 0 && (job.cancelRequested || counts.failed === 0)) return 'cancelled'
    return counts.failed > 0 ? 'failed' : 'succeeded'
  }

  of(position: number): JobState {
    return known(this.states[position])
  }

  add(count: number): void {
    for (let added = 0; added < count; added++) this.states.push('waiting')
    this.counts.waiting += count
  }

  set(position: number, state: JobState): void {
    this.counts[this.of(position)]--
    this.counts[(this.states[position] = state)]++
    if (hasEnded(state)) this.retries.delete(position)
  }

  note(outcome: Outcome): void {
    const { position, cause, sequel, endedAt, nodeName: node } = outcome
    this.set(position, cause ? endedState(outcome) : 'running')
    this.lastEndedAt = Math.max(this.lastEndedAt, endedAt ?? 0)
    if (sequel === 'rerun') this.retries.delete(position)
    if (sequel !== 'retry') return
    const number = (this.retries.get(position)?.number ?? 0) + 1
    const pause = Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** (number - 1))
    this.retries.set(position, { number, node, at: (endedAt ?? 0) + pause })
  }

  /** Returns those that were waiting. */
  cancelWaiting(positions: Iterable<number>): Set<number> {
    const waiting = new Set([...positions].filter((position) => this.of(position) === 'waiting'))
    for (const position of waiting) this.set(position, 'cancelled')
    return waiting
  }
}
