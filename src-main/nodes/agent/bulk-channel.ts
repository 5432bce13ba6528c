import { randomUUID } from 'node:crypto'
import { on } from 'node:events'
import { Refusal } from '../../model/notices'
import { encodeRequest, ReplyReader } from './frames'
import { agentScript } from './scripts'
import type { Link, Shell } from './shell'

/** Walking or deleting a large tree on a network disk is silent for a long time. */
const SILENCE_MS = 900_000
const CHUNKS_AHEAD = 64

/** An agent that serves one request at a time, of any size, no faster than its other end. */
export class BulkChannel {
  /** Of the last reply that was read to its end. */
  status = 0
  /** Between requests, and fit for another. */
  isIdle = false
  private readonly nonce = randomUUID()
  private readonly reader = new ReplyReader(this.nonce)
  private readonly output: AsyncIterator<[Buffer]>
  private isClosed = false
  private wake: (value?: unknown) => void = () => {}

  private constructor(private readonly shell: Shell) {
    // The stream's own iterator would join what has piled up, which is one more copy of every byte.
    this.output = on(shell.output, 'data', {
      close: ['end', 'close'],
      highWaterMark: CHUNKS_AHEAD,
    }) as AsyncIterator<[Buffer]>
    shell.errors.resume()
    shell.onClose(() => this.onClosed())
  }

  static async open(link: Link): Promise<BulkChannel> {
    const channel = new BulkChannel(await link.openShell())
    channel.shell.input.write(agentScript(channel.nonce))
    await textOf(channel.reply())
    return channel
  }

  stream(name: string, fields: (string | number)[]): AsyncGenerator<Buffer, void> {
    this.isIdle = false
    this.shell.input.write(encodeRequest(name, fields))
    return this.reply()
  }

  text(name: string, ...fields: (string | number)[]): Promise<string> {
    return textOf(this.stream(name, fields))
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
    this.isClosed = true
    this.wake()
  }

  private async *reply(): AsyncGenerator<Buffer, void> {
    for (;;) {
      this.silence.refresh()
      const next = await this.output.next().catch(() => undefined)
      if (!next || next.done) throw new Refusal('connectionLost', { detail: 'a transfer was cut off' })
      const [reply] = this.reader.push(next.value[0])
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
