import { randomUUID } from 'node:crypto'
import { on } from 'node:events'
import { Refusal } from '../../model/notices'
import { PARCEL_BYTES } from '../../model/parcels'
import { MAX_DOWNLOAD_FILES } from '../../model/parcels'
import { ConductWatch, MOST_REPLY_BYTES } from './conduct'
import { encodeRequest, ReplyReader } from './frames'
import { agentScript, handOver } from './scripts'
import type { Link, Shell } from './shell'
import { collectYoungGarbage } from './young-garbage'

/** Walking or deleting a large tree on a network disk is silent for a long time. */
const SILENCE_MS = 900_000
const CHUNKS_AHEAD = 64
/** A KiB for each file of the longest list that is accepted. */
const MOST_LIST_BYTES = MAX_DOWNLOAD_FILES * 1024

/** An agent that serves one request at a time, of any size, no faster than its other end. */
export class BulkChannel {
  /** Of the last reply that was read to its end. */
  status = 0
  /** Between requests, and fit for another. */
  isIdle = false
  private readonly nonce = randomUUID()
  private readonly reader = new ReplyReader(this.nonce)
  private readonly output: AsyncIterator<[Buffer]>
  private readonly watch: ConductWatch
  /** How many more bytes the reply that is under way may have. */
  private room = 0
  private failure: Refusal = new Refusal('connectionLost', { detail: 'a transfer was cut off' })
  private isClosed = false
  private wake: (value?: unknown) => void = () => {}

  private constructor(
    link: Link,
    private readonly shell: Shell,
  ) {
    this.watch = new ConductWatch(link, shell, (error) => {
      this.failure = error
      this.close()
    })
    // The stream's own iterator would join what has piled up, which is one more copy of every byte.
    this.output = on(shell.output, 'data', {
      close: ['end', 'close'],
      highWaterMark: CHUNKS_AHEAD,
    }) as AsyncIterator<[Buffer]>
    shell.output.on('data', (chunk: Buffer) => this.isIdle && this.watch.noteUnasked(chunk.length))
    shell.onClose(() => this.onClosed())
  }

  static async open(link: Link): Promise<BulkChannel> {
    const channel = new BulkChannel(link, await link.openShell())
    for (const opening of [handOver, agentScript])
      await textOf(channel.ask(opening(channel.nonce), MOST_REPLY_BYTES))
    return channel
  }

  stream(name: string, fields: (string | number)[]): AsyncGenerator<Buffer, void> {
    return this.ask(encodeRequest(name, fields), name === 'send' ? Infinity : MOST_LIST_BYTES)
  }

  /** The reply that is under way has announced this many bytes. Far more than that is a flood. */
  expect(bytes: number): void {
    this.room = bytes + MOST_REPLY_BYTES
  }

  text(name: string, ...fields: (string | number)[]): Promise<string> {
    return textOf(this.ask(encodeRequest(name, fields), MOST_REPLY_BYTES))
  }

  /** A request that `content` follows. The end of the input ends it, and the channel with it. */
  async feed(name: string, fields: (string | number)[], content: AsyncIterable<Uint8Array>): Promise<string> {
    const { input } = this.shell
    let isAnswered = false
    const pour = async () => {
      for await (const chunk of content) {
        if (isAnswered || this.isClosed) return
        this.silence.refresh()
        await new Promise<unknown>((resolve) => input.write(chunk, (this.wake = resolve)))
        if (chunk.length >= PARCEL_BYTES) collectYoungGarbage()
      }
    }
    const answer = this.text(name, ...fields).finally(() => (isAnswered = true))
    const poured = pour().finally(() => input.end())
    try {
      // An answer that comes early is a failure, after which nobody reads the rest.
      return await Promise.race([answer, poured.then(() => answer)])
    } finally {
      this.close()
    }
  }

  close(): void {
    this.onClosed()
    this.shell.close()
    void this.output.return?.()
    // Whatever is still on its way must be read, or the channel never closes.
    this.shell.output.resume()
  }

  private readonly silence = setTimeout(() => this.close(), SILENCE_MS).unref()

  private onClosed(): void {
    this.isIdle = false
    clearTimeout(this.silence)
    this.watch.end()
    this.isClosed = true
    this.wake()
  }

  private ask(request: Buffer | string, room: number): AsyncGenerator<Buffer, void> {
    this.isIdle = false
    this.room = room
    this.shell.input.write(request)
    return this.reply()
  }

  private async *reply(): AsyncGenerator<Buffer, void> {
    for (;;) {
      this.silence.refresh()
      const next = await this.output.next().catch(() => undefined)
      if (!next || next.done) throw this.failure
      const [chunk] = next.value
      if ((this.room -= chunk.length) < 0) this.watch.cutOff('flood')
      const [reply] = this.watch.repliesIn(chunk, this.reader, 1)
      if (this.watch.hasCutOff) throw this.failure
      if (!reply) yield* this.reader.take()
      else {
        this.status = reply.status
        this.isIdle = !this.isClosed
        yield reply.body
        return
      }
    }
  }
}

async function textOf(chunks: AsyncIterable<Buffer>): Promise<string> {
  const all = []
  for await (const chunk of chunks) all.push(chunk)
  return Buffer.concat(all).toString()
}
