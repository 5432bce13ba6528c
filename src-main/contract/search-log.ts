import { LOG_CHUNK_BYTES } from '../model/job'
import { textOf } from '../model/log/row'
import { joinBytes, NEWLINE, RETURN } from '../model/log/scanner'
import { Terminal } from '../model/log/terminal'
import { LONGEST_SLICE, MOST_MATCHES } from '../model/log/search'
import type { Client } from './api'
import type { Input } from './inputs'
import type { LogMatches, LogTarget } from './logs'

const SHORTEST_SLICE = 1024 ** 2
/** Other reads of the node's logs wait behind a slice, so it should take about this long. */
const SLICE_MS = 300
/** Of an enormous line, this many bytes are shown on each side of a match. */
const CONTEXT = 4096
/** Matches that lie closer than this are fetched together. */
const NEAR = 64 * 1024

/** Searches to the log's end, or backwards to its start, and yields after each slice, with or without matches. */
export async function* searchLog(
  client: Client,
  input: Omit<Input<'jobs.searchLog'>, 'length'>,
): AsyncGenerator<LogMatches, void> {
  let { offset, attempt } = input
  for (let length = SHORTEST_SLICE; ;) {
    const began = Date.now()
    const slice = await client.call('jobs.searchLog', { ...input, attempt, offset, length })
    const fitting = Math.round(length * Math.min(4, SLICE_MS / Math.max(1, Date.now() - began)))
    yield slice
    if (slice.nextOffset === null) return
    ;[offset, attempt] = [slice.nextOffset, slice.attempt]
    length = Math.max(SHORTEST_SLICE, Math.min(LONGEST_SLICE, fitting))
  }
}

/** The unbroken bytes between `from` and `to` that hold `match`, though they may lie in two files or beside a gap. */
async function readAround(client: Client, target: LogTarget, match: number, from: number, to: number) {
  let [start, end, parts] = [from, from, [] as Uint8Array[]]
  while (end < to) {
    const length = Math.min(LOG_CHUNK_BYTES, to - end)
    const chunk = await client.call('jobs.log', { ...target, offset: end, length })
    if (chunk.bytes.length === 0 || (chunk.skipped > 0 && end > match)) break
    if (chunk.skipped > 0) [start, parts] = [chunk.offset, []]
    parts.push(chunk.bytes)
    end = chunk.nextOffset
  }
  return { start, bytes: joinBytes(parts) }
}

/** The line around `at`. A carriage return ends one too, so a match in a progress bar is shown as it was drawn. */
function lineAround(bytes: Uint8Array, at: number): { text: string; end: number } {
  const isInLine = (byte?: number) => byte !== undefined && byte !== NEWLINE && byte !== RETURN
  let [start, end] = [at, at]
  while (at - start < CONTEXT && isInLine(bytes[start - 1])) start--
  while (end - at < CONTEXT && isInLine(bytes[end])) end++
  const terminal = new Terminal(start)
  terminal.write(bytes.subarray(start, end))
  return { text: terminal.rows.map((row) => textOf(row.runs)).join(''), end }
}

/** The lines that hold `text`, as plain text and in batches. */
export async function* matchingLines(
  client: Client,
  target: LogTarget,
  text: string,
): AsyncGenerator<string[], void> {
  let shownTo = 0
  for await (const { offsets, attempt } of searchLog(client, { ...target, text, limit: MOST_MATCHES })) {
    for (let left = offsets; (left = left.filter((offset) => offset >= shownTo)).length > 0;) {
      const [first = 0] = left
      const far = left.findIndex(
        (at, index) => at - first > LOG_CHUNK_BYTES || at - (left[index - 1] ?? at) > NEAR,
      )
      const group = far < 0 ? left : left.slice(0, far)
      const [from, to] = [Math.max(0, first - CONTEXT - 1), (group.at(-1) ?? first) + CONTEXT]
      const { start, bytes } = await readAround(client, { ...target, attempt }, first, from, to)
      const lines: string[] = []
      for (const offset of group) {
        // A running job's log may have dropped it meanwhile.
        if (offset < Math.max(shownTo, start) || offset >= start + bytes.length) continue
        const line = lineAround(bytes, offset - start)
        lines.push(line.text)
        shownTo = start + line.end
      }
      left = left.slice(group.length)
      yield lines
    }
  }
}
