// Finds the row that names a table's columns.
import { Refusal } from '../../model/notices'
import { countFilled, type Row } from './table-rows'

const MAX_TITLE_ROWS = 30
const NUMBER = /^[-+]?[.,]?\d[\d.,:/-]*(?:e[-+]?\d+)?%?$/i
const PATH = /^(?:[.~]*\/|[a-z]:\\|[a-z]+:\/\/)/i

const extensionOf = (cell: string) => /\.[a-z]\w{0,7}$/i.exec(cell)?.[0]
const patternOf = (cell: string) => cell.replace(/\d+/g, '0')

/** A cell of `rows[at]` that would be odd as a name: a number, a path, or a sibling of the value under it. */
export function valueIn(rows: Row[], at: number): string | undefined {
  const cells = rows[at]?.cells ?? []
  const next = rows.slice(at + 1, at + 3).find((row) => row.cells.join() !== cells.join())
  return cells.find((cell, column) => {
    const below = next?.cells[column] ?? ''
    if (NUMBER.test(cell) || PATH.test(cell)) return true
    if (extensionOf(cell)) return extensionOf(cell) === extensionOf(below)
    return /\d/.test(cell) && patternOf(cell) === patternOf(below)
  })
}

/** The header's position. What is above it is narrower: a lone cell, a # comment, or a block set apart. */
export function headerAt(rows: Row[]): number {
  const top = rows.slice(0, MAX_TITLE_ROWS)
  const widest = Math.max(...top.map(countFilled))
  if (widest === 1) return 0
  const full = top.findIndex((row) => countFilled(row) === widest)
  const gap = top.findLastIndex((row, at) => at <= full && row.afterGap && valueIn(rows, at) === undefined)
  const isTitle = (row: Row, at: number) =>
    at < full && (at < gap || countFilled(row) === 1 || /^#./.test(row.cells[0] ?? ''))
  return top.findIndex((row, at) => !isTitle(row, at))
}

/** Refuses where a wrong choice of header would lose a task or invent one. */
export function checkHeader(rows: Row[], at: number): void {
  const [header, first] = rows.slice(at, at + 2)
  if (!header) throw new Refusal('emptyTable', {})
  const value = valueIn(rows, at)
  if (value !== undefined) throw new Refusal('noHeader', { line: header.line, value })
  if (!first) throw new Refusal('emptyTable', {})

  // Notes as wide as the table look like its first rows, until a row of words follows a gap and tops some values.
  const rival = rows.slice(at + 1, at + MAX_TITLE_ROWS).find((row, offset) => {
    const isWords = row.afterGap && countFilled(row) >= countFilled(header) && !valueIn(rows, at + 1 + offset)
    return isWords && row.cells.join() !== header.cells.join() && valueIn(rows, at + 2 + offset)
  })
  if (rival) throw new Refusal('unclearHeader', { line: header.line, other: rival.line })

  const above = rows[at - 1]
  if (above && countFilled(above) === 1 && !header.afterGap) {
    // The title could be the name of a single column, whose values have a separator or a note beside them.
    const sample = rows.slice(at + 1, at + MAX_TITLE_ROWS)
    const isWide = sample.some((row) => countFilled(row) > 1)
    const hasValues = sample.some((_, offset) => valueIn(sample, offset) !== undefined)
    if (!isWide || (above.cells.length === 1 && !hasValues && !above.cells[0]?.startsWith('#')))
      throw new Refusal('unclearHeader', { line: above.line, other: header.line })
  }
  if (
    countFilled(header) === 1 &&
    /\S\s+\S/.test(header.cells.join('')) &&
    valueIn(rows, at + 1) === undefined
  ) {
    // In one column, a title is as wide as the header.
    if (rows.slice(at + 1, at + 4).some((row, offset) => row.afterGap || valueIn(rows, at + 1 + offset)))
      throw new Refusal('unclearHeader', { line: header.line, other: first.line })
  }
}

/** "Learning rate (%)" becomes Learning_rate. */
export function nameFor(heading: string, column: number): string {
  const words = heading.normalize('NFKC').split(/[^\p{L}\p{N}_]+/u)
  const name = words.filter(Boolean).join('_')
  return name === '' ? `column${column}` : name.replace(/^(?=\p{N})/u, '_')
}
