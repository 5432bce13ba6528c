import type { Style } from './style'

export interface Run {
  text: string
  style: Style
  /** It is part of the match that was searched for. */
  found: boolean
}

export interface Row {
  readonly key: symbol
  /** Where in the log it began, and in which style. */
  offset: number
  style: Style
  /** Replaced and never changed, so a view can tell at a glance whether to draw it again. */
  runs: readonly Run[]
  /** It was started afresh, so whatever it held before is gone. */
  redrawn: boolean
  /** How it read before a redraw wiped the match. */
  withMatch?: readonly Run[]
  /** Its line was too long for one row, and goes on in the next. */
  broken?: boolean
  /** It stands for this many bytes that were dropped from the middle of the log. */
  gap?: number
}

const LONGEST_ROW = 8192
const MOST_RUNS = 512

export const newRow = (offset: number, style: Style): Row => ({
  key: Symbol(),
  offset,
  style,
  runs: [],
  redrawn: false,
})

export const lengthOf = (runs: readonly Run[]): number => runs.reduce((sum, run) => sum + run.text.length, 0)
export const textOf = (runs: readonly Run[]): string => runs.map((run) => run.text).join('')
export const isFull = (runs: readonly Run[]): boolean =>
  runs.length >= MOST_RUNS || lengthOf(runs) >= LONGEST_ROW

/** The part between two columns, without half of a character that either would cut. */
export function sliceRuns(runs: readonly Run[], from: number, to = Infinity): Run[] {
  let column = 0
  return runs.flatMap((run) => {
    const text = run.text.slice(Math.max(0, from - column), Math.max(0, to - column)).replace(/\p{Cs}/gu, '')
    column += run.text.length
    return text ? [{ ...run, text }] : []
  })
}

export function withRun(runs: readonly Run[], run: Run): Run[] {
  const last = runs.at(-1)
  if (last?.style !== run.style || last.found !== run.found) return [...runs, run]
  return runs.with(-1, { ...last, text: last.text + run.text })
}
