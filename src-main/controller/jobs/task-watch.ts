import type { Attempt } from '../../model/job'
import type { Reading } from '../../model/reading'
import type { Context } from '../context'
import { INSTANT_MS, type Verdict } from '../nodes/failures'
import { GpuWitness } from './gpu-use'
import type { LiveAttempt } from './live-job'

function verdictOn({ cause, exitCode, startedAt, endedAt }: Attempt): Verdict {
  if (cause !== 'exited' && cause !== 'noFolder' && cause !== 'vanished') return 'neither'
  if (cause === 'exited' && exitCode === 0) return 'worked'
  return (endedAt ?? Infinity) - startedAt < INSTANT_MS ? 'failed' : cause === 'exited' ? 'worked' : 'neither'
}

/** Tells the watch on failing nodes how an attempt has begun, once. */
export function judge(
  { failures }: Context,
  attempt: LiveAttempt,
  verdict = verdictOn(attempt.record),
): void {
  if (attempt.isJudged) return
  attempt.isJudged = true
  failures.onVerdict({ ...attempt.job.record, spec: attempt.stage.spec }, attempt.node.record.id, verdict)
}

/** Takes an attempt's part of a reading to all that follow its use. */
export function observeAttempt(context: Context, attempt: LiveAttempt, reading: Reading): void {
  const {
    record,
    job,
    booking,
    stage: { spec },
  } = attempt
  const now = context.clock.now()
  const measured = reading.tasks[record.id]
  if (!measured) return void (attempt.usage = null)

  attempt.seenAt = now
  if (reading.cards.length > 0) attempt.gpus ??= new GpuWitness()
  const isShare = spec.gpuMemoryMiB !== undefined
  const usage = (attempt.usage = {
    ...measured,
    ...attempt.gpus?.observe(record, isShare, reading.cards, now),
  })
  context.scheduler.observeUse(booking, usage)
  if (attempt.isJudged) context.failures.onStillRunning({ member: job.record.member, spec }, record.nodeId)
  else if (now - record.startedAt >= INSTANT_MS) judge(context, attempt, 'worked')
  if (usage.memoryMiB <= (record.peakMemoryMiB ?? -1)) return
  record.peakMemoryMiB = usage.memoryMiB
  context.store.attempts.update(record)
}
