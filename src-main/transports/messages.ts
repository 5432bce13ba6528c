// A message is a line of JSON. One that carries bytes says how many are `attached`, and they follow its line.

/** A call's input or result may hold bytes: a log's in one piece, or a parcel's in as many as they came in. */
interface Holder {
  bytes?: unknown
  chunks?: unknown
}

interface Message {
  id?: number
  params?: { input?: Holder }
  result?: { result?: Holder | null }
  attached?: { key: keyof Holder; length: number }
}

const NEWLINE = 10
const HEAD_BYTES = 100
/** About what it costs to keep a chunk, however short. */
const CHUNK_BYTES = 256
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

/** Stands for a message that is passed over. */
export class TooLong {
  constructor(readonly id: number | undefined) {}
}

/** A client writes a request's id before its input. */
function idIn(chunks: Buffer[]): number | undefined {
  const [, id] = /"id": *(\d+)/.exec(Buffer.concat(chunks, HEAD_BYTES).toString()) ?? []
  return id === undefined ? undefined : Number(id)
}

function parsed(line: Buffer): Message {
  const text = line.toString()
  if (!text.startsWith('{')) throw new Error('no message')
  return JSON.parse(text) as Message
}

/** Cuts a stream into messages, and throws on anything else. */
export class MessageReader {
  private chunks: Buffer[] = []
  private length = 0
  /** Its line has come, and its bytes have not. */
  private begun: Message = {}

  /** The length of the message that is arriving, or was last given out, with its bytes. */
  private whole = 0

  constructor(private readonly maxLength = Infinity) {}

  /** The memory that this message takes. */
  get held(): number {
    return Math.min(this.whole, this.maxLength) + this.chunks.length * CHUNK_BYTES
  }

  *push(chunk: Buffer): Generator<object, void> {
    while (chunk.length > 0 || this.begun.attached?.length === 0) {
      const { attached, ...message } = this.begun
      const end = attached ? attached.length - this.length : chunk.indexOf(NEWLINE) + 1 || Infinity
      if (!(end >= 0)) throw new Error('no length')
      const part = chunk.subarray(0, Math.min(end, chunk.length))
      const wasKept = this.whole <= this.maxLength
      this.length += part.length
      const isKept = (this.whole += part.length) <= this.maxLength
      if (wasKept) this.chunks.push(part)
      if (wasKept && !isKept) {
        const chunks = this.chunks.splice(0)
        yield new TooLong(attached ? message.id : idIn(chunks))
      }
      if (end > chunk.length) return
      chunk = chunk.subarray(end)
      const chunks = this.chunks.splice(0)
      this.length = 0

      if (attached)
        Object.assign(
          holderIn(message) ?? {},
          attached.key === 'bytes' ? { bytes: Buffer.concat(chunks) } : { chunks },
        )
      this.begun = !isKept ? {} : attached ? message : parsed(Buffer.concat(chunks))
      if (this.begun.attached) continue
      if (isKept) yield this.begun
      this.begun = {}
      this.whole = 0
    }
  }
}
