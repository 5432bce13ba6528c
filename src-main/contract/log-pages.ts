import { LOG_CHUNK_BYTES } from '../model/job'
import { joinBytes, NEWLINE, restOfCharacter, RETURN } from '../model/log/scanner'
import { Terminal, type ByteRange } from '../model/log/terminal'
import type { Client } from './api'
import type { LogTarget } from './logs'
import type { LogChunk } from './views'

export const LOG_END = Number.MAX_SAFE_INTEGER
export const FIRST_PAGE_BYTES = 32 * 1024
/** Progress bars can fill any number of bytes with one row, so a look for more rows gives up after this many. */
const MOST_BYTES = 16 * 1024 ** 2
const LONGEST_CUT_LINE = 4096

/** The lengths to ask for in turn: little at first, since that is usually enough. */
export function* pageLengths(): Generator<number, void> {
  for (
    let length = FIRST_PAGE_BYTES, sum = 0;
    sum < MOST_BYTES;
    length = Math.min(LOG_CHUNK_BYTES, length * 4)
  ) {
    yield length
    sum += length
  }
}

/** Bytes to leave to the page before, so that this one starts inside no escape and no character. */
function cutAtFront(bytes: Uint8Array): number {
  const at = bytes.subarray(0, LONGEST_CUT_LINE).findIndex((byte) => byte === NEWLINE || byte === RETURN)
  return at < 0 ? restOfCharacter(bytes) : at + (bytes[at] === NEWLINE ? 1 : 0)
}

/** About `length` bytes that end at `end`, drawn. `chunk` is the last of them, for what it says about the log. */
export async function pageBefore(
  client: Client,
  target: LogTarget,
  end: number,
  length: number,
  match?: ByteRange,
): Promise<{ terminal: Terminal; chunk: LogChunk }> {
  const chunk = await client.call('jobs.log', { ...target, offset: end, length, backwards: true })
  let [bytes, start, followsGap] = [chunk.bytes, chunk.offset, false]
  // A chunk is short where one file of a long log starts.
  while (bytes.length < length && start > 0 && !followsGap) {
    const rest = { attempt: chunk.attempt, offset: start, length: length - bytes.length, backwards: true }
    const earlier = await client.call('jobs.log', { ...target, ...rest })
    followsGap = earlier.skipped > 0 || earlier.bytes.length === 0
    if (!followsGap) [bytes, start] = [joinBytes([earlier.bytes, bytes]), earlier.offset]
  }
  const cut = start === 0 || followsGap ? 0 : cutAtFront(bytes)
  const terminal = new Terminal(start + cut, match)
  terminal.write(bytes.subarray(cut))
  terminal.skipTo(chunk.nextOffset + chunk.skipped)
  return { terminal, chunk }
}

/** Adds earlier pages to `terminal` until `isEnough`. */
export async function extendBack(
  client: Client,
  target: LogTarget,
  terminal: Terminal,
  isEnough: () => boolean,
): Promise<void> {
  for (const length of pageLengths()) {
    if (terminal.start === 0 || isEnough()) return
    terminal.prepend((await pageBefore(client, target, terminal.start, length)).terminal)
  }
}

/** Where the last `count` lines start. As for `tail`, only a newline ends a line. */
export async function startOfLastLines(client: Client, target: LogTarget, count: number): Promise<number> {
  let [offset, length, left, { attempt }] = [LOG_END, FIRST_PAGE_BYTES, count, target]
  let end: number | undefined
  while (offset > 0) {
    const chunk = await client.call('jobs.log', { ...target, attempt, offset, length, backwards: true })
    if (count === 0) return chunk.size
    const { bytes } = chunk
    end ??= chunk.size
    // The newline at the very end starts no line.
    for (let at = bytes.length - (chunk.nextOffset === end ? 2 : 1); at >= 0; at--)
      if (bytes[at] === NEWLINE && --left === 0) return chunk.offset + at + 1
    ;[offset, length, attempt] = [chunk.offset, Math.min(LOG_CHUNK_BYTES, length * 4), chunk.attempt]
  }
  return 0
}
