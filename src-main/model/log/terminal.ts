import { known } from '../known'
import { isFull, lengthOf, newRow, sliceRuns, textOf, withRun, type Row, type Run } from './row'
import { NEWLINE, restOfCharacter, RETURN, Scanner } from './scanner'
import { PLAIN, restyle } from './style'

const BACKSPACE = 8
/** No escape moves the cursor further than a large screen would let it. */
const SCREEN = { rows: 200, columns: 500 }

export interface ByteRange {
  from: number
  to: number
}

/**
 * The bytes of a log from `start` to `end`, as a terminal would leave them. It can begin anywhere and grow or
 * shrink at both ends, which a terminal emulator cannot, and each row knows its place in the log.
 */
export class Terminal {
  rows: Row[]
  end: number
  private cursor = 0
  private column = 0
  private returned = false
  private style = PLAIN
  /** Rows that the cursor has reached above the one in which `start` lies. */
  private above = 0
  private mayBeInCharacter: boolean
  private readonly scanner = new Scanner({
    text: (text, offset) => this.print(text, offset),
    control: (byte, offset) => this.obeyControl(byte, offset),
    command: (letter, parameters, offset) => this.obeyCommand(letter, parameters, offset),
  })

  constructor(
    public start = 0,
    private readonly match: ByteRange = { from: 0, to: 0 },
  ) {
    this.end = start
    this.rows = [newRow(start, PLAIN)]
    this.mayBeInCharacter = start > 0
  }

  write(bytes: Uint8Array): void {
    const base = this.end
    let at = this.mayBeInCharacter ? restOfCharacter(bytes) : 0
    this.mayBeInCharacter &&= at === bytes.length
    for (const border of [this.match.from - base, this.match.to - base, bytes.length]) {
      if (border <= at || border > bytes.length) continue
      this.scanner.scan(bytes.subarray(at, border), base + at)
      at = border
    }
    this.end += bytes.length
  }

  /** Notes that the log holds nothing from `end` up to `offset`. */
  skipTo(offset: number): void {
    if (offset <= this.end) return
    this.rows = [...this.shownRows(), { ...newRow(this.end, PLAIN), gap: offset - this.end }]
    this.resumeIn(newRow(offset, PLAIN))
  }

  /** Takes in the rows of the stretch that ends at `start`. What was drawn over them here wins. */
  prepend(earlier: Terminal): void {
    const seam = earlier.cursor - this.above
    const rows = earlier.rows.slice(0, Math.max(0, seam))
    for (const [index, before] of earlier.rows.entries()) {
      if (index < seam) continue
      const row = (this.rows[index - seam] ??= { ...before, runs: [] })
      if (!row.redrawn && isFull([...before.runs, ...row.runs])) {
        rows.push({ ...before, broken: true })
        continue
      }
      if (!row.redrawn && index - seam === this.cursor) this.column += lengthOf(before.runs)
      if (!row.redrawn) row.runs = row.runs.reduce(withRun, before.runs)
      Object.assign(row, {
        offset: before.offset,
        style: before.style,
        redrawn: row.redrawn || before.redrawn,
      })
    }
    this.rows = [...rows, ...this.rows]
    this.cursor += rows.length
    this.above = earlier.above + Math.max(0, -seam)
    this.start = earlier.start
  }

  dropFirst(count: number): void {
    const dropped = Math.min(count, this.cursor)
    if (dropped <= 0) return
    this.rows.splice(0, dropped)
    this.cursor -= dropped
    this.above = 0
    this.start = known(this.rows[0]).offset
  }

  /** Writing then goes on from where the first of them began. */
  dropLast(count: number): void {
    const [first] = count > 0 ? this.rows.splice(-count) : []
    if (first) this.resumeIn(newRow(first.offset, first.style))
  }

  /** All but the blank rows at the end, from the cursor on. */
  shownRows(): Row[] {
    const isShown = (row: Row, index: number) =>
      index < this.cursor || row.withMatch || textOf(row.runs).trim()
    return this.rows.slice(0, this.rows.findLastIndex(isShown) + 1)
  }

  private resumeIn(row: Row): void {
    this.cursor = this.rows.push(row) - 1
    this.column = 0
    this.returned = false
    this.style = row.style
    this.end = row.offset
    this.mayBeInCharacter = true
    this.scanner.reset()
  }

