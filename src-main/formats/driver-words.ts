// Reads the words that a driver gave to labyard-driver.
import { hash } from 'node:crypto'
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import type { Work } from '../contract/submission'
import { parseVariables } from '../model/command'
import { messageOf, Refusal } from '../model/notices'
import { parseArray } from '../model/sweep'
import { parseCpus, parseDuration, parseInteger, parseMemory, parseNumber } from '../model/units'

export type DriverCommand =
  | { verb: 'request'; name: string; work: Work; isOnOneRack: boolean; digest: string }
  | { verb: 'tasks' | 'wait' | 'nodes'; names: string[]; json: boolean; any: boolean }
  | { verb: 'log' | 'fetch' | 'release' | 'exclude' | 'include'; names: string[] }
  | { verb: 'progress'; percent: number; message: string }
  | { verb: 'help' }

const [word, words, flag] = [
  { type: 'string' },
  { type: 'string', multiple: true },
  { type: 'boolean' },
] as const
const REQUEST_OPTIONS = {
  ...{ shell: word, count: word, array: word, 'at-once': word, retries: word, env: words, output: words },
  ...{ cpus: word, memory: word, gpus: word, 'gpu-memory': word, 'gpu-model': word, time: word },
  ...{ node: word, rack: word, prefer: flag, label: word, 'same-rack': flag },
}

const misuse = (detail: string) => new Refusal('driverUsage', { detail })

function parsed<const Options extends ParseArgsOptionsConfig>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    throw misuse(messageOf(error).replace(/\.\s.*|\.$/s, ''))
  }
}

function readRequest(args: string[]): DriverCommand {
  const { values, positionals } = parsed(args, REQUEST_OPTIONS)
  const [name, ...argv] = positionals
  const { shell, count, array = count && `1-${parseInteger(count)}`, node, rack, label } = values
  if (name === undefined || argv.length > 0 === (shell !== undefined))
    throw misuse("A request takes a name, and either a program after -- or --shell 'LINE'")
  const read = <T>(text: string | undefined, parse: (text: string) => T) =>
    text === undefined ? undefined : parse(text)
  const { sweep, atOnce } = read(array, parseArray) ?? {}
  const work: Work = {
    ...{ command: shell === undefined ? { argv } : { shell }, sweep, node, rack, label },
    atOnce: read(values['at-once'], parseInteger) ?? atOnce,
    retries: read(values.retries, parseInteger),
    env: parseVariables(values.env ?? []),
    outputs: values.output,
    cpuMilli: read(values.cpus, parseCpus),
    memoryMiB: read(values.memory, parseMemory),
    gpus: read(values.gpus, parseInteger),
    gpuMemoryMiB: read(values['gpu-memory'], parseMemory),
    gpuModel: values['gpu-model'],
    timeLimitSeconds: read(values.time, parseDuration),
    preferred: values.prefer,
  }
  const isOnOneRack = values['same-rack'] === true
  return {
    verb: 'request',
    name,
    work,
    isOnOneRack,
    digest: hash('sha256', JSON.stringify([work, isOnOneRack])).slice(0, 16),
  }
}

export function readDriverWords([verb = 'help', ...args]: string[]): DriverCommand {
  switch (verb) {
    case 'request':
      return readRequest(args)
    case 'tasks':
    case 'wait':
    case 'nodes': {
      const { values, positionals } = parsed(args, { json: flag, any: flag })
      return { verb, names: positionals, json: values.json === true, any: values.any === true }
    }
    case 'log':
    case 'fetch':
    case 'release':
    case 'exclude':
    case 'include':
      if (args.length === 0) throw misuse(`${verb} needs a name`)
      return { verb, names: args }
    case 'progress': {
      const percent = parseNumber(args[0]?.replace(/%$/, '') ?? '')
      if (percent < 0 || percent > 100) throw new Refusal('outOfRange', { least: '0', most: '100' })
      return { verb, percent, message: args.slice(1).join(' ').slice(0, 200) }
    }
    case 'help':
    case '--help':
      return { verb: 'help' }
    default:
      throw misuse(`There is no command "${verb}"`)
  }
}
