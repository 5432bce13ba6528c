// The options that describe a job, for `submit`, `edit` and `template save`.
import { InvalidArgumentError, Option, type Command } from 'commander'
import type { JobDescription } from '../../contract/submission'
import { parseVariables } from '../../model/command'
import { parseMoment } from '../../model/moment'
import { splitList } from '../../model/names'
import { parseArray, parseParameter, type Parameter } from '../../model/sweep'
import { parseCpus, parseDuration, parseMemory, parseRate } from '../../model/units'
import { filesOf } from '../place'
import { each, integer, listOf, parsedBy, wholeNumber } from '../run'

/** The field that each plain option stands for. */
export const FIELDS = {
  ...{ name: 'name', workdir: 'workdir', upload: 'folder', output: 'outputs', queue: 'queue', as: 'member' },
  ...{ cpus: 'cpuMilli', memory: 'memoryMiB', gpus: 'gpus', gpuMemory: 'gpuMemoryMiB', gpuModel: 'gpuModel' },
  ...{ diskRate: 'diskRate', networkRate: 'networkRate', time: 'timeLimitSeconds', priority: 'priority' },
  ...{
    restartable: 'restartable',
    node: 'node',
    rack: 'rack',
    prefer: 'preferred',
    label: 'label',
    exclude: 'exclude',
  },
  ...{ atOnce: 'atOnce', retries: 'retries', start: 'startAt', hold: 'held', driver: 'driver' },
} as const satisfies Record<string, keyof JobDescription>

const OTHER_FIELDS = {
  ...{
    env: 'env',
    setup: 'setup',
    conda: 'environment',
    venv: 'environment',
    after: 'after',
    afterAny: 'after',
  },
  ...{ array: 'sweep', grid: 'sweep', csv: 'sweep' },
}

/** The fields behind options that are given like `time,gpu-model`. */
export function fieldsNamed(text: string, earlier: string[] = []): string[] {
  const fields = new Map(Object.entries({ ...FIELDS, ...OTHER_FIELDS }))
  const named = splitList(text).map((option) => {
    const field = fields.get(new Option(`--${option.replace(/^--/, '')}`).attributeName())
    if (!field) throw new InvalidArgumentError(`There is no option ${option} to take away.`)
    return field
  })
  return [...earlier, ...named]
}

export interface JobOptions extends Partial<Record<keyof typeof FIELDS, unknown>> {
  shell?: string
  script?: string
  file?: string
  template?: string
  env?: Record<string, string>[]
  conda?: string
  venv?: string
  setup?: string[]
  array?: ReturnType<typeof parseArray>
  grid?: Parameter[]
  csv?: string
  after?: number[]
  afterAny?: number[]
}

const ids = (text: string, earlier: number[] = []) => [...earlier, ...splitList(text).map(wholeNumber)]
const rival = (flags: string, description: string, ...others: string[]) =>
  new Option(flags, description).conflicts(others)

export const withJobOptions = (command: Command): Command =>
  command
    .argument('[words...]', 'the program and its arguments, which are passed on unchanged')
    .optionsGroup('What to run:')
    .addOption(rival('--shell <line>', 'a shell line instead', 'script'))
    .option(
      '--script <file>',
      'a script on this computer, or - for standard input, with its #SBATCH lines; words are its arguments',
    )
    .addOption(rival('--file <job.yaml>', 'a job file or -, which the other options add to', 'template'))
    .option('--template <name>', 'a saved job, likewise')
    .option('--name <name>', 'what to call it (default: its command)')
    .optionsGroup('Files and environment:')
    .addOption(
      rival('--upload <folder>', 'run in a copy of this folder as it is now', 'workdir').argParser((path) =>
        filesOf(command).locate(path),
      ),
    )
    .option('--workdir <folder>', 'or in a folder on the nodes (default: a new, empty one)')
    .option(
      '--output <pattern>',
      'files to download, like "out/*.csv"; may be repeated (default: all new ones)',
      each(String),
    )
    .addOption(rival('--conda <environment>', 'a name or a folder on the nodes', 'venv'))
    .option('--venv <folder>', 'a venv on the nodes')
    .option('--setup <line>', 'a shell line to run first; may be repeated', each(String))
    .option(
      '--env <NAME=value>',
      'set a variable; may be repeated',
      each(parsedBy((text) => parseVariables([text]))),
    )
    .optionsGroup('Many tasks:')
    .addOption(
      rival(
        '--array <ranges>',
        'a task for each LABYARD_INDEX, like 1-100 or 0-90:10',
        'grid',
        'csv',
      ).argParser(parsedBy(parseArray)),
    )
    .addOption(
      rival(
        '--grid <name=values>',
        'a task for each combination, like lr=0.1,0.01; may be repeated',
        'csv',
      ).argParser(each(parsedBy(parseParameter))),
    )
    .option('--csv <file>', 'a task for each row; a command gets a value as {name} or $name')
    .option('--at-once <number>', 'run no more than this many at a time', wholeNumber)
    .option('--driver', 'it asks for tasks while it runs, with labyard-driver')
    .optionsGroup('What each task needs:')
    .option('--cpus <number>', 'default: 1', parsedBy(parseCpus))
    .option('--memory <size>', 'like 512M or 4G (default: 1G)', parsedBy(parseMemory))
    .option('--gpus <number>', 'whole cards, on one node', wholeNumber)
    .option('--gpu-memory <size>', 'or a part of one card, which others may share', parsedBy(parseMemory))
    .option('--gpu-model <words>', 'like A100 or 4090')
    .option('--disk-rate <rate>', 'what it reads and writes, like 200M for MiB a second', parsedBy(parseRate))
    .option('--network-rate <rate>', 'what it sends or receives', parsedBy(parseRate))
    .option('--time <limit>', 'like 90m or 1:30:00 (default: none)', parsedBy(parseDuration))
    .optionsGroup('When:')
    .option('--after <ids>', 'once these jobs have succeeded; may be repeated', ids)
    .option('--after-any <ids>', 'once they have ended in any way', ids)
    .option(
      '--start <time>',
      'not before then, like 22:00, "tomorrow 9:00" or +2h',
      parsedBy((text) => parseMoment(text, Date.now())),
    )
    .option('--hold', 'not until it is released')
    .option(
      '--retries <number>',
      'how often a failed task is tried again, on another node (default: 0)',
      wholeNumber,
    )
    .option('--priority <number>', 'higher goes first (default: 0)', integer)
    .option(
      '--restartable',
      'it may be preempted and started again, which lets it use borrowed and reserved room',
    )
    .optionsGroup('Where:')
    .option('--queue <queue>', 'its path, or its last part if that is unique')
    .option(
      '--as <member>',
      'apply this member’s access and limits, and count it as theirs; it still runs under your account',
    )
    .option('--node <name>', 'run only on this node')
    .option('--rack <name>', 'run only in this rack')
    .option('--prefer', 'only try that node or rack first')
    .option('--label <label>', 'run on nodes with this label')
    .option('--exclude <nodes>', 'never on these, separated by commas; may be repeated', listOf)
    .optionsGroup('Options:')

/** Call before connecting, so that wrong usage is told as such. */
export function checkWhatToRun(command: Command, words: string[], isNeeded: boolean): void {
  const { shell, script, file, template } = command.opts<JobOptions>()
  const isMissing =
    isNeeded && words.length === 0 && [shell, script, file, template].every((each) => each === undefined)
  if (isMissing || (words.length > 0 && shell !== undefined))
    command.error(
      "error: give either a program after --, --shell 'LINE', --script FILE, --file JOB.yaml or --template NAME",
    )
}
