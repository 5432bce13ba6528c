// What spreadsheets put among the values: totals, units, and numbers as a locale shows them.
import { Refusal } from '../../model/notices'
import { countFilled, type Row } from './table-rows'

export const COMMA_NUMBER = /^[-+]?\d+(?:,\d+)?(?:e[-+]?\d+)?$/i
/** Neither a list nor thousands is written like these. */
const SURELY_DECIMAL = /^[-+]?0,|,\d+e/i
/** Where commas separate the columns, "0,1" is as likely a list, and is left as it is. */
const SHORT_LIST = /^0,\d$/
/** 2,000 and 1,234.5, but not the list 64,128. */
const GROUPED =
  /^-?[1-9]\d{0,2}(?:(?=.*(?:,0|\.))(?:,\d{3})+(?:\.\d+)?|(?:[\u00a0\u202f'’]\d{3})+(?:[.,]\d+)?)$/
const GROUPED_BY_POINTS = /^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/
const TOTAL = /^(?:(?:grand )?totals?|sum|summe|gesamt):?$/i

const amountIn = (cell = ''): number => (cell === '' ? NaN : Number(cell.replace(',', '.')))

function isTotal(tasks: Row[], last: Row): boolean {
  if (!TOTAL.test(last.cells.find(Boolean) ?? '')) return false
  const addsUp = (cell: string, column: number) => {
    const sum = tasks.reduce((sum, row) => sum + (row === last ? 0 : amountIn(row.cells[column]) || 0), 0)
    return Math.abs(sum - amountIn(cell)) < Math.abs(sum) / 1000
  }
  return last.afterGap || last.cells.slice(0, 200).some(addsUp)
}

/** A row of units under the header, or a total or a footnote at the end, would run as a task. */
export function checkEdges(tasks: Row[]): void {
  const [first, second] = tasks
  const last = tasks.at(-1)
  if (!first || !second || !last) return
  const refuse = ({ line, cells }: Row) =>
    new Refusal('noteInTable', { line, value: cells.find(Boolean) ?? '' })

  const overNumbers = first.cells.filter((_, column) => !Number.isNaN(amountIn(second.cells[column])))
  const isBracketed = first.cells.every((cell) => /^(?:-?|[([]\D*[)\]])$/.test(cell))
  const isUnits = isBracketed || (first.cells[0] === '' && overNumbers.every((cell) => /^\D+$/.test(cell)))
  if (overNumbers.length > 0 && isUnits) throw refuse(first)
  if (isTotal(tasks, last)) throw refuse(last)
  const footer = tasks.findLast((row) => row.afterGap && row !== first)
  if (footer && countFilled(footer) === 1 && /\p{L}/u.test(footer.cells.join(''))) throw refuse(footer)
}

/** Changes columns of numbers like 0,01 to 0.01, and returns their names. `isQuoted` says that commas needed quotes. */
export function readNumbers(
  tasks: Row[],
  columns: { column: number; to: string }[],
  isQuoted: boolean,
): string[] {
  const changed: string[] = []
  let withPoints: Refusal | undefined
  for (const { column, to } of columns) {
    const valueOf = ({ cells }: Row) => cells[column] ?? ''
    const unclear = (row: Row) =>
      new Refusal('unclearNumber', { line: row.line, column: to, value: valueOf(row) })
    // A column that has text with digits in it is not one of numbers.
    if (!tasks.every((row) => /^[-+\d.,e\u00a0\u202f'’]*$|^\D*$/i.test(valueOf(row)))) continue
    const pointed = tasks.find((row) => GROUPED_BY_POINTS.test(valueOf(row)))
    if (pointed && valueOf(pointed).includes(',') && !isQuoted) throw unclear(pointed)
    withPoints ??= pointed && unclear(pointed)

    const commas = tasks.filter((row) => valueOf(row).includes(',') && /\d/.test(valueOf(row)))
    const mayBeDecimal = commas.every((row) => COMMA_NUMBER.test(valueOf(row)))
    if (
      mayBeDecimal &&
      commas.map(valueOf).some((value) => SURELY_DECIMAL.test(value) && !(isQuoted && SHORT_LIST.test(value)))
    ) {
      for (const row of commas) row.cells[column] = valueOf(row).replace(',', '.')
      changed.push(to)
      continue
    }
    const doubtful =
      (mayBeDecimal && !isQuoted && commas[0]) || tasks.find((row) => GROUPED.test(valueOf(row)))
    if (doubtful) throw unclear(doubtful)
  }
  // Beside decimal commas, 2.000 may be two thousand.
  if (changed.length > 0 && withPoints) throw withPoints
  return changed
}
