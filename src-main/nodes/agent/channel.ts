import { randomUUID } from 'node:crypto'
import split from 'split2'
import { Refusal } from '../../model/notices'
import { encodeRequest, ReplyReader, type Reply } from './frames'
import { agentScript } from './scripts'
import type { Link, Shell } from './shell'

const REPLY_DEADLINE_MS = 30_000
/** Deleting outputs takes as long as there are files. */
const SLOW_DEADLINE_MS = 3_600_000
const MAX_REPLY_BYTES = 16 * 1024 * 1024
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

  private constructor(private readonly shell: Shell) {}

  static async open(link: Link): Promise<AgentChannel> {
    const shell = await link.openShell()
    const channel = new AgentChannel(shell)
    const nonce = randomUUID()
    const reader = new ReplyReader(nonce)
    let complaint = ''

    shell.output.on('data', (chunk: Buffer) => {
      if (channel.failure) return
      for (const reply of reader.push(chunk)) channel.onReply(reply)
      if (reader.pendingLength > MAX_REPLY_BYTES) channel.break('a reply was too long')
    })
    shell.errors.pipe(split(EVENT_LINES)).on('data', (line: string) => {
      complaint = line || complaint
      if (!channel.failure) channel.onEvent(line)
    })
    shell.onClose((detail) => channel.break(detail))

    // The first reply is whatever the login printed, such as a greeting from .bashrc.
    await channel.send(agentScript(nonce), REPLY_DEADLINE_MS).catch(() => {
      throw new Refusal('noShell', { output: lastLine(reader.pending()) || lastLine(complaint) })
    })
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

  private onReply(reply: Reply): void {
    this.waiters.shift()?.resolve(reply)
    this.watchNextReply()
  }

  /** A deadline starts when its request is next, so a long line of launches does not look like silence. */
  private watchNextReply(): void {
    clearTimeout(this.timer)
    const [next] = this.waiters
    if (next) this.timer = setTimeout(() => this.break('the node stopped answering'), next.deadline)
  }

  private break(detail: string): void {
    if (this.failure) return
    const error = new Refusal('connectionLost', { detail })
    this.close(error)
    this.onBroken(error)
  }
}
