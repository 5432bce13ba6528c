import { randomUUID } from 'node:crypto'
import split from 'split2'
import { problemOf, Refusal } from '../../model/notices'
import { ConductWatch, MOST_REPLY_BYTES } from './conduct'
import { lookForFish } from './fish'
import { encodeRequest, ReplyReader, type Reply } from './frames'
import { agentScript, handOver } from './scripts'
import type { Link, Shell } from './shell'

const REPLY_DEADLINE_MS = 30_000
/** Deleting outputs takes as long as there are files. */
const SLOW_DEADLINE_MS = 3_600_000
const EVENT_LINES = { maxLength: 4096, skipOverflow: true }

interface Waiter {
  deadline: number
  resolve(reply: Reply): void
  reject(error: Refusal): void
}

export const lastLine = (output: Buffer | string): string =>
  output
    .toString()
    .trim()
    .split('\n')
    .at(-1)
    ?.replace(/^sh: (line )?\d+: /, '')
    .slice(0, 300) ?? ''

/** Requests to one agent. They may be sent without waiting, and are answered in order. */
export class AgentChannel {
  onEvent: (line: string) => void = () => {}
  /** Called when the channel breaks, but not when it is closed from this side. */
  onBroken: (error: Refusal) => void = () => {}
  private readonly waiters: Waiter[] = []
  private timer: NodeJS.Timeout | undefined
  private failure: Refusal | undefined
  private readonly nonce = randomUUID()
  private readonly reader = new ReplyReader(this.nonce)
  private readonly watch: ConductWatch
  private complaint = ''

  private constructor(
    link: Link,
    private readonly shell: Shell,
  ) {
    this.watch = new ConductWatch(link, shell, (error) => this.fail(error))
    shell.output.on('data', (chunk: Buffer) => this.onOutput(chunk))
    shell.errors.pipe(split(EVENT_LINES)).on('data', (line: string) => {
      this.complaint = line || this.complaint
      if (!this.failure && this.watch.allowsLine()) this.onEvent(line)
    })
    shell.onClose((detail) => this.break(detail))
  }

  static async open(link: Link): Promise<AgentChannel> {
    const channel = new AgentChannel(link, await link.openShell())
    const stopLooking = lookForFish(link, () => channel.close(new Refusal('loginRunsFish', {})))
    try {
      // The first reply is whatever the login printed, such as a greeting from .bashrc.
      await channel.send(handOver(channel.nonce), REPLY_DEADLINE_MS).finally(stopLooking)
      await channel.send(agentScript(channel.nonce), REPLY_DEADLINE_MS)
    } catch (error) {
      if (problemOf(error).code !== 'connectionLost') throw error
      throw new Refusal('noShell', {
        output: lastLine(channel.reader.pending()) || lastLine(channel.complaint),
      })
    }
    return channel
  }

  request(name: string, ...fields: (string | number)[]): Promise<Reply> {
    return this.send(encodeRequest(name, fields), name === 'uninstall' ? SLOW_DEADLINE_MS : REPLY_DEADLINE_MS)
  }

  /** The text of a request that is expected to succeed. */
  async text(name: string, ...fields: (string | number)[]): Promise<string> {
    const { status, body } = await this.request(name, ...fields)
    if (status !== 0) throw new Refusal('agentFailed', { detail: lastLine(body) })
    return body.toString()
  }

  close(error = new Refusal('connectionLost', { detail: 'closed by Labyard' })): void {
    if (this.failure) return
    this.failure = error
    clearTimeout(this.timer)
    this.watch.end()
    this.shell.close()
    for (const waiter of this.waiters.splice(0)) waiter.reject(error)
  }

  private send(bytes: Buffer | string, deadline: number): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure)
    this.shell.input.write(bytes)
    return new Promise((resolve, reject) => {
      if (this.waiters.push({ deadline, resolve, reject }) === 1) this.watchNextReply()
    })
  }

  private onOutput(chunk: Buffer): void {
    if (this.failure) return
    if (this.waiters.length === 0) this.watch.noteUnasked(chunk.length)
    for (const reply of this.watch.repliesIn(chunk, this.reader, this.waiters.length)) {
      this.waiters.shift()?.resolve(reply)
      this.watchNextReply()
    }
    if (this.reader.pendingLength > MOST_REPLY_BYTES) this.watch.cutOff('flood')
  }

  /** A deadline starts when its request is next, so a long line of launches does not look like silence. */
  private watchNextReply(): void {
    clearTimeout(this.timer)
    const [next] = this.waiters
    if (next) this.timer = setTimeout(() => this.break('the node stopped answering'), next.deadline)
  }

  private break(detail: string): void {
    this.fail(new Refusal('connectionLost', { detail }))
  }

  private fail(error: Refusal): void {
    if (this.failure) return
    this.close(error)
    this.onBroken(error)
  }
}

/** Closes `link` afterwards. */
export async function withChannel<T>(link: Link, work: (channel: AgentChannel) => Promise<T>): Promise<T> {
  let channel: AgentChannel | undefined
  try {
    channel = await AgentChannel.open(link)
    return await work(channel)
  } finally {
    channel?.close()
    link.close()
  }
}
