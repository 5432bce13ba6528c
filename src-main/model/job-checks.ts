import { checkVariableName } from './command'
import { cardRequestOf } from './gpu'
import type { JobSpec } from './job'
import { Refusal } from './notices'
import { textsFor, type Parameters } from './parameters'
import { staysInside } from './parcels'
import { checkSweep, MAX_TASKS, parameterNames, type Sweep } from './sweep'

/** Linux passes at most 128 KiB in one string, and an order reaches its runner as one. */
const MAX_TEXT_KIB = 100

function checkGpus({ request, ...needs }: JobSpec): void {
  if (needs.gpuMemoryMiB !== undefined && request.gpus > 0)
    throw new Refusal('shareOfOneCard', {}, 'gpuMemoryMiB')
  if (needs.gpuModel !== undefined && !cardRequestOf(request.gpus, needs))
    throw new Refusal('modelWithoutGpus', {}, 'gpuModel')
}

/** The longest value of each parameter, which no task exceeds. */
function widestOf(sweep: Sweep | undefined): Parameters {
  if (!sweep || 'ranges' in sweep) return []
  return parameterNames(sweep).map((name, column) => {
    const values =
      'grid' in sweep ? (sweep.grid[column]?.values ?? []) : sweep.table.rows.map((row) => row[column] ?? '')
    if (values.some((value) => value.includes('\0'))) throw new Refusal('zeroByte', {}, 'sweep')
    return [name, values.reduce((longest, value) => (value.length > longest.length ? value : longest), '')]
  })
}

function checkTexts(spec: JobSpec, parameters: Parameters): void {
  const { command, setup = '', env } = spec.sweep ? textsFor(spec, MAX_TASKS, parameters) : spec
  let bytes = 0
  for (const [field, texts] of Object.entries({
    command: 'shell' in command ? [command.shell, ...(command.args ?? [])] : command.argv,
    workdir: [spec.workdir ?? ''],
    setup: [setup],
    env: Object.entries(env).flat(),
  })) {
    const text = texts.join(' ')
    if (text.includes('\0')) throw new Refusal('zeroByte', {}, field)
    bytes += new TextEncoder().encode(text).length
    if (bytes > MAX_TEXT_KIB * 1024) throw new Refusal('jobTooLarge', { kib: MAX_TEXT_KIB }, field)
  }
}

/** It also names a folder, on any system. */
function checkStageName(name: string): void {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.=+-]{0,99}$/u.test(name))
    throw new Refusal('badStageName', { name }, 'stages')
}

export function checkJobSpec(spec: JobSpec, sweep: Sweep | undefined): void {
  const { command, outputs = [] } = spec
  checkGpus(spec)
  if (!('shell' in command ? command.shell : command.argv[0])?.trim())
    throw new Refusal('emptyCommand', {}, 'command')
  if (spec.stage !== undefined) checkStageName(spec.stage)
  if (spec.upload && spec.workdir) throw new Refusal('uploadOrFolder', {}, 'workdir')
  const outside = outputs.find((pattern) => pattern !== '.' && !staysInside(pattern))
  if (outside !== undefined) throw new Refusal('outputOutside', { pattern: outside }, 'outputs')
  Object.keys(spec.env).forEach(checkVariableName)
  if (sweep) checkSweep(sweep)
  checkTexts(spec, widestOf(sweep))
}
