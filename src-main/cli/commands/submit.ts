import type { Command } from 'commander'
import { parseVariables } from '../../model/job'
import { parseCpus, parseDuration, parseMemory, parseRate } from '../../model/units'
import { each, integer, listOf, parsedBy, runsWithController, wholeNumber } from '../run'

interface SubmitOptions {
  shell?: string
  name?: string
  workdir?: string
  env?: Record<string, string>[]
  cpus?: number
  memory?: number
  gpus?: number
  gpuMemory?: number
  gpuModel?: string
  diskRate?: number
  networkRate?: number
  time?: number
  queue?: string
  as?: string
  priority?: number
  restartable?: boolean
  node?: string
  rack?: string
  prefer?: boolean
  label?: string
  exclude?: string[]
}

export function addSubmitCommand(program: Command): void {
  const command = program
    .command('submit')
    .description('queue a job and print its id')
    .usage("[options] -- PROGRAM ARG…  or  [options] --shell 'LINE'")
    .argument('[words...]', 'the program and its arguments, which are passed on unchanged')
    .passThroughOptions()
    .option('--shell <line>', 'run a shell line instead')
    .option('--name <name>', 'what to call it (default: its command)')
    .option('--workdir <folder>', 'a folder on the node (default: a new, empty one)')
    .option(
      '--env <NAME=value>',
      'set a variable; may be repeated',
      each(parsedBy((text) => parseVariables([text]))),
    )
    .option('--cpus <number>', 'default: 1', parsedBy(parseCpus))
    .option('--memory <size>', 'like 512M or 4G (default: 1G)', parsedBy(parseMemory))
    .option('--gpus <number>', 'whole cards, on one node', wholeNumber)
    .option('--gpu-memory <size>', 'or a part of one card, which others may share', parsedBy(parseMemory))
    .option('--gpu-model <words>', 'like A100 or 4090')
    .option('--disk-rate <rate>', 'what it reads and writes, like 200M for MiB a second', parsedBy(parseRate))
    .option('--network-rate <rate>', 'what it sends or receives', parsedBy(parseRate))
    .option('--time <limit>', 'like 90m or 1:30:00 (default: none)', parsedBy(parseDuration))
    .option('--queue <queue>', 'its path, or its last part if that is unique')
    .option('--as <member>', 'count it as this member’s')
    .option('--priority <number>', 'higher goes first (default: 0)', integer)
    .option(
      '--restartable',
      'it may be preempted and started again, which lets it use borrowed and reserved room',
    )
    .option('--node <name>', 'run only on this node')
    .option('--rack <name>', 'run only in this rack')
    .option('--prefer', 'only try that node or rack first')
    .option('--label <label>', 'run on nodes with this label')
    .option('--exclude <nodes>', 'never on these, separated by commas; may be repeated', listOf)
    .hook('preAction', (self) => {
      if (self.args.length > 0 === (self.opts<SubmitOptions>().shell !== undefined)) {
        self.error("error: give either a program after -- or --shell 'LINE'")
      }
    })

  runsWithController(command, async (client, argv: string[], options: SubmitOptions) => {
    const {
      shell,
      name,
      workdir,
      env = [],
      queue,
      priority,
      restartable,
      node,
      rack,
      label,
      exclude,
    } = options
    const job = await client.call('jobs.submit', {
      ...{
        name,
        workdir,
        queue,
        priority,
        restartable,
        node,
        rack,
        preferred: options.prefer,
        label,
        exclude,
      },
      command: shell === undefined ? { argv } : { shell },
      env: Object.fromEntries(env.flatMap(Object.entries)),
      cpuMilli: options.cpus,
      memoryMiB: options.memory,
      gpus: options.gpus,
      gpuMemoryMiB: options.gpuMemory,
      gpuModel: options.gpuModel,
      diskRate: options.diskRate,
      networkRate: options.networkRate,
      timeLimitSeconds: options.time,
      member: options.as,
    })
    return { json: job, text: String(job.id) }
  })
}
