// What the tasks of one stage run, as it is typed.
import type { Work } from '../../src-main/contract/submission'
import { commandLine, parseVariables, type Command } from '../../src-main/model/command'
import { splitList } from '../../src-main/model/names'
import { Refusal } from '../../src-main/model/notices'
import {
  formatArray,
  formatParameter,
  parseArray,
  parseParameter,
  type Table,
} from '../../src-main/model/sweep'
import {
  exactDuration,
  exactMemory,
  exactRate,
  parseCpus,
  parseDuration,
  parseInteger,
  parseMemory,
  parseRate,
} from '../../src-main/model/units'
import { markRaw } from 'vue'
import { optional } from '../app/action'

export const SWEEP_KINDS = ['array', 'grid', 'table'] as const

export const emptyWork = () => ({
  ...{ command: '', cpus: '', memory: '', time: '', outputs: '', retries: '' },
  ...{ gpus: '', gpuMemory: '', gpuModel: '', diskRate: '', networkRate: '' },
  ...{ workdir: '', env: '', conda: '', venv: '', setup: '' },
  ...{ node: '', rack: '', label: '', exclude: '', preferred: false, restartable: false },
  ...{ sweep: '', array: '', grid: '', atOnce: '', table: undefined as Table | undefined },
  /** What text cannot hold: a command's own words, and variables of several lines. */
  given: { command: undefined as Command | undefined, env: {} as Record<string, string> },
})
export type WorkDraft = ReturnType<typeof emptyWork>

const linesOf = (text: string): string[] => text.split('\n').filter((line) => !/^\s*(#|$)/.test(line))
const shown = <T>(value: T | undefined, format: (value: T) => string = String): string =>
  value ? format(value) : ''

export function workDraftOf(work: Work): WorkDraft {
  const {
    command,
    sweep,
    environment,
    workdir = '',
    setup = '',
    gpuModel = '',
    node = '',
    rack = '',
    label = '',
  } = work
  const variables = Object.entries(work.env ?? {})
  const fitsALine = ([, value]: [string, string]) => !/[\r\n]/.test(value)
  return {
    ...{ ...emptyWork(), workdir, setup, gpuModel, node, rack, label },
    command: shown(command, commandLine),
    cpus: shown(work.cpuMilli, (amount) => String(amount / 1000)),
    memory: shown(work.memoryMiB, exactMemory),
    time: shown(work.timeLimitSeconds, exactDuration),
    outputs: work.outputs?.join('\n') ?? '',
    retries: shown(work.retries),
    gpus: shown(work.gpus),
    gpuMemory: shown(work.gpuMemoryMiB, exactMemory),
    diskRate: shown(work.diskRate, exactRate),
    networkRate: shown(work.networkRate, exactRate),
    env: variables
      .filter(fitsALine)
      .map((pair) => pair.join('='))
      .join('\n'),
    ...(environment && { [environment.kind]: environment.name }),
    exclude: work.exclude?.join(', ') ?? '',
    preferred: work.preferred ?? false,
    restartable: work.restartable ?? false,
    atOnce: shown(work.atOnce),
    ...(sweep && 'ranges' in sweep && { sweep: 'array', array: formatArray(sweep.ranges) }),
    ...(sweep && 'grid' in sweep && { sweep: 'grid', grid: sweep.grid.map(formatParameter).join('\n') }),
    // Watching 100,000 rows would cost more than all else in the form.
    ...(sweep && 'table' in sweep && { sweep: 'table', table: markRaw(sweep.table) }),
    given: { command, env: Object.fromEntries(variables.filter((pair) => !fitsALine(pair))) },
  }
}

export function sweepOf({ sweep, array, grid, table }: WorkDraft): Pick<Work, 'sweep' | 'atOnce'> {
  if (sweep === 'array') return parseArray(array)
  if (sweep === 'grid')
    return { sweep: { grid: (linesOf(grid).length > 0 ? linesOf(grid) : ['']).map(parseParameter) } }
  if (sweep !== 'table') return {}
  if (!table) throw new Refusal('noTableChosen', {}, 'sweep')
  return { sweep: { table } }
}

function commandOf({ command: shell, given: { command } }: WorkDraft): Command | undefined {
  if (shell.trim() === '') return undefined
  if (command && commandLine(command) === shell) return command
  return { shell, args: command && 'shell' in command ? command.args : undefined }
}

export function workOf(typed: WorkDraft): Work {
  const { sweep, atOnce } = sweepOf(typed)
  const [conda, venv] = [optional(typed.conda), optional(typed.venv)]
  if (conda && venv) throw new Refusal('twoEnvironments', {}, 'environment')
  const whole = (text: string, field: string) => optional(text, (number) => parseInteger(number, field))
  return {
    command: commandOf(typed),
    cpuMilli: optional(typed.cpus, parseCpus),
    memoryMiB: optional(typed.memory, parseMemory),
    gpus: whole(typed.gpus, 'gpus'),
    gpuMemoryMiB: optional(typed.gpuMemory, (text) => parseMemory(text, 'gpuMemoryMiB')),
    gpuModel: optional(typed.gpuModel),
    diskRate: optional(typed.diskRate, parseRate),
    networkRate: optional(typed.networkRate, (text) => parseRate(text, 'networkRate')),
    timeLimitSeconds: optional(typed.time, parseDuration),
    workdir: optional(typed.workdir),
    outputs: optional(typed.outputs, (text) => linesOf(text).map((line) => line.trim())),
    retries: whole(typed.retries, 'retries'),
    environment: conda ? { kind: 'conda', name: conda } : venv ? { kind: 'venv', name: venv } : undefined,
    setup: optional(typed.setup),
    env: { ...typed.given.env, ...parseVariables(linesOf(typed.env)) },
    sweep,
    atOnce: (sweep && whole(typed.atOnce, 'atOnce')) ?? atOnce,
    restartable: typed.restartable || undefined,
    node: optional(typed.node),
    rack: optional(typed.rack),
    preferred: typed.preferred || undefined,
    label: optional(typed.label),
    exclude: optional(typed.exclude, splitList),
  }
}
