import { addUse, noUse, type UseSums } from '../../model/use'
import type { ShareUse } from '../../store/report-table'
import type { Surroundings } from '../context'
import type { LiveAttempt } from '../jobs/live-job'
import type { Chore } from './chores'
import { Meter, type MeterState, type Terms } from './meter'

export function termsOf({ booking, job, record }: LiveAttempt, since: number): Terms {
  const { cpuMilli, memoryMiB, gpus } = booking.request
  const paused = record.intent === 'pause'
  return { since, queue: job.record.queue, paused, cpuMilli: paused ? 0 : cpuMilli, memoryMiB, gpus }
}

/** Sums what attempts book and use, by job and by member, queue and day. */
export class Accounts {
  private readonly meters = new Map<LiveAttempt, Meter>()
  private readonly leftByLastRun: Map<string, MeterState>

  constructor(private readonly context: Pick<Surroundings, 'store' | 'clock'>) {
    this.leftByLastRun = context.store.use.meters()
  }

  get attempts(): Iterable<LiveAttempt> {
    return this.meters.keys()
  }

  open(attempt: LiveAttempt): void {
    const { id, startedAt } = attempt.record
    const state = this.leftByLastRun.get(id)
    this.leftByLastRun.delete(id)
    this.meters.set(attempt, state ? new Meter(state, true) : Meter.starting(termsOf(attempt, startedAt)))
  }

  /** Call after a change to an attempt's request, queue or pause. It is saved in the same commit as the change. */
  noteTerms(attempt: LiveAttempt): void {
    if (this.meters.get(attempt)?.setTerms(termsOf(attempt, this.context.clock.now()))) this.save(attempt)
  }

  onReading(attempt: LiveAttempt): void {
    this.noteTerms(attempt)
    const { clock } = this.context
    if (attempt.usage) this.meters.get(attempt)?.onReading(clock.now(), attempt.usage, clock.slackMs)
  }

  /** An attempt without a cause never started. */
  close(attempt: LiveAttempt): void {
    const meter = this.meters.get(attempt)
    if (!meter) return
    this.meters.delete(attempt)
    if (attempt.record.cause) meter.onEnded(attempt.record)
    this.saveSums(attempt, meter)
    if (meter.isSaved) this.context.store.use.deleteMeter(attempt.record.id)
  }

  /** It goes on from here when it is opened again. */
  setAside(attempt: LiveAttempt): void {
    const meter = this.meters.get(attempt)
    if (!meter) return
    this.saveSums(attempt, meter)
    this.context.store.use.deleteMeter(attempt.record.id)
    this.meters.delete(attempt)
    this.leftByLastRun.set(attempt.record.id, meter.state)
  }

  *saveAll(): Chore {
    for (const [attempt, meter] of [...this.meters]) {
      if (meter.unsaved.length > 0) this.save(attempt)
      yield 1
    }
  }

  ofJob(jobId: number, running: Iterable<LiveAttempt>): UseSums {
    const total = this.context.store.use.ofJob(jobId) ?? noUse()
    for (const attempt of running)
      for (const { sums } of this.meters.get(attempt)?.unsaved ?? []) addUse(total, sums)
    return total
  }

  /** Both days count. A member and queue may come more than once. */
  between(from: number, to: number): ShareUse[] {
    const shares = this.context.store.report.between(from, to)
    for (const [{ job }, { unsaved }] of this.meters)
      for (const { day, queue, sums } of unsaved)
        if (day >= from && day <= to) shares.push({ member: job.record.member, queue, sums })
    return shares
  }

  /** The sums and the mark of how far they reach share a commit, so a crash never counts anything twice. */
  private save(attempt: LiveAttempt): void {
    const meter = this.meters.get(attempt)
    if (!meter) return
    this.saveSums(attempt, meter)
    this.context.store.use.saveMeter(attempt.record.id, meter.state)
    meter.isSaved = true
  }

  private saveSums({ job: { record } }: LiveAttempt, meter: Meter): void {
    const { store } = this.context
    for (const { day, queue, sums } of meter.unsaved.splice(0)) {
      store.use.add(record.id, sums)
      store.report.add(day, { member: record.member, queue, sums })
    }
  }
}
