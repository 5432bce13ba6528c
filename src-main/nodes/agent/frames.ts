export interface Reply {
  status: number
  body: Buffer
}

const FIELD_END = Buffer.from([255])
const NEWLINE = 10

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
  private tail: Buffer = Buffer.alloc(0)

  constructor(nonce: string) {
    this.marker = Buffer.from(`\n${nonce} `)
  }

  pending(): Buffer {
    return Buffer.concat([...this.searched, this.tail])
  }

  push(chunk: Buffer): Reply[] {
    const replies: Reply[] = []
    let rest: Buffer = Buffer.concat([this.tail, chunk])
    this.pendingLength += chunk.length
    for (;;) {
      const start = rest.indexOf(this.marker)
      const end = start < 0 ? -1 : rest.indexOf(NEWLINE, start + 1)
      const bodyEnd = start < 0 ? Math.max(0, rest.length - this.marker.length) : start
      this.searched.push(rest.subarray(0, bodyEnd))
      this.tail = rest.subarray(bodyEnd)
      if (end < 0) return replies

      const status = Number(rest.toString('latin1', start + this.marker.length, end))
      replies.push({ status, body: Buffer.concat(this.searched) })
      this.searched = []
      rest = rest.subarray(end + 1)
      this.pendingLength = rest.length
    }
  }
}
