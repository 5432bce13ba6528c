import type { Cancel } from '../../model/clock'
import type { Reading } from '../../model/reading'
import { minuteOf } from '../../model/use-series'
import type { Context } from '../context'
import type { LiveAttempt } from '../jobs/live-job'
import { Accounts } from './accounts'
import { Chores } from './chores'
import { nodeSample, queueSamples, taskSample } from './samples'
import { Series } from './series'

const QUEUE_SAMPLE_MS = 5000

/** Records use and history in memory, and takes them to the store once a minute. */
export class Recorder {
  readonly accounts: Accounts
  readonly series: Series
  private readonly chores: Chores
  private savedInMinute: number
  private closed = false
  private cancelTick: Cancel = () => {}

  constructor(private readonly context: Pick<Context, 'store' | 'clock' | 'scheduler' | 'changes'>) {
    this.accounts = new Accounts(context)
    this.series = new Series(context)
    this.chores = new Chores(context.clock)
    this.savedInMinute = minuteOf(context.clock.now())
  }

  open(): void {
    this.tick()
  }

  close(): void {
    this.closed = true
    this.cancelTick()
    this.save()
    this.chores.finish()
  }

  /** Call once the attempts have their new usage. */
  onReading(nodeId: string, reading: Reading, attempts: Iterable<LiveAttempt>): void {
    this.series.add('node', nodeId, nodeSample(reading))
    for (const attempt of attempts) {
      this.accounts.onReading(attempt)
      const { usage, record, job } = attempt
      if (usage)
        this.series.add(
          'job',
          record.jobId,
          taskSample(attempt, usage),
          job.record.startedAt ?? record.startedAt,
        )
    }
  }

  forgetNode(nodeId: string): void {
    this.chores.add(this.series.delete('node', nodeId))
  }

  private tick(): void {
    const { clock, scheduler, changes } = this.context
    for (const [path, sample] of queueSamples(scheduler.ledger, this.accounts.attempts))
      this.series.add('queue', path, sample)
    const minute = minuteOf(clock.now())
    if (minute !== this.savedInMinute) {
      this.savedInMinute = minute
      this.save(minute)
      this.chores.add(this.series.thin(() => this.closed))
    }
    changes.note('use')
    this.cancelTick = clock.after(QUEUE_SAMPLE_MS, () => this.tick())
  }

  private save(exceptMinute?: number): void {
    this.chores.add(this.accounts.saveAll())
    this.chores.add(this.series.save(exceptMinute))
  }
}
