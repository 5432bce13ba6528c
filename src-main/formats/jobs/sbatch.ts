import type { JobDescription } from '../../contract/submission'
import type { IgnoredBecause } from '../../model/job-file-notices'
import { notice, Refusal, type Notice } from '../../model/notices'
import { MAX_TASKS, parseArray } from '../../model/sweep'
import { optionsIn, type Ignored, type Option, type OptionName } from './sbatch-lines'
import { slurmCount, slurmGpus, slurmHosts, slurmMemory, slurmTime } from './sbatch-values'
import { checked, cleanText, onLine } from './text'

const MAX_LISTED = 50

/** The options in force, and the job that they have given so far. */
class Request {
  readonly job: JobDescription = {}
  private readonly latest = new Map<OptionName, Option>()

  constructor(
    options: Option[],
    readonly ignored: Ignored[],
  ) {
    for (const option of options) {
      const name = option.name === 'no-requeue' ? 'requeue' : option.name
      const earlier = this.latest.get(name)
      if (earlier) this.ignore(earlier, 'replaced')
      this.latest.set(name, option)
    }
  }

  ignore({ line, text }: Pick<Option, 'line' | 'text'>, why: IgnoredBecause): void {
    this.ignored.push({ line, text, why })
  }

  read<T>(name: OptionName, parse: (value: string, option: Option) => T): T | undefined {
    const option = this.latest.get(name)
    return option && onLine(option.line, `--${name}`, () => parse(option.value, option))
  }

  set(name: OptionName, fieldsOf: (value: string, option: Option) => JobDescription | undefined): void {
    this.read(name, (value, option) => Object.assign(this.job, checked(fieldsOf(value, option) ?? {})))
  }

  allowOneOf(...names: OptionName[]): void {
    const [first, second] = names.filter((name) => this.latest.has(name))
    if (!second) return
    this.read(second, () => {
      throw new Refusal('sbatchConflict', { other: `--${first}` })
    })
  }
}

function checkOneNode(count: number): void {
  if (count > 1) throw new Refusal('severalNodes', {})
}

function readGpus(request: Request, tasks: number): void {
  const ask = (text: string, times = 1): JobDescription => {
    const { count, model } = slurmGpus(text)
    const gpus = count * times
    const earlier = request.job.gpus ?? gpus
    if (earlier !== gpus) throw new Refusal('sbatchConflict', { other: `a request for ${earlier} GPU` })
    return { gpus, ...(model && gpus > 0 && { gpuModel: model }) }
  }
  request.set('gres', (value, { line }) => {
    const cards: string[] = []
    for (const resource of value.split(',')) {
      const [isGpu, wanted = '1'] = /^(?:gres[:/])?gpu(?::(.*))?$/i.exec(resource) ?? []
      if (isGpu) cards.push(wanted)
      else request.ignore({ line, text: `--gres=${resource}` }, 'unknown')
    }
    return cards.length > 0 ? ask(cards.join()) : undefined
  })
  request.set('gpus-per-node', (value) => ask(value))
  request.set('gpus', (value) => ask(value))
  request.set('gpus-per-task', (value) => ask(value, tasks))
}

/** Slurm's tasks are processes that share one allocation, so here they add up to one task's size. */
function readSize(request: Request): void {
  const { job } = request
  request.allowOneOf('mem', 'mem-per-cpu', 'mem-per-gpu')
  request.allowOneOf('cpus-per-task', 'cpus-per-gpu')
  request.read('nodes', (value) => checkOneNode(slurmCount(value.replace(/-\d+$/, ''))))
  const total = request.read('ntasks', slurmCount)
  const perNode = request.read('ntasks-per-node', (value) => {
    checkOneNode((total ?? 1) / slurmCount(value))
    return slurmCount(value)
  })
  let tasks = total ?? perNode ?? 1

  readGpus(request, tasks)
  const perGpu = (name: OptionName, fieldsOf: (value: string, gpus: number) => JobDescription) =>
    request.set(name, (value, option) =>
      job.gpus ? fieldsOf(value, job.gpus) : void request.ignore(option, 'noGpus'),
    )
  request.set('ntasks-per-node', () => ({ cpuMilli: tasks * 1000 }))
  request.set('ntasks', () => ({ cpuMilli: tasks * 1000 }))
  perGpu('ntasks-per-gpu', (value, gpus) => {
    tasks = total ?? slurmCount(value) * gpus
    return { cpuMilli: tasks * 1000 }
  })
  request.set('cpus-per-task', (value) => ({ cpuMilli: slurmCount(value) * tasks * 1000 }))
  perGpu('cpus-per-gpu', (value, gpus) => ({ cpuMilli: slurmCount(value) * gpus * 1000 }))

  request.set('mem', (value) => ({ memoryMiB: slurmMemory(value) }))
  request.set('mem-per-cpu', (value) => ({ memoryMiB: slurmMemory(value) * ((job.cpuMilli ?? 1000) / 1000) }))
  perGpu('mem-per-gpu', (value, gpus) => ({ memoryMiB: slurmMemory(value) * gpus }))
}

function readTheRest(request: Request): void {
  request.set('job-name', (name) => ({ name }))
  request.set('chdir', (workdir) => ({ workdir }))
  request.set('hold', () => ({ held: true }))
  request.set('requeue', (_, { name }) => ({ restartable: name === 'requeue' }))
  request.set('exclude', (value) => ({ exclude: slurmHosts(value) }))
  request.set('array', (value) => {
    const { sweep, atOnce } = parseArray(value)
    return { sweep, ...(atOnce && { atOnce: Math.min(atOnce, MAX_TASKS) }) }
  })
  request.set('time', (value) => {
    const timeLimitSeconds = slurmTime(value)
    return timeLimitSeconds ? { timeLimitSeconds } : undefined
  })
  request.set('partition', (value, option) => {
    if (value.includes(',')) request.ignore(option, 'oneQueue')
    return { queue: value.split(',')[0] }
  })
  request.set('nodelist', (value) => {
    const hosts = slurmHosts(value)
    checkOneNode(hosts.length)
    return { node: hosts[0] }
  })
}

/** The fields that a script's #SBATCH lines give. Throws a `Refusal` where following them is impossible. */
export function readScript(text: string): { job: JobDescription; notices: Notice[] } {
  const script = cleanText(text, 'script')
  if (!/sbatch/i.test(script)) return { job: {}, notices: [] }
  const { options, ignored } = optionsIn(script)
  const request = new Request(options, ignored)
  readSize(request)
  readTheRest(request)

  const lines = ignored.sort((a, b) => a.line - b.line).slice(0, MAX_LISTED)
  const listed = notice('sbatchIgnored', { lines, more: ignored.length - lines.length })
  return { job: request.job, notices: lines.length > 0 ? [listed] : [] }
}
