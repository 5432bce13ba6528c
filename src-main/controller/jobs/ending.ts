import type { Attempt, Job, JobSpec } from '../../model/job'
import { notice, type Notice } from '../../model/notices'
import type { Lab } from '../lab'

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
      return notice(cause, { node })
  }
}

/** Why a job failed or never started: a cause of its own, or that of its first failed task. */
export function endingOfJob({ context, jobs }: Lab, job: Job): Notice | null {
  const attempt =
    job.ending || job.state !== 'failed' ? undefined : context.store.attempts.firstFailureOf(job.id)
  return attempt ? endingOf(attempt, jobs.outlineOf(job).stageAt(attempt.position).spec) : job.ending
}
