import { once } from 'node:events'
import { Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import { followLog } from '../../contract/follow-log'
import type { JobDetail, TaskView } from '../../contract/views'
import { inWords } from '../../contract/words'
import { commandLine, JOB_STATES, type JobState } from '../../model/job'
import { notice } from '../../model/notices'
import {
  formatDuration,
  formatMemory,
  formatRate,
  formatResources,
  parseCpus,
  parseMemory,
} from '../../model/units'
import {
  each,
  EXIT,
  integer,
  parsedBy,
  runsWithController,
  table,
  wantsJson,
  when,
  wholeNumber,
  worded,
} from '../run'
import { describeUse } from './use'

function describeTask(
  { request }: JobDetail,
  { index, attempts, state, node, ending, peakMemoryMiB, unknownSince, grant, warnings }: TaskView,
): string[] {
  const facts = [
    node ? `${state} on ${node}.` : `${state}.`,
    unknownSince !== null && `Unreachable since ${when(unknownSince)}.`,
    grant && grant.gpus.length > 0 && `GPU ${grant.gpus.join(', ')}.`,
    grant && grant.cores.length > 0 && `Cores ${grant.cores.join(', ')}.`,
    grant &&
      (grant.cpuMilli !== request.cpuMilli || grant.memoryMiB !== request.memoryMiB) &&
      `Resized to ${formatResources({ ...grant, gpus: 0 })}.`,
    ...warnings.map(inWords),
    attempts > 1 && `Attempt ${attempts}.`,
    ending && inWords(ending),
    peakMemoryMiB !== null && `Peak memory ${formatMemory(peakMemoryMiB)}.`,
  ]
  return [`Task ${index}`, facts.filter(Boolean).join(' ')]
}

function describe(job: JobDetail): string {
  const { spec } = job
  const rows = [
    [`Job ${job.id}`, job.name],
    ['State', job.state + (job.cancelRequested && job.endedAt === null ? ', being cancelled' : '')],
    ['Waiting', job.waiting ? inWords(job.waiting) : ''],
    ['Command', spec ? commandLine(spec.command) : ''],
    ['Folder', job.tasks[0]?.folder ?? spec?.workdir ?? ''],
    ['Asks for', formatResources(job.request, job.gpuMemoryMiB) + (job.restartable ? ', restartable' : '')],
    ['Disk rate', spec?.diskRate ? formatRate(spec.diskRate) : ''],
    ['Network rate', spec?.networkRate ? formatRate(spec.networkRate) : ''],
    ['GPU model', spec?.gpuModel ?? ''],
    [
      'Booked at',
      spec?.expected?.memoryMiB ? `${formatMemory(spec.expected.memoryMiB)}, which its last run held` : '',
    ],
    ['Time limit', spec?.timeLimitSeconds ? formatDuration(spec.timeLimitSeconds) : ''],
    ['Queue', job.queue],
    ['Member', job.member],
    ['Priority', job.priority === 0 ? '' : String(job.priority)],
    ['Submitted', when(job.submittedAt)],
    ['Started', when(job.startedAt)],
    ['Ended', when(job.endedAt)],
    ...describeUse(job.use),
    ...job.tasks.map((task) => describeTask(job, task)),
  ]
  return table(rows.filter(([, value]) => value))
}

async function printLog(
  client: Client,
  id: number,
  options: { follow?: boolean; task?: number; attempt?: number },
  command: Command,
) {
  const kept: Buffer[] = []
  for await (const chunk of followLog(
    client,
    { id, task: options.task, attempt: options.attempt },
    options.follow ?? false,
  )) {
    const gap = chunk.skipped > 0 ? `\n${inWords(notice('logGap', { bytes: chunk.skipped }))}\n` : ''
    const bytes = Buffer.concat([Buffer.from(gap), Buffer.from(chunk.data, 'base64')])
    if (wantsJson(command)) kept.push(bytes)
    else if (!process.stdout.write(bytes)) await once(process.stdout, 'drain')
  }
  return { json: { id, log: Buffer.concat(kept).toString() }, text: '' }
}

export function addJobCommands(program: Command): void {
  const ofOne = (name: string) => program.command(name).argument('<id>', 'a job', wholeNumber)
  const ofMany = (name: string) => program.command(name).argument('<ids...>', 'jobs', each(wholeNumber))

  runsWithController(
    ofMany('wait').description('return when the jobs end; exit 0 if all succeeded'),
    async (client, ids: number[]) => {
      const jobs = await client.call('jobs.wait', { ids })
      for (const { id, state } of jobs.filter((job) => job.state !== 'succeeded')) {
        const { tasks } = await client.call('jobs.show', { id })
        const ending = tasks.find((task) => task.state === 'failed')?.ending
        console.error(
          `labyard: job ${id} ${state === 'failed' ? state : `was ${state}`}.${ending ? ` ${inWords(ending)}` : ''}`,
        )
        process.exitCode = EXIT.failed
      }
      return { json: jobs, text: '' }
    },
  )

  runsWithController(ofOne('show').description('describe a job'), async (client, id: number) => {
    const job = await client.call('jobs.show', { id })
    const tasks = job.tasks.map((task) => ({
      ...task,
      ending: worded(task.ending),
      warnings: task.warnings.map(worded),
    }))
    return {
      json: { ...job, waiting: worded(job.waiting), warning: worded(job.warning), tasks },
      text: describe(job),
    }
  })

  const list = program
    .command('list')
    .description('list jobs, newest first')
    .addOption(new Option('--state <states...>', 'only these').choices(JOB_STATES))
    .option('--limit <number>', 'at most this many (default: all with --json, else 50)', wholeNumber)
  runsWithController(list, async (client, options: { state?: JobState[]; limit?: number }) => {
    const most = options.limit ?? (wantsJson(list) ? Infinity : 50)
    const jobs = []
    for (let before: number | undefined; jobs.length < most; before = jobs.at(-1)?.id) {
      const limit = Math.min(1000, most - jobs.length)
      const page = await client.call('jobs.list', { states: options.state, before, limit })
      jobs.push(
        ...page.map((job) => ({ ...job, waiting: worded(job.waiting), warning: worded(job.warning) })),
      )
      if (page.length < limit) break
    }
    const rows = jobs.map((job) => [
      job.id,
      job.state,
      job.member,
      job.queue,
      job.nodes.join(),
      job.name,
      (job.waiting ?? job.warning)?.message ?? '',
    ])
    return {
      json: jobs,
      text: table([['ID', 'STATE', 'MEMBER', 'QUEUE', 'NODE', 'NAME', 'NOTE'], ...rows]),
    }
  })

  const logs = ofOne('logs')
    .description('print a job’s output as it was written')
    .option('-f, --follow', 'keep printing until the job ends')
    .option('--task <index>', 'default: the first', wholeNumber)
    .option('--attempt <number>', 'for a task that was preempted (default: the latest)', wholeNumber)
  runsWithController(logs, printLog)

  runsWithController(
    ofMany('cancel').description('end jobs and all their processes'),
    async (client, ids: number[]) => {
      await client.call('jobs.cancel', { ids })
      return { json: { ids }, text: '' }
    },
  )

  runsWithController(
    ofOne('again').description('submit a job again and print the new id'),
    async (client, id: number) => {
      const job = await client.call('jobs.runAgain', { id })
      return { json: job, text: String(job.id) }
    },
  )

  const move = ofOne('move').argument('<queue>').description('move an unfinished job to another queue')
  runsWithController(move, async (client, id: number, queue: string) => {
    await client.call('jobs.move', { id, queue })
    return { json: { id }, text: '' }
  })

  const resize = ofOne('resize')
    .description('change the CPUs or memory of a running task')
    .option('--cpus <number>', 'like 4 or 0.5', parsedBy(parseCpus))
    .option('--memory <size>', 'like 512M or 4G', parsedBy(parseMemory))
    .option('--task <index>', 'where several run', wholeNumber)
    .hook('preAction', (self) => {
      if (!['cpus', 'memory'].some((option) => option in self.opts()))
        self.error('error: give --cpus or --memory')
    })
  runsWithController(
    resize,
    async (client, id: number, options: { cpus?: number; memory?: number; task?: number }) => {
      await client.call('jobs.resize', {
        id,
        task: options.task,
        cpuMilli: options.cpus,
        memoryMiB: options.memory,
      })
      return { json: { id }, text: '' }
    },
  )

  const prioritise = ofOne('priority')
    .argument('<number>', 'higher goes first', integer)
    .description('change a job’s priority')
  runsWithController(prioritise, async (client, id: number, priority: number) => {
    await client.call('jobs.prioritise', { id, priority })
    return { json: { id }, text: '' }
  })
}
