import { Refusal } from './notices'

export const MAX_TASKS = 100_000

export interface Range {
  first: number
  last: number
  step: number
}

export interface Parameter {
  name: string
  values: string[]
}

export interface Table {
  columns: string[]
  rows: string[][]
}

/** What tells a job's tasks apart. A grid has a task for each combination, and its last parameter changes fastest. */
export type Sweep = { ranges: Range[] } | { grid: Parameter[] } | { table: Table }

/** A table's rows are stored apart from their job, so that a list of jobs never reads them. */
export type StoredSweep = Exclude<Sweep, { table: Table }> | { columns: string[]; rowCount: number }

const lengthOf = ({ first, last, step }: Range): number => Math.floor((last - first) / step) + 1

export function sizeOf(sweep: Sweep | StoredSweep | undefined): number {
  if (!sweep) return 1
  if ('ranges' in sweep) return sweep.ranges.reduce((sum, range) => sum + lengthOf(range), 0)
  if ('grid' in sweep) return sweep.grid.reduce((product, { values }) => product * values.length, 1)
  return 'table' in sweep ? sweep.table.rows.length : sweep.rowCount
}

export function checkTaskCount(count: number, field = 'sweep'): void {
  if (count > MAX_TASKS) throw new Refusal('tooManyTasksInJob', { count, most: MAX_TASKS }, field)
}

/** The index of the sweep's task number `offset`, which counts from 0. Rows and combinations count from 1. */
export function indexAt(sweep: StoredSweep | undefined, offset: number): number {
  if (!sweep) return 0
  if (!('ranges' in sweep)) return offset + 1
  for (const range of sweep.ranges) {
    if (offset < lengthOf(range)) return range.first + offset * range.step
    offset -= lengthOf(range)
  }
  return NaN
}

export function offsetOf(sweep: StoredSweep | undefined, index: number): number | undefined {
  const first = sweep ? 1 : 0
  let before = 0
  for (const range of sweep && 'ranges' in sweep
    ? sweep.ranges
    : [{ first, last: first + sizeOf(sweep) - 1, step: 1 }]) {
    const steps = (index - range.first) / range.step
    if (index >= range.first && index <= range.last && Number.isInteger(steps)) return before + steps
    before += lengthOf(range)
  }
  return undefined
}

export function combinationAt(grid: Parameter[], offset: number): string[] {
  const chosen = grid.toReversed().map(({ values }) => {
    const value = values[offset % values.length] ?? ''
    offset = Math.floor(offset / values.length)
    return value
  })
  return chosen.reverse()
}

export function parameterNames(sweep: Sweep | StoredSweep | undefined): string[] {
  if (!sweep || 'ranges' in sweep) return []
  if ('grid' in sweep) return sweep.grid.map(({ name }) => name)
  return 'table' in sweep ? sweep.table.columns : sweep.columns
}

/** From `1-100`, `0-90:10` or `1,5,7-9`. Slurm's `%4` at the end caps how many run at once. */
export function parseArray(text: string): { sweep: { ranges: Range[] }; atOnce?: number } {
  const [, list = '', cap] =
    /^(.*?)(?:%(\d{1,9}))?$/s.exec(text.replace(/\s*([-,:%]|\.\.)\s*/g, '$1').trim()) ?? []
  const ranges = list.split(',').map((part) => {
    const [, first, last = first, step = 1] =
      /^(\d{1,15})(?:(?:[-–]|\.\.)(\d{1,15})(?::(\d{1,15}))?)?$/.exec(part) ?? []
    const range = { first: Number(first), last: Number(last), step: Number(step) }
    if (!(range.first <= range.last) || range.step === 0 || Number(cap) === 0)
      throw new Refusal('badArray', { text }, 'sweep')
    return range
  })
  return { sweep: { ranges }, ...(cap !== undefined && { atOnce: Number(cap) }) }
}

export const formatArray = (ranges: Range[]): string =>
  ranges
    .map(({ first, last, step }) =>
      first === last ? first : `${first}-${last}${step > 1 ? `:${step}` : ''}`,
    )
    .join()

/** From `lr=0.1,0.01`, `seed=1..5` or `layers="64,64","128"`. */
export function parseParameter(text: string): Parameter {
  const [, name, list = ''] = /^\s*([^=]+?)\s*=(.*)$/s.exec(text) ?? []
  const cells = [...`${list},`.matchAll(/\s*(?:"((?:[^"]|"")*)"\s*|([^,]*)),/gy)]
  if (name === undefined || cells.some(([, , bare]) => bare?.trim() === ''))
    throw new Refusal('badParameter', { text }, 'sweep')
  const values = cells.flatMap(([, quoted = '', bare]) => {
    if (bare === undefined) return quoted.replaceAll('""', '"')
    const [, first, last] = (/^(-?\d+)\.\.(-?\d+)$/.exec(bare.trim()) ?? []).map(Number)
    if (first === undefined || last === undefined) return bare.trim()
    if (last < first) throw new Refusal('badParameter', { text }, 'sweep')
    checkTaskCount(last - first + 1)
    // As in bash, 08..10 keeps its zero.
    const width = /^0\d+/.exec(bare.trim())?.[0].length ?? 0
    return Array.from({ length: last - first + 1 }, (_, offset) =>
      String(first + offset).padStart(width, '0'),
    )
  })
  return { name, values }
}

export function formatParameter({ name, values }: Parameter): string {
  const cell = (value: string) =>
    /^$|^\s|\s$|[,"]|\.\./.test(value) ? `"${value.replaceAll('"', '""')}"` : value
  return `${name}=${values.map(cell).join()}`
}

export function checkSweep(sweep: Sweep): void {
  checkTaskCount(sizeOf(sweep))
  const names = parameterNames(sweep)
  for (const [column, name] of names.entries()) {
    if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) throw new Refusal('badParameterName', { name }, 'sweep')
    if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < column)
      throw new Refusal('repeatedParameter', { name }, 'sweep')
  }
  if ('table' in sweep) {
    const row = sweep.table.rows.findIndex((cells) => cells.length !== names.length)
    if (row >= 0) throw new Refusal('unevenRow', { row: row + 1, columns: names.length }, 'sweep')
  }
  const seen = new Set<number>()
  for (const { first, last, step } of 'ranges' in sweep && sweep.ranges.length > 1 ? sweep.ranges : []) {
    for (let index = first; index <= last; index += step) {
      if (seen.has(index)) throw new Refusal('repeatedIndex', { index }, 'sweep')
      seen.add(index)
    }
  }
}
