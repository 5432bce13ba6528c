import type { JobDescription } from '../../contract/submission'
import { notice, Refusal, type Notice } from '../../model/notices'
import { fieldsOf, inlineTable, SIMPLE_KEYS } from './job-fields'
import { jobKeys, keyFor, nearestKey, stageKeys, type JobKey, type JobKeys } from './job-keys'
import { isMapping, plain, readYaml, type Tree } from './job-yaml'
import { readScript } from './sbatch'
import { readTable } from './table'
import { checked, cleanText, onLine } from './text'

export { jobFileSchema } from './job-keys'
export { writeJobFile } from './job-writing'

interface Context {
  now: number
  /** Texts by their paths, as the job file writes them. */
  files: Record<string, string>
}

/** The keys of the job, or of one stage. */
interface Section {
  keys: Omit<JobKeys, 'stages'>
  lines: Map<JobKey, number>
  stages: Section[]
}

const RIVALS: JobKey[][] = [
  ['command', 'script'],
  ['conda', 'venv'],
  ['array', 'grid', 'csv', 'table'],
]

const refusal = (line: number, key: string, why: Notice) => new Refusal('onLine', { line, key, why })
const wrongShape = (line: number, key: JobKey) =>
  refusal(line, key, notice('wrongShape', { description: jobKeys.shape[key].unwrap().description ?? '' }))

function sectionOf(tree: Tree, isStage: boolean): Section {
  if (!isMapping(tree)) throw new Refusal('notAJobFile', {})
  const section: Section = { keys: {}, lines: new Map(), stages: [] }
  for (const { key: written, line, value, isBlank } of tree.entries) {
    if (written === '$schema') continue
    const key = keyFor(written)
    if (!key) throw refusal(line, written, notice('unknownJobKey', { nearest: nearestKey(written) }))
    if (isStage && !(key in stageKeys.shape)) throw refusal(line, key, notice('keyNotForStage', {}))
    if (isBlank) continue
    const first = section.lines.get(key)
    if (first) throw refusal(line, written, notice('repeatedJobKey', { first }))
    const other = RIVALS.find((keys) => keys.includes(key))?.find((rival) => section.lines.has(rival))
    if (other) throw refusal(line, key, notice('conflictingJobKeys', { other }))
    section.lines.set(key, line)

    if (key === 'stages') {
      if (!Array.isArray(value) || !value.every(isMapping)) throw wrongShape(line, key)
      section.stages = value.map((stage) => sectionOf(stage, true))
    }
    const parsed = jobKeys.shape[key].safeParse(
      key === 'stages' ? section.stages.map(({ keys }) => keys) : plain(value),
    )
    if (!parsed.success) throw wrongShape(line, key)
    Object.assign(section.keys, { [key]: parsed.data })
  }
  if (isStage && !section.keys.name) throw refusal(tree.line, 'stages', notice('namelessStage', {}))
  return section
}

/** Reads a text that the job file names or holds, and says which in whatever comes of it. */
function readPart<T extends { notices: Notice[] }>(file: string, notices: Notice[], read: () => T): T {
  try {
    const part = read()
    notices.push(...part.notices.map((why) => notice('inNamedFile', { file, why })))
    return part
  } catch (error) {
    throw error instanceof Refusal ? new Refusal('inNamedFile', { file, why: error.problem }) : error
  }
}

/** What the section's keys give, and apart from that what its script's #SBATCH lines give. */
function readSection({ keys, lines }: Section, { now, files }: Context, notices: Notice[]) {
  const own: JobDescription = {}
  const at = <T>(key: JobKey, read: () => T) => onLine(lines.get(key) ?? 1, key, read)
  const set = (key: JobKey, read: () => JobDescription) => {
    const fields = at(key, () => checked(read()))
    Object.assign(own, fields, own.after && fields.after && { after: [...own.after, ...fields.after] })
  }
  for (const key of SIMPLE_KEYS) {
    const value = keys[key]
    if (value !== undefined) set(key, () => fieldsOf(key, value, now))
  }

  const { command, script, args, csv, table } = keys
  if (csv !== undefined)
    own.sweep = { table: readPart(csv, notices, () => readTable(files[csv] ?? '')).table }
  else if (typeof table === 'string')
    set('table', () => ({ sweep: { table: readPart('table', notices, () => readTable(table)).table } }))
  else if (table) set('table', () => ({ sweep: { table: inlineTable(table) } }))

  let scripted: JobDescription = {}
  if (script !== undefined) {
    const text = files[script] ?? ''
    scripted = readPart(script, notices, () => readScript(text)).job
    own.command = { shell: cleanText(text, 'script'), ...(args && { args }) }
  } else if (typeof command === 'string') {
    scripted = at('command', () => readPart('command', notices, () => readScript(command))).job
    own.command = { shell: command, ...(args && { args }) }
  } else if (command) own.command = { argv: [...command, ...(args ?? [])] }
  else if (args) throw refusal(lines.get('args') ?? 1, 'args', notice('argsWithoutCommand', {}))
  return { own, scripted }
}

/** The script's fields that the file's keys neither give nor contradict. */
function leftBy(keys: JobDescription, scripted: JobDescription): JobDescription {
  const taken = new Set(Object.keys(keys))
  if (keys.gpuMemoryMiB !== undefined) taken.add('gpus')
  else if (keys.gpus === 0) taken.add('gpuModel')
  return Object.fromEntries(Object.entries(scripted).filter(([field]) => !taken.has(field)))
}

/** Reads a YAML job file, or throws a `Refusal`. It answers with `needs` until `files` has all that it names. */
export function readJobFile(
  text: string,
  context: Context,
): { job: JobDescription; notices: Notice[] } | { needs: string[] } {
  const top = sectionOf(readYaml(cleanText(text, 'jobFile')), false)
  const named = [top, ...top.stages].flatMap(({ keys }) => [keys.script ?? [], keys.csv ?? []].flat())
  const needs = [...new Set(named)].filter((file) => !Object.hasOwn(context.files, file))
  if (needs.length > 0) return { needs }

  const notices: Notice[] = []
  const { own, scripted } = readSection(top, context, notices)
  const stages = top.stages.map((section) => {
    const stage = readSection(section, context, notices)
    const name = stage.own.name ?? ''
    const { name: jobName, queue, held, ...work } = stage.scripted
    const forJob = Object.entries({ '--job-name': jobName, '--partition': queue, '--hold': held })
    const options = forJob.filter(([, value]) => value).map(([option]) => option)
    if (options.length > 0) notices.push(notice('sbatchNotForStage', { stage: name, options }))
    return { ...leftBy({ ...own, ...stage.own }, work), ...stage.own, name }
  })
  return { job: { ...leftBy(own, scripted), ...own, ...(stages.length > 0 && { stages }) }, notices }
}
