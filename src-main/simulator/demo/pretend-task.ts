import { demoLog } from '../../contract/words/en/demo'
import type { Cancel, Clock } from '../../model/clock'
import { commandLine } from '../../model/command'
import type { EndCause } from '../../model/job'
import type { TaskUsage } from '../../model/reading'
import type { AttemptEnd, LaunchOrder } from '../../nodes/executor'
import { drift, noise } from './noise'

const USUAL_SECONDS = 45
const STEPS = 40
const TERMINATED = 143
const DRIFT_MS = 600_000

/** A task that runs nothing. It lasts `SIMULATED_SECONDS`, ends with `SIMULATED_EXIT`, and uses much of its request. */
export class PretendTask {
  end: AttemptEnd | undefined
  private readonly startedAt: number
  private readonly lengthMs: number
  /** Running time up to `runsSince`, which is missing during a pause. */
  private countedMs = 0
  private runsSince: number | undefined
  private cancelTimer: Cancel = () => {}

  constructor(
    public order: LaunchOrder,
    private readonly clock: Clock,
    private readonly onEnded: (end: AttemptEnd) => void,
  ) {
    const { SIMULATED_SECONDS, LABYARD_TASKS, LABYARD_INDEX } = order.env
    const seconds = Number(SIMULATED_SECONDS) > 0 ? Number(SIMULATED_SECONDS) : USUAL_SECONDS
    const spread = Number(LABYARD_TASKS) > 1 ? 0.7 + 0.6 * noise(order.jobId, Number(LABYARD_INDEX)) : 1
    // Timers overflow after 24 days.
    this.lengthMs = Math.min(2 ** 31 - 1, Math.ceil(seconds * spread * 1000))
    this.startedAt = clock.now()
    this.pause(0)
  }

  get isPaused(): boolean {
    return this.runsSince === undefined
  }

  get cards(): string[] {
    return this.order.env.CUDA_VISIBLE_DEVICES?.split(',') ?? []
  }

  /** From 0 to 1, for its cards. */
  get effort(): number {
    return this.isPaused ? 0 : 0.7 + 0.3 * drift(this.order.jobId, this.clock.now(), DRIFT_MS)
  }

  private get ranMs(): number {
    return this.countedMs + (this.runsSince === undefined ? 0 : this.clock.now() - this.runsSince)
  }

  private get cpus(): number {
    return Number(this.order.env.LABYARD_CPUS) * this.partUsed(-1)
  }

  /** Some members always ask for too much. */
  private partUsed(resource: number): number {
    const { member, jobId } = this.order
    return 0.25 + 0.55 * noise(resource, member.charCodeAt(0), member.length) + 0.2 * noise(resource, jobId)
  }

  usage(): TaskUsage {
    const { jobId, memoryMiB } = this.order
    const { effort } = this
    const filled = Math.min(1, 0.6 + (2 * this.ranMs) / this.lengthMs)
    return {
      cpuMilli: Math.round(1000 * this.cpus * effort),
      memoryMiB: Math.ceil(memoryMiB * 0.9 * this.partUsed(-2) * filled),
      diskReadRate: Math.round(8e6 * noise(jobId, -3) * effort),
      diskWriteRate: Math.round(2e6 * noise(jobId, -4) * effort),
      processes: Math.ceil(this.cpus),
      gpuMemoryMiB: null,
      gpuPercent: null,
    }
  }

  log(): Buffer {
    const steps = Math.min(STEPS, Math.floor((STEPS * this.ranMs) / this.lengthMs))
    const lines = [
      demoLog.start(commandLine(this.order.command), Math.round(this.lengthMs / 1000)),
      ...Array.from({ length: steps }, (_, step) => demoLog.step(step + 1, STEPS)),
      ...(this.end ? [demoLog.end(this.end.exitCode ?? 0)] : []),
    ]
    return Buffer.from(`${lines.join('\n')}\n`)
  }

  /** Zero resumes it. */
  pause(seconds: number): void {
    this.halt()
    const { clock, lengthMs, countedMs, order } = this
    const limitMs = (order.timeLimitSeconds ?? Infinity) * 1000
    if (seconds === 0) this.runsSince = clock.now()
    this.cancelTimer =
      seconds > 0
        ? clock.after(seconds * 1000, () => this.pause(0))
        : clock.after(Math.min(lengthMs, limitMs) - countedMs, () =>
            limitMs < lengthMs
              ? this.stop('timeLimit')
              : this.stop('exited', Number(order.env.SIMULATED_EXIT) & 255),
          )
  }

  stop(cause: EndCause, exitCode = TERMINATED): void {
    this.halt()
    const { order, startedAt, clock } = this
    const cpuSeconds = (0.85 * this.cpus * this.countedMs) / 1000
    this.end = { attemptId: order.attemptId, cause, exitCode, startedAt, endedAt: clock.now(), cpuSeconds }
    this.onEnded(this.end)
  }

  halt(): void {
    this.cancelTimer()
    this.countedMs = this.ranMs
    this.runsSince = undefined
  }
}
