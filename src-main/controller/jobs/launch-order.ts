import { hasSlurmTasks, isSlurmScript } from '../../model/command'
import { GRACE_SECONDS } from '../../model/job'
import { asksFolder, attemptFolder, nodePath, workFolder } from '../../model/node'
import { textsFor } from '../../model/parameters'
import { formatCpus } from '../../model/units'
import type { Allowance, LaunchOrder, Readying } from '../../nodes/executor'
import { guardedFrom } from './expected'
import type { LiveAttempt } from './live-job'

export function allowanceOf({ record, booking }: LiveAttempt): Allowance {
  const { memoryMiB } = booking.request
  const ratio = booking.seat.leaf.queue.settings.virtualMemoryRatio
  return {
    memoryMiB: record.grant.size ? memoryMiB : guardedFrom(booking),
    virtualMiB: ratio === null ? undefined : Math.ceil(memoryMiB * ratio),
    cores: record.grant.cores,
  }
}

/** Only a script written for Slurm gets more than its index, since some libraries act on the rest. */
function slurmVariables(
  { record, job, stage: { spec, first, count }, account }: LiveAttempt,
  index: number,
): Record<string, string> {
  const id = String(record.jobId)
  const ofArray = spec.sweep && { SLURM_ARRAY_TASK_ID: String(index) }
  if (!isSlurmScript(spec.command)) return { ...ofArray }
  const [least, most] = [first, first + count - 1].map((position) => String(job.outline.indexAt(position)))
  const ends = { SLURM_ARRAY_TASK_MIN: least ?? '', SLURM_ARRAY_TASK_MAX: most ?? '' }
  return {
    LABYARD_SLURM_TASKS: hasSlurmTasks(spec.command) ? 'several' : '1',
    ...(ofArray && { ...ofArray, SLURM_ARRAY_JOB_ID: id, SLURM_ARRAY_TASK_COUNT: String(count), ...ends }),
    // Scripts name scratch folders after it, so each task needs its own.
    SLURM_JOB_ID: ofArray ? String(record.jobId * 1_000_000 + record.position) : id,
    SLURM_JOB_NAME: job.record.name,
    SLURM_CPUS_PER_TASK: String(Math.ceil(spec.request.cpuMilli / 1000)),
    SLURM_SUBMIT_DIR: workFolder(record, spec.workdir, account.home),
  }
}

export function launchOrder(attempt: LiveAttempt, environment: Readying['environment']): LaunchOrder {
  const { record, booking, job, stage } = attempt
  const [{ spec }, node] = [stage, attempt.node.record]
  const { strictMemory, logLimitMiB } = booking.seat.leaf.queue.settings
  const index = job.outline.indexAt(record.position)
  const { command, setup, env } = spec.sweep
    ? textsFor(spec, index, job.outline.parametersAt(record.position))
    : spec
  const hasHelpers = spec.driver || isSlurmScript(spec.command)
  const readying = { upload: spec.upload?.id, inputs: stage.inputs?.id, environment, setup }
  return {
    attemptId: record.id,
    bootId: record.bootId,
    jobId: record.jobId,
    entry: {
      position: record.position,
      submittedAt: job.record.submittedAt,
      editedAt: job.record.spec.editedAt ?? 0,
      grant: record.grant,
      startedAt: record.startedAt,
    },
    member: job.record.member,
    command,
    readying: hasHelpers || Object.values(readying).some(Boolean) ? readying : undefined,
    workdir: spec.workdir && nodePath(spec.workdir, attempt.account.home),
    env: {
      // Python would otherwise hold its output back, because a log is not a terminal.
      PYTHONUNBUFFERED: '1',
      ...slurmVariables(attempt, index),
      ...env,
      // Empty hides every card. Numbers would not do, since CUDA may count them differently.
      CUDA_VISIBLE_DEVICES: record.grant.cards.join(),
      LABYARD_JOB_ID: String(record.jobId),
      LABYARD_INDEX: String(index),
      LABYARD_TASKS: String(stage.count),
      LABYARD_NODE: node.name,
      LABYARD_CPUS: formatCpus(spec.request.cpuMilli),
      LABYARD_MEMORY_MIB: String(spec.request.memoryMiB),
      ...(spec.gpuMemoryMiB && { LABYARD_GPU_MEMORY_MIB: String(spec.gpuMemoryMiB) }),
      ...(spec.stage !== undefined && { LABYARD_STAGE: spec.stage }),
      ...((spec.driver || stage.inputs) && { LABYARD_INPUTS: `${attemptFolder(record)}/inputs` }),
      ...(spec.driver && { LABYARD_ASKS: asksFolder(record) }),
    },
    timeLimitSeconds: spec.timeLimitSeconds,
    graceSeconds: GRACE_SECONDS,
    ...{ strictMemory, logLimitMiB, lowered: !node.settings.dedicated },
    ...allowanceOf(attempt),
  }
}
