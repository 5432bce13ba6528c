// A message is a line of JSON. One that carries bytes says how many are `attached`, and they follow its line.

/** A call's input or result may hold bytes: a log's in one piece, or a parcel's in as many as they came in. */
interface Holder {
  bytes?: unknown
  chunks?: unknown
}

interface Message {
  params?: { input?: Holder }
  result?: { result?: Holder | null }
  attached?: { key: keyof Holder; length: number }
}

const NEWLINE = 10
const holderIn = (message: Message) => message.params?.input ?? message.result?.result

export function encode(message: Message): (string | Uint8Array)[] {
  const holder = holderIn(message) ?? {}
  const key = holder.bytes instanceof Uint8Array ? 'bytes' : 'chunks'
  const held = holder[key]
  if (!held) return [`${JSON.stringify(message)}\n`]
  const chunks = [held].flat() as Uint8Array[]
  holder[key] = undefined
  const line = JSON.stringify({
    ...message,
    attached: { key, length: chunks.reduce((sum, { length }) => sum + length, 0) },
  })
  holder[key] = held
  return [`${line}\n`, ...chunks]
}

/** Cuts a stream into messages, and throws on anything else. */
export class MessageReader {
  private chunks: Buffer[] = []
  private length = 0
  /** Its line has come, and its bytes have not. */
  private begun: Message = {}

  constructor(private readonly maxLength = Infinity) {}

  *push(chunk: Buffer): Generator<object, void> {
    while (chunk.length > 0 || this.begun.attached?.length === 0) {
      const { attached, ...message } = this.begun
      const end = attached ? attached.length - this.length : chunk.indexOf(NEWLINE) + 1 || Infinity
      if (!(end >= 0)) throw new Error('no length')
      this.chunks.push(chunk.subarray(0, Math.min(end, chunk.length)))
      if ((this.length += Math.min(end, chunk.length)) > this.maxLength) throw new Error('too long')
      if (end > chunk.length) return
      chunk = chunk.subarray(end)
      const chunks = this.chunks.splice(0)
      this.length = 0

      if (attached)
        Object.assign(
          holderIn(message) ?? {},
          attached.key === 'bytes' ? { bytes: Buffer.concat(chunks) } : { chunks },
        )
      this.begun = attached ? message : (JSON.parse(Buffer.concat(chunks).toString()) as Message)
      if (!this.begun.attached) yield this.begun
    }
  }
}
