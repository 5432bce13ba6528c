import { Refusal } from '../../model/notices'
import type { BulkChannel } from './bulk-channel'

const IDLE_MS = 10_000

/** Some of a node's channels for transfers. */
export class BulkPool {
  private readonly busy = new Set<BulkChannel>()
  private readonly waiting: (() => void)[] = []
  private spare: { channel: BulkChannel; timer: NodeJS.Timeout } | undefined
  private taken = 0
  private closed = false

  constructor(
    private readonly open: () => Promise<BulkChannel>,
    private readonly most: number,
  ) {}

  async take(): Promise<BulkChannel> {
    if (this.taken < this.most) this.taken++
    else await new Promise<void>((wake) => this.waiting.push(wake))
    try {
      if (this.closed) throw new Refusal('connectionLost', { detail: 'closed by Labyard' })
      const spare = this.takeSpare()
      const channel = spare?.isIdle ? spare : await this.open()
      this.busy.add(channel)
      if (this.closed) channel.close()
      return channel
    } catch (error) {
      this.passOn()
      throw error
    }
  }

  give(channel: BulkChannel): void {
    this.busy.delete(channel)
    if (channel.isIdle && !this.spare)
      this.spare = { channel, timer: setTimeout(() => this.takeSpare()?.close(), IDLE_MS).unref() }
    else channel.close()
    this.passOn()
  }

  async use<T>(work: (channel: BulkChannel) => Promise<T>): Promise<T> {
    const channel = await this.take()
    try {
      return await work(channel)
    } finally {
      this.give(channel)
    }
  }

  close(): void {
    this.closed = true
    for (const channel of [this.takeSpare(), ...this.busy]) channel?.close()
  }

  private passOn(): void {
    const next = this.waiting.shift()
    if (next) next()
    else this.taken--
  }

  private takeSpare(): BulkChannel | undefined {
    const { spare } = this
    clearTimeout(spare?.timer)
    this.spare = undefined
    return spare?.channel
  }
}
