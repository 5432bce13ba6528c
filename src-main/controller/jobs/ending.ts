import { endedState, type Attempt, type Job, type JobSpec } from '../../model/job'
import { notice, type Notice } from '../../model/notices'
import type { AttemptEnd } from '../../nodes/executor'
import type { Lab } from '../lab'

export function applyEnd(record: Attempt, end: AttemptEnd, now: number, hasRetries: boolean): void {
  const ranFor = (end.endedAt ?? 0) - (end.startedAt ?? 0)
  // A restart may be learned of a night later, which the task must not be charged for.
  const endedAt = end.endedAt ?? (end.cause === 'rebooted' ? record.startedAt : now)
  // The two clocks are matched only to within a round trip, which must not put an end before its start.
  record.endedAt = Math.max(record.startedAt, Math.min(now, endedAt))
  if (end.startedAt !== null) record.startedAt = Math.max(record.startedAt, record.endedAt - ranFor)
  record.cause = end.cause === 'cancelled' && record.intent === 'preempt' ? 'preempted' : end.cause
  record.exitCode = end.exitCode
  record.cpuSeconds = end.cpuSeconds
  record.stoppedAtMiB = end.stoppedAtMiB ?? null
  // What is forgotten may well have succeeded.
  const isRetried = hasRetries && record.intent !== 'cancel' && end.cause !== 'forgotten'
  if (isRetried && endedState(record) === 'failed') record.sequel = 'retry'
}

export function endingOf(
  { cause, exitCode, nodeName: node, grant, stoppedAtMiB }: Attempt,
  spec: JobSpec,
): Notice | null {
  const memory = { heldMiB: stoppedAtMiB, askedMiB: (grant.size ?? spec.request).memoryMiB }
  switch (cause) {
    case null:
      return null
    case 'exited':
      return notice(cause, { code: exitCode ?? 0 })
    case 'cancelled':
    case 'noSnapshot':
      return notice(cause, {})
    case 'timeLimit':
      return notice(cause, { seconds: spec.timeLimitSeconds ?? 0 })
    case 'outOfMemory':
      return notice(cause, { ...memory, node })
    case 'memoryLimit':
    case 'virtualLimit':
      return notice(cause, memory)
    case 'noFolder':
      return notice(cause, { folder: spec.workdir ?? '', node })
    case 'preempted':
    case 'rebooted':
    case 'vanished':
    case 'lost':
    case 'forgotten':
      return notice(cause, { node })
  }
}

/** Why a job failed or never started: a cause of its own, or that of its first failed task. */
export function endingOfJob({ context, jobs }: Lab, job: Job): Notice | null {
  const attempt =
    job.ending || job.state !== 'failed' ? undefined : context.store.attempts.firstFailureOf(job.id)
  return attempt ? endingOf(attempt, jobs.outlineOf(job).stageAt(attempt.position).spec) : job.ending
}