  private get row(): Row {
    return known(this.rows[this.cursor])
  }

  private print(text: string, offset: number): void {
    // Leaving no tail of the longer text before it also makes the width of Chinese characters irrelevant.
    if (this.returned) this.clear(this.row)
    this.returned = false
    if (isFull(this.row.runs) && this.column >= lengthOf(this.row.runs)) {
      this.row.broken = true
      this.rows.splice(++this.cursor, 0, newRow(offset, this.style))
      this.column = 0
    }
    const { row, column } = this
    const run = { text, style: this.style, found: offset >= this.match.from && offset < this.match.to }
    const room = column - lengthOf(row.runs)
    if (room > 0) row.runs = withRun(row.runs, { text: ' '.repeat(room), style: PLAIN, found: false })
    this.column += text.length
    if (room >= 0) row.runs = withRun(row.runs, run)
    else
      this.replace(row, [
        ...withRun(sliceRuns(row.runs, 0, column), run),
        ...sliceRuns(row.runs, this.column),
      ])
  }

  private replace(row: Row, runs: Run[]): void {
    if (row.runs.some((run) => run.found)) row.withMatch ??= row.runs
    row.runs = runs
  }

  private clear(row: Row): void {
    this.replace(row, [])
    row.redrawn = true
  }

  private toColumn(column: number): void {
    this.column = Math.max(0, Math.min(column, Math.max(SCREEN.columns, lengthOf(this.row.runs))))
    this.returned = false
  }

  private toLineStart(): void {
    this.column = 0
    this.returned = true
  }

  private down(offset: number): void {
    this.rows[++this.cursor] ??= newRow(offset, this.style)
  }

  private up(count: number): void {
    // A bar may be redrawn on a line that began before `start`.
    while (count > this.cursor && this.start > 0 && this.above < SCREEN.rows) {
      this.rows.unshift(newRow(this.start, PLAIN))
      this.cursor++
      this.above++
    }
    for (let left = count; left > 0 && this.cursor > 0 && !this.rows[this.cursor - 1]?.gap; left--)
      this.cursor--
  }

  private obeyControl(byte: number, offset: number): void {
    if (byte === RETURN) this.toLineStart()
    if (byte === BACKSPACE && this.column > 0) {
      const isPair = (textOf(this.row.runs).codePointAt(this.column - 2) ?? 0) > 0xffff
      this.toColumn(this.column - (isPair ? 2 : 1))
    }
    if (byte === NEWLINE) {
      this.down(offset)
      this.toLineStart()
    }
  }

  private obeyCommand(letter: string, parameters: string, offset: number): void {
    const number = Number.parseInt(parameters) || 0
    const count = Math.max(1, number)
    if (letter === 'm') this.style = restyle(this.style, parameters)
    if (letter === 'A' || letter === 'F') this.up(Math.min(count, SCREEN.rows))
    if (letter === 'B' || letter === 'E') {
      // As at the foot of a screen, it goes no further than the last row, unless that may lie before `start`.
      const room = this.start > 0 && this.rows.length < SCREEN.rows ? SCREEN.rows : 0
      for (let left = count; left > 0 && this.cursor < Math.max(room, this.rows.length - 1); left--)
        this.down(offset)
    }
    if (letter === 'E' || letter === 'F' || (letter === 'G' && count === 1)) this.toLineStart()
    else if (letter === 'G') this.toColumn(count - 1)
    if (letter === 'C') this.toColumn(this.column + count)
    if (letter === 'D') this.toColumn(this.column - count)
    if (letter === 'K') this.eraseInRow(number)
    // Erasing the whole screen is ignored: it would hide output that somebody may need.
    if (letter === 'J' && number === 0) {
      this.eraseInRow(0)
      for (const row of this.rows.slice(this.cursor + 1, this.cursor + SCREEN.rows)) this.clear(row)
    }
  }

  /** 0 is from the cursor on, 1 up to the cursor, and 2 all of it. */
  private eraseInRow(part: number): void {
    const { row, column } = this
    const blank = { text: ' '.repeat(column + 1), style: PLAIN, found: false }
    if (part === 2 || (part === 0 && this.returned)) this.clear(row)
    else if (part === 0) this.replace(row, sliceRuns(row.runs, 0, column))
    else if (part === 1) this.replace(row, [blank, ...sliceRuns(row.runs, column + 1)])
  }
}
