import { Refusal } from '../../model/notices'

export interface Reply {
  status: number
  body: Buffer
}

const FIELD_END = Buffer.from([255])
const NEWLINE = 10
const STATUS_BYTES = 3
/** Each piece costs memory of its own, so a reply that comes in drips is joined after this many. */
const MOST_PIECES = 1024

/** The format is described in resources/node/protocol.sh. */
export function encodeRequest(name: string, fields: (string | number)[]): Buffer {
  const texts = fields.map(String)
  const lines = texts.join('').split('\n').length
  const payload = texts.flatMap((text) => [Buffer.from(text), FIELD_END])
  return Buffer.concat([Buffer.from(`${name} ${lines}\n`), ...payload, Buffer.from('\n')])
}

/** Cuts a stream into replies. The nonce is random and never reaches a task, so no log can forge an end. */
export class ReplyReader {
  /** Bytes that follow the last whole reply. */
  pendingLength = 0
  private readonly marker: Buffer
  /** Known to hold no marker, so a long reply is neither searched nor copied twice. */
  private searched: Buffer[] = []
  private pieces = 0
  private tail: Buffer = Buffer.alloc(0)

  constructor(nonce: string) {
    this.marker = Buffer.from(`\n${nonce} `)
  }

  pending(): Buffer {
    return Buffer.concat([...this.searched, this.tail])
  }

  /** Hands over as much of the reply that is under way as is certain to be part of it. */
  take(): Buffer[] {
    this.pieces = 0
    return this.searched.splice(0)
  }

  /** Throws at a marker that no status follows. */
  push(chunk: Buffer): Reply[] {
    const replies: Reply[] = []
    let rest: Buffer = this.tail.length > 0 ? Buffer.concat([this.tail, chunk]) : chunk
    this.pendingLength += chunk.length
    for (;;) {
      const start = rest.indexOf(this.marker)
      const end = start < 0 ? -1 : rest.indexOf(NEWLINE, start + 1)
      const bodyEnd = start < 0 ? this.startOfPartialMarker(rest) : start
      this.keep(rest.subarray(0, bodyEnd))
      this.tail = rest.subarray(bodyEnd)
      if (end < 0 && this.tail.length <= this.marker.length + STATUS_BYTES) return replies

      const status = rest.toString('latin1', start + this.marker.length, end)
      if (!/^\d{1,3}$/.test(status)) throw new Refusal('sentGarbage', { kind: 'nonsense' })
      replies.push({ status: Number(status), body: Buffer.concat(this.take()) })
      rest = rest.subarray(end + 1)
      this.pendingLength = rest.length
    }
  }

  private keep(piece: Buffer): void {
    this.searched.push(piece)
    if (++this.pieces < MOST_PIECES) return
    this.searched.push(Buffer.concat(this.searched.splice(-MOST_PIECES)))
    this.pieces = 0
  }

  /** The end of `bytes`, unless they end with the start of a marker. */
  private startOfPartialMarker(bytes: Buffer): number {
    const from = Math.max(0, bytes.length - this.marker.length)
    const start = from + bytes.subarray(from).lastIndexOf(NEWLINE)
    const isPartial =
      start >= from && this.marker.subarray(0, bytes.length - start).equals(bytes.subarray(start))
    return isPartial ? start : bytes.length
  }
}
