// A job as text for a person.
import type { JobDetail, JobSummary, TaskView } from '../../contract/job-views'
import { inWords } from '../../contract/words'
import { fileStateWords } from '../../contract/words/en/files'
import { commandLine } from '../../model/command'
import type { Resources } from '../../model/resources'
import { formatBytes, formatDuration, formatMemory, formatRate, formatResources } from '../../model/units'
import { table, when } from '../run'
import { describeUse } from './use'

const LISTED_STAGES = 10

export function tallyOf({
  taskCount,
  succeededTasks,
  failedTasks,
  progress,
}: Pick<JobSummary, 'taskCount' | 'succeededTasks' | 'failedTasks' | 'progress'>): string {
  const tasks =
    taskCount > 1 &&
    `${succeededTasks} of ${taskCount} succeeded${failedTasks > 0 ? `, ${failedTasks} failed` : ''}.`
  return [tasks, progress && `${Math.round(progress.percent)}% ${progress.message}`]
    .filter(Boolean)
    .join(' ')
    .trim()
}

function describeTask(task: TaskView, request: Resources): string[] {
  const {
    name,
    state,
    node,
    ending,
    peakMemoryMiB,
    unknownSince,
    grant,
    warnings,
    earlier,
    sent,
    parameters,
  } = task
  const facts = [
    node && state !== 'waiting' ? `${state} on ${node}.` : `${state}.`,
    Object.entries(parameters)
      .map((pair) => pair.join('='))
      .join(' '),
    sent !== null && `Its files are on their way: ${Math.floor(sent * 100)}%.`,
    unknownSince !== null && `Unreachable since ${when(unknownSince)}.`,
    grant && grant.gpus.length > 0 && `GPU ${grant.gpus.join(', ')}.`,
    grant && grant.cores.length > 0 && `Cores ${grant.cores.join(', ')}.`,
    grant &&
      (grant.cpuMilli !== request.cpuMilli || grant.memoryMiB !== request.memoryMiB) &&
      `Resized to ${formatResources({ ...grant, gpus: 0 })}.`,
    ...warnings.map(inWords),
    earlier.length > 0 &&
      `Attempt ${earlier.length + 1}, after ${earlier.map((attempt) => attempt.node).join(', ')}.`,
    ending && inWords(ending),
    peakMemoryMiB !== null && `Peak memory ${formatMemory(peakMemoryMiB)}.`,
  ]
  return [`Task ${name}`, facts.filter(Boolean).join(' ')]
}

export function describeJob(job: JobDetail, unlisted: number): string {
  // Where all the tasks that are shown belong to one stage, the facts are that stage's.
  const { spec, request } = (job.stages.length === 1 && job.stages[0]) || job
  const [first] = job.tasks
  const requests = new Map(job.stages.map((stage) => [stage.name, stage.request]))
  const rows = [
    [`Job ${job.id}`, job.name],
    ['State', job.state + (job.cancelRequested && job.endedAt === null ? ', being cancelled' : '')],
    ['Waiting', job.waiting ? inWords(job.waiting) : ''],
    ['Why', job.ending && (job.taskCount > 1 || !first?.ending) ? inWords(job.ending) : ''],
    ['Progress', tallyOf(job)],
    ['Command', spec && job.stages.length <= 1 ? commandLine(spec.command) : ''],
    ...job.stages
      .slice(0, job.stages.length > 1 ? LISTED_STAGES : 0)
      .map((stage) => [`Stage ${stage.name}`, stage.spec ? commandLine(stage.spec.command) : '']),
    ['Attached', spec?.upload ? `${spec.upload.folder} (${formatBytes(spec.upload.bytes)})` : ''],
    ['Folder', (job.tasks.length === 1 ? first?.folder : null) ?? spec?.workdir ?? ''],
    ['Environment', spec?.environment ? `${spec.environment.kind} ${spec.environment.name}` : ''],
    ['Outputs', job.stages.length <= 1 ? (spec?.outputs?.join(', ') ?? '') : ''],
    ['Asks for', formatResources(request, job.gpuMemoryMiB) + (job.restartable ? ', restartable' : '')],
    ['Disk rate', spec?.diskRate ? formatRate(spec.diskRate) : ''],
    ['Network rate', spec?.networkRate ? formatRate(spec.networkRate) : ''],
    ['GPU model', spec?.gpuModel ?? ''],
    [
      'Booked at',
      spec?.expected?.memoryMiB ? `${formatMemory(spec.expected.memoryMiB)}, which its last run held` : '',
    ],
    ['Time limit', spec?.timeLimitSeconds ? formatDuration(spec.timeLimitSeconds) : ''],
    ['Retries', spec?.retries ? String(spec.retries) : ''],
    [
      'After',
      spec?.after?.map(({ id, on }) => `job ${id}${on === 'end' ? ', however it ends' : ''}`).join('; ') ??
        '',
    ],
    ['Queue', job.queue],
    ['Member', job.member],
    ['Runs as', job.runsAs === job.member ? '' : job.runsAs],
    ['Priority', job.priority === 0 ? '' : String(job.priority)],
    ['Submitted', when(job.submittedAt)],
    ['Started', when(job.startedAt)],
    ['Ended', when(job.endedAt)],
    ['Files', job.files === 'kept' ? '' : fileStateWords[job.files]],
    ...describeUse(job.use),
    ...job.tasks.map((task) => describeTask(task, requests.get(task.stage ?? '') ?? request)),
    ['…', unlisted > 0 ? `${unlisted} more. Add --all, or --task NAME.` : ''],
  ]
  return table(rows.filter(([, value]) => value))
}
