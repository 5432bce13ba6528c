// A job file's keys. This one definition checks a file and gives the published schema.
import { z } from 'zod'
import { MAX_STAGES } from '../../model/job'

// An editor sees `2` as a number and `true` as a boolean. Labyard reads every value as the text that was typed.
const one = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const list = z.array(one)
const oneOrList = z.union([one, list])
const mapOf = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value)

const workKeys = {
  command: oneOrList.describe('A shell text, or a list of a program and its arguments.'),
  script: one.describe('The name of a script file to run, in place of command.'),
  args: list.describe('A list of arguments for the script or command, like [a, b].'),
  workdir: one.describe('A folder on the node to run in.'),
  env: z.union([mapOf(one), list]).describe('Variables, like {MODE: fast} or [MODE=fast].'),
  conda: one.describe("A conda environment's name or folder on the nodes."),
  venv: one.describe("A Python virtual environment's folder on the nodes."),
  setup: oneOrList.describe('Shell lines to run before the command, as a text or a list.'),
  outputs: oneOrList.describe('A pattern for the files to keep, like results/*.csv, or a list of them.'),
  array: oneOrList.describe('Indexes with a task for each, like 1-100, 0-90:10 or 1,5,7-9.'),
  grid: mapOf(oneOrList).describe('A task for each combination, like {lr: [0.1, 0.01], seed: 1..5}.'),
  csv: one.describe('The name of a CSV file with a row for each task.'),
  table: z
    .union([z.string(), z.array(list), z.array(mapOf(one))])
    .describe('A row for each task: CSV text, [{lr: 0.1}, {lr: 0.2}], or lists with the names first.'),
  'at-once': one.describe('The most tasks that run at one time.'),
  retries: one.describe('How many more times to run a task that fails.'),
  cpus: one.describe('CPUs for each task, like 4 or 0.5.'),
  memory: one.describe('Memory for each task, like 512M or 4G.'),
  gpus: one.describe('The number of whole cards for each task.'),
  'gpu-memory': one.describe('A part of one card, like 8G, in place of gpus.'),
  'gpu-model': one.describe("Words from the card's name, like A100."),
  'disk-rate': one.describe('What a task reads and writes, like 200M for MiB a second.'),
  'network-rate': one.describe('What a task sends or receives, like 50M or 1 Gbit/s.'),
  time: one.describe('The time limit for each task, like 90m or 1:30:00.'),
  restartable: one.describe('true if a task may be preempted and started again.'),
  node: one.describe('The only node to run on.'),
  rack: one.describe('The only rack to run in.'),
  prefer: one.describe('true to try that node or rack first, and then others.'),
  label: one.describe('The label of the nodes to run on.'),
  exclude: oneOrList.describe('A list of nodes never to run on.'),
}

export const stageKeys = z
  .strictObject(workKeys)
  .partial()
  .extend({ name: one.describe("The stage's name.") })

export const jobKeys = z
  .strictObject({
    name: one.describe('What to call the job.'),
    ...workKeys,
    upload: one.describe('A folder on this computer to send with the job.'),
    queue: one.describe("A queue's path, or its last part if that is unique."),
    as: one.describe('The member to count the job for.'),
    priority: one.describe('A whole number. Higher goes first.'),
    after: oneOrList.describe('The ids of jobs that must succeed first, like [12, 13].'),
    'after-any': oneOrList.describe('The ids of jobs that must end first, in any way.'),
    start: one.describe('The earliest start, like 22:00, tomorrow 9:00, 2027-03-01 08:30 or +2h.'),
    hold: one.describe('true to keep the job waiting until it is released.'),
    driver: one.describe('true if the command asks for more tasks while it runs.'),
    stages: z
      .array(stageKeys)
      .min(1)
      .max(MAX_STAGES)
      .describe(
        `A list of 1 to ${MAX_STAGES} named stages, run in turn. Each takes what it omits from the job.`,
      ),
  })
  .partial()
  .meta({ title: 'Labyard job file', description: 'A job for "labyard submit --file".' })

export type JobKeys = z.output<typeof jobKeys>
export type JobKey = keyof JobKeys

export const jobFileSchema = (): Record<string, unknown> =>
  z.toJSONSchema(jobKeys, { io: 'input', target: 'draft-7' })

/** What Slurm and other tools call these keys. They are suggested, not accepted. */
const OTHER_NAMES = new Map<string, JobKey>([
  ['shell', 'command'],
  ['run', 'command'],
  ['cmd', 'command'],
  ['mem', 'memory'],
  ['ram', 'memory'],
  ['cores', 'cpus'],
  ['partition', 'queue'],
  ['jobname', 'name'],
  ['timelimit', 'time'],
  ['timeout', 'time'],
  ['walltime', 'time'],
  ['environment', 'env'],
  ['arguments', 'args'],
  ['folder', 'upload'],
  ['member', 'as'],
  ['sweep', 'grid'],
  ['matrix', 'grid'],
])

const squeezed = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '')
const KEYS = new Map(jobKeys.keyof().options.map((key) => [squeezed(key), key]))

export const keyFor = (written: string): JobKey | undefined => KEYS.get(squeezed(written))

function editsBetween(a: string, b: string): number {
  let costs = Array.from({ length: b.length + 1 }, (_, at) => at)
  for (const [row, letter] of [...a].entries()) {
    const next = [row + 1]
    for (let at = 0; at < b.length; at++) {
      const [corner = 0, above = 0] = costs.slice(at, at + 2)
      next.push(Math.min(corner + Number(letter !== b[at]), above + 1, (next[at] ?? 0) + 1))
    }
    costs = next
  }
  return costs[b.length] ?? 0
}

export function nearestKey(written: string): JobKey | undefined {
  const typed = squeezed(written).slice(0, 40)
  const [nearest] = [...KEYS, ...OTHER_NAMES]
    .map(([spelling, key]) => ({ key, edits: editsBetween(typed, spelling) }))
    .sort((a, b) => a.edits - b.edits)
  return nearest && nearest.edits <= Math.max(2, typed.length / 2) ? nearest.key : undefined
}
