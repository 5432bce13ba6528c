import { GRACE_SECONDS } from '../../model/job'
import { nodePath } from '../../model/node'
import { formatCpus } from '../../model/units'
import type { Allowance, LaunchOrder } from '../../nodes/executor'
import type { LiveAttempt } from './live-job'

export function allowanceOf({ record, booking }: LiveAttempt): Allowance {
  const { memoryMiB } = booking.request
  const ratio = booking.seat.leaf.queue.settings.virtualMemoryRatio
  return {
    memoryMiB,
    virtualMiB: ratio === null ? undefined : Math.ceil(memoryMiB * ratio),
    cores: record.grant.cores,
  }
}

export function launchOrder(attempt: LiveAttempt): LaunchOrder {
  const { record, booking } = attempt
  const [{ id, member, spec }, node] = [attempt.job.record, attempt.node.record]
  const { strictMemory, logLimitMiB } = booking.seat.leaf.queue.settings
  return {
    attemptId: record.id,
    bootId: record.bootId,
    jobId: id,
    member,
    command: spec.command,
    workdir: spec.workdir && nodePath(spec.workdir, node.home),
    env: {
      // Python would otherwise hold its output back, because a log is not a terminal.
      PYTHONUNBUFFERED: '1',
      ...spec.env,
      // Empty hides every card. Numbers would not do, since CUDA may count them differently.
      CUDA_VISIBLE_DEVICES: record.grant.cards.join(),
      LABYARD_JOB_ID: String(id),
      LABYARD_INDEX: String(record.taskIndex),
      LABYARD_NODE: node.name,
      LABYARD_CPUS: formatCpus(spec.request.cpuMilli),
      LABYARD_MEMORY_MIB: String(spec.request.memoryMiB),
      ...(spec.gpuMemoryMiB && { LABYARD_GPU_MEMORY_MIB: String(spec.gpuMemoryMiB) }),
    },
    timeLimitSeconds: spec.timeLimitSeconds,
    graceSeconds: GRACE_SECONDS,
    ...{ strictMemory, logLimitMiB, lowered: !node.settings.dedicated },
    ...allowanceOf(attempt),
  }
}
