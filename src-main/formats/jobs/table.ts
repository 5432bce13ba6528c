import { notice, Refusal, type Notice } from '../../model/notices'
import { checkSweep, checkTaskCount, type Table } from '../../model/sweep'
import { checkHeader, headerAt, nameFor, valueIn } from './table-header'
import { countFilled, NO_SEPARATOR, rowsOf, separated, type Row } from './table-rows'
import { checkEdges, COMMA_NUMBER, readNumbers } from './table-values'
import { cleanText, onLine } from './text'

const MAX_COLUMNS = 200

function layoutOf(file: string): { rows: Row[]; at: number; separator: string } {
  const { text, separator } = separated(cleanText(file, 'table'))
  const rows = rowsOf(text, separator)
  if (rows.length === 0) throw new Refusal('emptyTable', {})
  const at = headerAt(rows)
  // Where the separator is a semicolon, a spreadsheet leaves the commas in a lone column unquoted.
  const isOneColumn =
    at > 0 &&
    rows[0]?.cells.length === 1 &&
    valueIn(rows, at) !== undefined &&
    rows.slice(1).every(({ cells }) => COMMA_NUMBER.test(cells.join(separator)))
  return isOneColumn
    ? { rows: rowsOf(text, NO_SEPARATOR), at: 0, separator: NO_SEPARATOR }
    : { rows, at, separator }
}

/** The positions of the columns that have a name, or hold the row labels that pandas and R leave unnamed. */
function columnsOf(header: Row, tasks: Row[]): number[] {
  const kept = header.cells.flatMap((heading, column) => (heading ? [column] : []))
  if (kept[0] === 1 && tasks.every(({ cells }) => cells[0])) kept.unshift(0)
  if (kept.length > MAX_COLUMNS) throw new Refusal('tooManyColumns', { most: MAX_COLUMNS })

  const isKept = new Set(kept)
  const last = kept.at(-1) ?? 0
  for (const { line, cells } of tasks) {
    const stray = cells.findIndex((cell, column) => cell !== '' && !isKept.has(column))
    if (stray >= 0) throw new Refusal('unnamedColumn', { line, column: stray + 1, value: cells[stray] ?? '' })
    if (cells.length <= last) {
      const values = kept.filter((column) => column < cells.length).length
      throw new Refusal('unevenLine', { line, values, columns: kept.length })
    }
  }
  return kept
}

/** Reads a sweep from CSV text as spreadsheets save it, or throws a `Refusal`. */
export function readTable(text: string): { table: Table; notices: Notice[] } {
  const { rows, at, separator } = layoutOf(text)
  checkHeader(rows, at)
  const header = rows[at] as Row
  // Files that were joined end to end repeat their header. In one column, that could be a value.
  const isWide = countFilled(header) > 1
  const isHeader = ({ cells }: Row) => isWide && cells.every((cell, column) => cell === header.cells[column])
  const body = rows.slice(at + 1)
  const tasks = body.filter((row) => !isHeader(row))
  if (tasks.length === 0) throw new Refusal('emptyTable', {})
  checkTaskCount(tasks.length)
  if (isWide) checkEdges(tasks)

  const kept = columnsOf(header, tasks).map((column) => {
    const from = header.cells[column] ?? ''
    return { column, from, to: nameFor(from, column + 1) }
  })
  const columns = kept.map(({ to }) => to)
  onLine(header.line, columns.join(), () => checkSweep({ table: { columns, rows: [] } }))
  const isQuoted = separator === ',' || (separator === NO_SEPARATOR && text.includes('"'))
  const decimal = readNumbers(tasks, kept, isQuoted)

  const lines = [...rows.slice(0, at), ...body.filter(isHeader)].map(({ line }) => line)
  const renames = kept.filter(({ from, to }) => from !== to).map(({ from, to }) => ({ from, to }))
  const notices: Notice[] = []
  if (lines.length > 0) notices.push(notice('linesSkipped', { lines }))
  if (renames.length > 0) notices.push(notice('columnsRenamed', { renames }))
  if (decimal.length > 0) notices.push(notice('decimalCommasRead', { columns: decimal }))
  const cellsOf = ({ cells }: Row) =>
    cells.length === kept.length ? cells : kept.map(({ column }) => cells[column] ?? '')
  return { table: { columns, rows: tasks.map(cellsOf) }, notices }
}
