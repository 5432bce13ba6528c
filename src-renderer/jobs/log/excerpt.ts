import type { Client } from '../../../src-main/contract/api'
import {
  extendBack,
  FIRST_PAGE_BYTES,
  LOG_END,
  pageBefore,
  pageLengths,
} from '../../../src-main/contract/log-pages'
import type { LogTarget } from '../../../src-main/contract/logs'
import type { LogChunk } from '../../../src-main/contract/views'
import { lengthOf, type Row } from '../../../src-main/model/log/row'
import { Terminal, type ByteRange } from '../../../src-main/model/log/terminal'

/** Roughly what a row costs to show, in characters. One measure bounds rows, text and colours alike. */
const weightOf = ({ runs }: Row): number => 100 + lengthOf(runs) + 20 * runs.length
const weigh = (rows: Row[]): number => rows.reduce((sum, row) => sum + weightOf(row), 0)
const STEP = 40_000
const MOST = 6 * STEP
/** A step that has found this much is worth showing. */
const ENOUGH = STEP / 4
/** A follower that is further behind starts again from the end. */
const LONGEST_CATCH_UP = 256 * 1024
const WRITE_BYTES = 256

/** How many rows at the front fit in `weight`. */
function fitting(rows: Row[], weight: number): number {
  let left = weight
  const count = rows.findIndex((row) => (left -= weightOf(row)) < 0)
  return count < 0 ? rows.length : count
}

/** The bounded part of a log that the window holds. Moves must not overlap. */
export class Excerpt {
  terminal = new Terminal()
  size = 0
  complete = false

  constructor(
    private readonly client: Client,
    private readonly target: LogTarget,
  ) {}

  get hasEarlier(): boolean {
    return this.terminal.start > 0
  }

  get hasLater(): boolean {
    return this.terminal.end < this.size
  }

  /** Progress bars may leave few rows in a page. */
  get isThin(): boolean {
    return this.hasEarlier && weigh(this.terminal.rows) < ENOUGH
  }

  async toStart(): Promise<void> {
    this.terminal = new Terminal()
    await this.later()
  }

  toEnd(): Promise<void> {
    return this.openBefore(LOG_END)
  }

  async toMatch(match: ByteRange): Promise<void> {
    await this.openBefore(match.to, match)
    if (this.isThin) await this.earlier()
    await this.later()
  }

  async earlier(): Promise<void> {
    const { terminal } = this
    const held = weigh(terminal.rows)
    await extendBack(this.client, this.target, terminal, () => weigh(terminal.rows) >= held + ENOUGH)
    this.keepLast(held + STEP)
    terminal.dropLast(terminal.rows.length - fitting(terminal.rows, MOST))
  }

  async later(): Promise<void> {
    const { terminal } = this
    const first = terminal.rows.length - 1
    const gained = () => weigh(terminal.rows.slice(first))
    for (const length of pageLengths()) {
      const bytes = await this.readOn(length)
      for (let at = 0; at < bytes.length && gained() < STEP; at += WRITE_BYTES)
        terminal.write(bytes.subarray(at, at + WRITE_BYTES))
      if (!this.hasLater || gained() >= ENOUGH) break
    }
    this.keepLast(MOST)
  }

  async catchUp(): Promise<void> {
    const bytes = await this.readOn(LONGEST_CATCH_UP)
    if (this.terminal.end + bytes.length < this.size && bytes.length === LONGEST_CATCH_UP) return this.toEnd()
    this.terminal.write(bytes)
    this.keepLast(MOST)
  }

  private async openBefore(end: number, match?: ByteRange): Promise<void> {
    const { terminal, chunk } = await pageBefore(this.client, this.target, end, FIRST_PAGE_BYTES, match)
    this.terminal = terminal
    this.note(chunk)
    this.keepLast(STEP)
  }

  private async readOn(length: number): Promise<Uint8Array> {
    const chunk = await this.client.call('jobs.log', { ...this.target, offset: this.terminal.end, length })
    this.note(chunk)
    this.terminal.skipTo(chunk.offset)
    return chunk.bytes
  }

  private note({ size, complete }: LogChunk): void {
    Object.assign(this, { size, complete })
  }

  private keepLast(weight: number): void {
    const { rows } = this.terminal
    this.terminal.dropFirst(rows.length - fitting(rows.toReversed(), weight))
  }
}
