// Cuts a CSV file into rows of cells, with whichever separator it uses.
import { Refusal } from '../../model/notices'
import { checkTaskCount, MAX_TASKS } from '../../model/sweep'

export interface Row {
  line: number
  cells: string[]
  afterGap: boolean
}

/** In order of preference: where two fit, the commas are more likely part of the values. */
const SEPARATORS = ['\t', ';', ',', '|']
/** No line holds it, so each is one cell. */
export const NO_SEPARATOR = '\0'
const SAMPLE_CHARACTERS = 64 * 1024
const SAMPLE_LINES = 200
/** Room for titles and repeated headers. */
const MAX_ROWS = 2 * MAX_TASKS

export const countFilled = ({ cells }: Row): number => cells.filter(Boolean).length

const linesIn = (text: string): number => text.split('\n').length

/** The cells of a row with quotes, which may span lines, and where it ends. A quote inside a bare value is text. */
function quotedRow(text: string, start: number, separator: string, line: number) {
  const cells: string[] = []
  let end = start - 1
  const toBoundary = (from: number, stop = '\n') => {
    end = from
    while (end < text.length && text[end] !== separator && text[end] !== '\n' && text[end] !== stop) end++
    return text.slice(from, end).trim()
  }
  do {
    const from = end + 1
    const bare = toBoundary(from, '"')
    if (text[end] !== '"') cells.push(bare)
    else if (bare !== '') cells.push(toBoundary(from))
    else {
      const open = end
      let close = text.indexOf('"', open + 1)
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2)
      if (close < 0 || toBoundary(close + 1) !== '') throw new Refusal('brokenQuotes', { line })
      const cell = text.slice(open + 1, close)
      if (cell.includes('\n')) line += linesIn(cell) - 1
      cells.push(cell.includes('"') ? cell.replaceAll('""', '"') : cell)
    }
  } while (text[end] === separator)
  return { cells, end, line }
}

/** The rows that hold anything. Not by csv-parse, which takes seconds when 100,000 rows differ in width from the first. */
export function rowsOf(text: string, separator: string): Row[] {
  const rows: Row[] = []
  let afterGap = false
  for (let start = 0, line = 1; start < text.length; line++) {
    let end = text.indexOf('\n', start)
    if (end < 0) end = text.length
    const whole = text.slice(start, end)
    const row: Row = { line, cells: [], afterGap }
    if (whole.includes('"')) ({ cells: row.cells, end, line } = quotedRow(text, start, separator, line))
    else if (whole !== '')
      row.cells = /\s/.test(whole)
        ? whole.split(separator).map((cell) => cell.trim())
        : whole.split(separator)
    afterGap = !row.cells.some(Boolean)
    if (!afterGap && rows.push(row) > MAX_ROWS) checkTaskCount(linesIn(text.trim()) - 1)
    start = end + 1
  }
  return rows
}

/** The separator that gives the most lines the same number of cells. */
function likelySeparator(text: string): string {
  const lines = text
    .slice(0, SAMPLE_CHARACTERS)
    .replace(/(?<=^|[\t;,| ])"(?:[^"]|"")*"/gm, 'quoted')
    .split('\n')
    .filter((line) => line.trim())
    .slice(0, SAMPLE_LINES)
  let best = { separator: NO_SEPARATOR, agreeing: 0 }
  for (const separator of SEPARATORS) {
    const widths = lines.map((line) => line.split(separator).length)
    const split = widths.filter((width) => width > 1)
    // A stray separator in a few values does not make a table of one column wider.
    if (widths[0] === 1 && split.length < Math.max(2, lines.length / 4)) continue
    const agreeing = Math.max(0, ...split.map((width) => split.filter((other) => other === width).length))
    if (agreeing > best.agreeing) best = { separator, agreeing }
  }
  return best.separator
}

/** Excel's `sep=;` line is left empty, so that the others keep their numbers. */
export function separated(text: string): { text: string; separator: string } {
  const [stated, separator] = /^"?sep=([^\n"])"?[\t;, ]*(?=\n|$)/i.exec(text) ?? []
  if (stated && separator) return { text: text.slice(stated.length), separator }
  return { text, separator: likelySeparator(text) }
}
