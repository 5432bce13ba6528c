import { GRACE_SECONDS, type Attempt, type Job } from '../../model/job'
import { nodePath, type LabNode } from '../../model/node'
import { formatCpus } from '../../model/units'
import type { LaunchOrder } from '../../nodes/executor'

export function launchOrder({ id, member, spec }: Job, attempt: Attempt, node: LabNode): LaunchOrder {
  return {
    attemptId: attempt.id,
    bootId: attempt.bootId,
    jobId: id,
    member,
    command: spec.command,
    workdir: spec.workdir && nodePath(spec.workdir, node.home),
    env: {
      // Python would otherwise hold its output back, because a log is not a terminal.
      PYTHONUNBUFFERED: '1',
      ...spec.env,
      LABYARD_JOB_ID: String(id),
      LABYARD_INDEX: String(attempt.taskIndex),
      LABYARD_NODE: node.name,
      LABYARD_CPUS: formatCpus(spec.request.cpuMilli),
      LABYARD_MEMORY_MIB: String(spec.request.memoryMiB),
    },
    timeLimitSeconds: spec.timeLimitSeconds,
    graceSeconds: GRACE_SECONDS,
  }
}
