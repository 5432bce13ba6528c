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
  pending: Buffer = Buffer.alloc(0)
  private readonly marker: Buffer
  private searched = 0

  constructor(nonce: string) {
    this.marker = Buffer.from(`\n${nonce} `)
  }

  push(chunk: Buffer): Reply[] {
    this.pending = this.pending.length > 0 ? Buffer.concat([this.pending, chunk]) : chunk
    const replies: Reply[] = []
    for (;;) {
      const start = this.pending.indexOf(this.marker, this.searched)
      const end = start < 0 ? -1 : this.pending.indexOf(NEWLINE, start + 1)
      if (end < 0) {
        this.searched = start < 0 ? Math.max(0, this.pending.length - this.marker.length) : start
        return replies
      }
      const status = Number(this.pending.toString('latin1', start + this.marker.length, end))
      replies.push({ status, body: this.pending.subarray(0, start) })
      this.pending = this.pending.subarray(end + 1)
      this.searched = 0
    }
  }
}
