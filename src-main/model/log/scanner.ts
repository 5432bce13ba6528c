export const NEWLINE = 10
export const RETURN = 13
const BELL = 7
const TAB = 9
const ESCAPE = 27
const DELETE = 127
const LONGEST_TEXT = 2048
/** Binary output must not swallow what follows it, so an escape ends here at the latest. */
const LONGEST_ESCAPE = 4096
/** After `ESC`, these open a string, such as a window title or a link's address. */
const STRING_OPENERS = [...']PX^_'].map((opener) => opener.charCodeAt(0))
const BRACKET = '['.charCodeAt(0)

export interface Listener {
  /** `offset` is where the text starts. */
  text(text: string, offset: number): void
  /** `offset` is just after the control byte or escape. */
  control(byte: number, offset: number): void
  command(letter: string, parameters: string, offset: number): void
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
const isText = (byte = 0): boolean => (byte >= 32 && byte !== DELETE) || byte === TAB
const within = (byte = 0, least: number, most: number): boolean => byte >= least && byte <= most
const isContinuation = (byte = 0): boolean => within(byte, 0x80, 0xbf)

export function joinBytes(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0))
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0)
  return whole
}

/** How many bytes at the front are the rest of a character that began earlier. */
export function restOfCharacter(bytes: Uint8Array): number {
  let count = 0
  while (count < 3 && isContinuation(bytes[count])) count++
  return count
}

/** Moves `end` back to the start of a character that it would cut. */
function characterBorder(bytes: Uint8Array, start: number, end: number): number {
  for (let at = end - 1; at >= Math.max(start, end - 3); at--) {
    const byte = bytes[at] ?? 0
    if (isContinuation(byte)) continue
    const length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1
    return at + length > end ? at : end
  }
  return end
}

/** Where the escape at `start` ends, or undefined if more of it is to come. */
function escapeEnd(bytes: Uint8Array, start: number): number | undefined {
  const kind = bytes[start + 1] ?? 0
  const isString = STRING_OPENERS.includes(kind)
  const lastInner = kind === BRACKET ? 0x3f : 0x2f
  for (let at = start + (isString || kind === BRACKET ? 2 : 1); at < bytes.length; at++) {
    const byte = bytes[at]
    if (at - start >= LONGEST_ESCAPE) return at
    if (isString) {
      // `ESC \`, the other ending, is then dropped as an escape of its own.
      if (byte === BELL || byte === ESCAPE || byte === NEWLINE) return at
    } else if (!within(byte, 0x20, lastInner)) return within(byte, 0x30, 0x7e) ? at + 1 : at
  }
  return undefined
}

/** Cuts bytes into text, controls and commands. They may arrive cut anywhere, even inside a character. */
export class Scanner {
  private unfinished: Uint8Array = new Uint8Array()

  constructor(private readonly listener: Listener) {}

  scan(fresh: Uint8Array, offset: number): void {
    const bytes = this.unfinished.length > 0 ? joinBytes([this.unfinished, fresh]) : fresh
    const base = offset - this.unfinished.length
    let at = 0
    while (at < bytes.length) {
      const next = this.step(bytes, at, base)
      if (next === at) break
      at = next
    }
    this.unfinished = Uint8Array.from(bytes.subarray(at))
  }

  reset(): void {
    this.unfinished = new Uint8Array()
  }

  private step(bytes: Uint8Array, at: number, base: number): number {
    const byte = bytes[at] ?? 0
    if (byte === ESCAPE) {
      const end = escapeEnd(bytes, at) ?? at
      if (end > at + 2 && bytes[at + 1] === BRACKET) {
        const body = String.fromCharCode(...bytes.subarray(at + 2, end))
        if (/^[\d;:]*[A-Za-z]$/.test(body))
          this.listener.command(body.slice(-1), body.slice(0, -1), base + end)
      }
      return end
    }
    if (!isText(byte)) {
      this.listener.control(byte, base + at + 1)
      return at + 1
    }
    const limit = Math.min(bytes.length, at + LONGEST_TEXT)
    let end = at
    while (end < limit && isText(bytes[end])) end++
    if (end === limit) end = characterBorder(bytes, at, end)
    // Some terminals obey the controls from U+0080 on too.
    const text = decoder.decode(bytes.subarray(at, end)).replace(/[\x80-\x9f]/g, '')
    if (text) this.listener.text(text, base + at)
    return end
  }
}
