// Turns each key's value into fields of a job, with the command line's own parsers.
import type { JobDescription } from '../../contract/submission'
import { parseVariables } from '../../model/command'
import { parseMoment } from '../../model/moment'
import { splitList } from '../../model/names'
import { Refusal } from '../../model/notices'
import { checkTaskCount, parseArray, parseParameter, type Parameter, type Table } from '../../model/sweep'
import { parseCpus, parseDuration, parseInteger, parseMemory, parseRate } from '../../model/units'
import type { JobKeys } from './job-keys'

type Values = Required<JobKeys>
/** The others need other keys or files. */
export type SimpleKey = Exclude<keyof Values, 'command' | 'script' | 'args' | 'csv' | 'table' | 'stages'>

const listed = (value: string | string[]): string[] => [value].flat()

function parseSwitch(text: string): boolean {
  if (/^(?:true|yes|on|1)$/i.test(text)) return true
  if (/^(?:false|no|off|0)$/i.test(text)) return false
  throw new Refusal('badSwitch', { text })
}

function parameterOf([name, given]: [string, string | string[]]): Parameter {
  const expanded = (text: string) => parseParameter(`${name}=${text}`).values
  if (typeof given === 'string') return { name, values: expanded(given) }
  if (given.length === 0) throw new Refusal('badParameter', { text: `${name}: []` })
  const values: string[] = []
  for (const item of given) {
    for (const value of /^-?\d+\.\.-?\d+$/.test(item) ? expanded(item) : [item]) values.push(value)
    checkTaskCount(values.length)
  }
  return { name, values }
}

function variablesOf(env: Values['env']): Record<string, string> {
  if (Array.isArray(env)) return parseVariables(env)
  parseVariables(Object.keys(env).map((name) => `${name}=`))
  return env
}

const dependencies = (ids: string | string[], on: 'success' | 'end'): JobDescription => ({
  after: listed(ids)
    .flatMap(splitList)
    .map((id) => ({ id: parseInteger(id), on })),
})

const readers: { [Key in SimpleKey]: (value: Values[Key], now: number) => JobDescription } = {
  name: (name) => ({ name }),
  workdir: (workdir) => ({ workdir }),
  env: (env) => ({ env: variablesOf(env) }),
  conda: (name) => ({ environment: { kind: 'conda', name } }),
  venv: (name) => ({ environment: { kind: 'venv', name } }),
  setup: (lines) => ({ setup: listed(lines).join('\n') }),
  outputs: (patterns) => ({ outputs: listed(patterns) }),
  array: (ranges) => parseArray(listed(ranges).join()),
  grid: (grid) => ({ sweep: { grid: Object.entries(grid).map(parameterOf) } }),
  'at-once': (text) => ({ atOnce: parseInteger(text) }),
  retries: (text) => ({ retries: parseInteger(text) }),
  cpus: (text) => ({ cpuMilli: parseCpus(text) }),
  memory: (text) => ({ memoryMiB: parseMemory(text) }),
  gpus: (text) => ({ gpus: parseInteger(text) }),
  'gpu-memory': (text) => ({ gpuMemoryMiB: parseMemory(text) }),
  'gpu-model': (gpuModel) => ({ gpuModel }),
  'disk-rate': (text) => ({ diskRate: parseRate(text) }),
  'network-rate': (text) => ({ networkRate: parseRate(text) }),
  time: (text) => ({ timeLimitSeconds: parseDuration(text) }),
  restartable: (text) => ({ restartable: parseSwitch(text) }),
  node: (node) => ({ node }),
  rack: (rack) => ({ rack }),
  prefer: (text) => ({ preferred: parseSwitch(text) }),
  label: (label) => ({ label }),
  exclude: (nodes) => ({ exclude: Array.isArray(nodes) ? nodes : splitList(nodes) }),
  upload: (folder) => ({ folder }),
  queue: (queue) => ({ queue }),
  as: (member) => ({ member }),
  priority: (text) => ({ priority: parseInteger(text) }),
  after: (ids) => dependencies(ids, 'success'),
  'after-any': (ids) => dependencies(ids, 'end'),
  start: (text, now) => ({ startAt: parseMoment(text, now) }),
  hold: (text) => ({ held: parseSwitch(text) }),
  driver: (text) => ({ driver: parseSwitch(text) }),
}

export const SIMPLE_KEYS = Object.keys(readers) as SimpleKey[]

export const fieldsOf = <Key extends SimpleKey>(key: Key, value: Values[Key], now: number): JobDescription =>
  readers[key](value, now)

export function inlineTable(given: (string[] | Record<string, string>)[]): Table {
  const [first = []] = given
  const columns = Array.isArray(first) ? first : Object.keys(first)
  const rows = given.slice(Array.isArray(first) ? 1 : 0).map((row, at) => {
    if (Array.isArray(row)) return row
    if (Object.keys(row).length !== columns.length || !columns.every((name) => Object.hasOwn(row, name)))
      throw new Refusal('unevenRow', { row: at + 1, columns: columns.length })
    return columns.map((name) => row[name] ?? '')
  })
  if (rows.length === 0) throw new Refusal('emptyTable', {})
  return { columns, rows }
}
