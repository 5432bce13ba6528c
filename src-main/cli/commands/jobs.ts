import { Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import type { JobDetail, JobSummary } from '../../contract/job-views'
import { lastLines } from '../../contract/last-lines'
import { inWords } from '../../contract/words'
import { count } from '../../contract/words/en/jobs'
import { JOB_STATES, type JobState } from '../../model/job'
import { notice } from '../../model/notices'
import { parseCpus, parseMemory } from '../../model/units'
import {
  each,
  EXIT,
  forEachJob,
  integer,
  parsedBy,
  printable,
  runsWithController,
  table,
  tell,
  wantsJson,
  wholeNumber,
  worded,
} from '../run'
import { withAllTasks } from './job-pages'
import { describeJob, tallyOf } from './job-report'

const LISTED_TASKS = 100
const LAST_LINES = 10

interface ListOptions {
  state?: JobState[]
  limit?: number
  search?: string
  member?: string
  queue?: string
  node?: string
  uncollected?: boolean
}

const inJson = <Job extends JobSummary>(job: Job) => ({
  ...job,
  waiting: worded(job.waiting),
  warning: worded(job.warning),
  ending: worded(job.ending),
})

/** Nothing if the log is out of reach, since the cause has been told already. */
async function lastLinesOf(client: Client, job: JobDetail, task: string | null): Promise<string> {
  const lines = task === null ? [] : await lastLines(client, { id: job.id, task }, LAST_LINES).catch(() => [])
  if (lines.length === 0) return ''
  return [
    `\nThe last lines${job.taskCount > 1 ? ` of task ${task}` : ''}:`,
    ...lines.map((line) => `  ${printable(line)}`),
  ].join('\n')
}

async function failureOf(client: Client, id: number): Promise<string> {
  const job = await client.call('jobs.show', { id, limit: 0 })
  const facts = [
    `job ${id} ${job.state === 'cancelled' ? 'was cancelled' : 'failed'}.`,
    tallyOf(job),
    job.ending && inWords(job.ending),
  ]
  return `labyard: ${printable(facts.filter(Boolean).join(' '))}${await lastLinesOf(client, job, job.firstFailure)}`
}

function addListCommand(program: Command): void {
  const list = program
    .command('list')
    .description('list jobs, newest first')
    .addOption(new Option('--state <states...>', 'only these').choices(JOB_STATES))
    .option('--search <text>', 'with this in their name, command, folder or variables')
    .option('--member <name>')
    .option('--queue <queue>', 'in or under it')
    .option('--node <name>', 'that have run there')
    .option('--uncollected', 'whose files are kept only because nobody has downloaded the outputs')
    .option('--limit <number>', 'at most this many (default: all with --json, else 50)', wholeNumber)
  runsWithController(list, async (client, options: ListOptions) => {
    const { state: states, search: text, member, queue, node } = options
    const filter = {
      states,
      text,
      member,
      queue,
      node,
      files: options.uncollected ? ('uncollected' as const) : undefined,
    }
    const most = options.limit ?? (wantsJson(list) ? Infinity : 50)
    const jobs = []
    for (let before: number | undefined; jobs.length < most; before = jobs.at(-1)?.id) {
      const limit = Math.min(1000, most - jobs.length)
      const page = await client.call('jobs.list', { ...filter, before, limit })
      jobs.push(...page.map(inJson))
      if (page.length < limit) break
    }
    if (wantsJson(list)) return { json: jobs, text: '' }
    const rows = jobs.map((job) => [
      ...[job.id, job.state, job.member, job.queue, job.nodes.join(), job.name],
      `${tallyOf(job)} ${(job.waiting ?? job.warning ?? job.ending)?.message ?? ''}`.trim(),
    ])
    return { json: jobs, text: table([['ID', 'STATE', 'MEMBER', 'QUEUE', 'NODE', 'NAME', 'NOTE'], ...rows]) }
  })
}

export function addJobCommands(program: Command): void {
  const ofOne = (name: string) => program.command(name).argument('<id>', 'a job', wholeNumber)
  const ofMany = (name: string) => program.command(name).argument('<ids...>', 'jobs', each(wholeNumber))
  /** Several ids share one argument here, since another follows it. */
  const ofSome = (name: string) =>
    program
      .command(name)
      .argument('<ids>', 'jobs, separated by commas', (text) => text.split(',').map(wholeNumber))
  const said = (ids: number[]) => ({ json: { id: ids[0], ids }, text: '' })

  runsWithController(
    ofMany('wait').description('return when the jobs end; exit 0 if all succeeded'),
    async (client, ids: number[]) => {
      const jobs = await client.call('jobs.wait', { ids })
      const failed = jobs.filter(({ state }) => state !== 'succeeded').map(({ id }) => id)
      for (const failure of await forEachJob(failed, (id) => failureOf(client, id))) console.error(failure)
      if (failed.length > 0) process.exitCode = EXIT.failed
      return { json: jobs, text: '' }
    },
  )

  const show = ofOne('show')
    .description('describe a job')
    .option('--task <name>', 'only this task, like 7 or map/7, or this stage')
    .option('--csv', 'print each task’s parameters and result, for a spreadsheet')
    .option('--all', `list every task, not the first ${LISTED_TASKS}`)
  runsWithController(
    show,
    async (client, id: number, { task, all, csv }: { task?: string; all?: boolean; csv?: boolean }) => {
      if (csv && !wantsJson(show))
        return { json: null, text: (await client.call('jobs.csv', { id })).slice(0, -1) }
      const limit = all || task !== undefined || wantsJson(show) ? undefined : LISTED_TASKS
      const job = await (limit || task !== undefined
        ? client.call('jobs.show', { id, task, limit })
        : withAllTasks(client, id))
      if (!wantsJson(show)) {
        const failed =
          task === undefined
            ? job.firstFailure
            : (job.tasks.find(({ state }) => state === 'failed')?.name ?? null)
        return {
          json: null,
          text:
            describeJob(job, limit ? job.taskCount - limit : 0) + (await lastLinesOf(client, job, failed)),
        }
      }
      const tasks = job.tasks.map((each) => ({
        ...each,
        ending: worded(each.ending),
        warnings: each.warnings.map(worded),
        earlier: each.earlier.map(({ node, ending }) => ({ node, ending: worded(ending) })),
      }))
      return { json: { ...inJson(job), tasks }, text: '' }
    },
  )

  addListCommand(program)

  for (const [name, description] of [
    ['cancel', 'end jobs and all their processes'],
    ['hold', 'start no more of these jobs’ tasks until they are released'],
    ['release', 'let held jobs go on'],
  ] as const) {
    runsWithController(ofMany(name).description(description), async (client, ids: number[]) => {
      const [, unknown] = await Promise.all([
        client.call(`jobs.${name}`, { ids }),
        name === 'cancel' ? client.call('jobs.list', { states: ['unknown'] }) : [],
      ])
      tell(unknown.filter(({ id }) => ids.includes(id)).map(({ id }) => notice('cancelWaits', { id })))
      return { json: { ids }, text: '' }
    })
  }

  runsWithController(
    ofMany('rerun').description('run only the failed and cancelled tasks again, in the same job'),
    async (client, ids: number[]) => {
      const reruns = await forEachJob(ids, async (id) => ({
        id,
        ...(await client.call('jobs.rerun', { id })),
      }))
      return {
        json: reruns,
        text: reruns.map(({ id, tasks }) => `Job ${id}: ${count(tasks, 'task')} to run again`).join('\n'),
      }
    },
  )

  runsWithController(
    ofOne('again').description('submit a job again and print the new id'),
    async (client, id: number) => {
      const job = await client.call('jobs.runAgain', { id })
      return { json: job, text: String(job.id) }
    },
  )

  const move = ofSome('move').argument('<queue>').description('move unfinished jobs to another queue')
  runsWithController(move, async (client, ids: number[], queue: string) =>
    said(await forEachJob(ids, (id) => client.call('jobs.move', { id, queue }).then(() => id))),
  )

  const prioritise = ofSome('priority')
    .argument('<number>', 'higher goes first', integer)
    .description('change jobs’ priority')
  runsWithController(prioritise, async (client, ids: number[], priority: number) =>
    said(await forEachJob(ids, (id) => client.call('jobs.prioritise', { id, priority }).then(() => id))),
  )

  const resize = ofOne('resize')
    .description('change the CPUs or memory of a running task')
    .option('--cpus <number>', 'like 4 or 0.5', parsedBy(parseCpus))
    .option('--memory <size>', 'like 512M or 4G', parsedBy(parseMemory))
    .option('--task <name>', 'where several run')
    .hook('preAction', (self) => {
      if (!['cpus', 'memory'].some((option) => option in self.opts()))
        self.error('error: give --cpus or --memory')
    })
  runsWithController(
    resize,
    async (client, id: number, { cpus, memory, task }: { cpus?: number; memory?: number; task?: string }) => {
      await client.call('jobs.resize', { id, task, cpuMilli: cpus, memoryMiB: memory })
      return { json: { id }, text: '' }
    },
  )
}
