import { Refusal } from '../../model/notices'
import { Turns } from '../turns'
import type { BulkChannel } from './bulk-channel'

const IDLE_MS = 10_000

/** Some of a node's channels for transfers. */
export class BulkPool {
  /** Each lent channel, with what ends its turn. */
  private readonly busy = new Map<BulkChannel, () => void>()
  private readonly turns: Turns
  private spare: { channel: BulkChannel; timer: NodeJS.Timeout } | undefined
  private closed = false

  constructor(
    private readonly open: () => Promise<BulkChannel>,
    most: number,
  ) {
    this.turns = new Turns(most)
  }

  async take(): Promise<BulkChannel> {
    const endTurn = await this.turns.take()
    try {
      if (this.closed) throw new Refusal('connectionLost', { detail: 'closed by Labyard' })
      const spare = this.takeSpare()
      const channel = spare?.isIdle ? spare : await this.open()
      this.busy.set(channel, endTurn)
      if (this.closed) channel.close()
      return channel
    } catch (error) {
      endTurn()
      throw error
    }
  }

  give(channel: BulkChannel): void {
    this.busy.get(channel)?.()
    this.busy.delete(channel)
    if (channel.isIdle && !this.spare)
      this.spare = { channel, timer: setTimeout(() => this.takeSpare()?.close(), IDLE_MS).unref() }
    else channel.close()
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
    for (const channel of [this.takeSpare(), ...this.busy.keys()]) channel?.close()
  }

  private takeSpare(): BulkChannel | undefined {
    const { spare } = this
    clearTimeout(spare?.timer)
    this.spare = undefined
    return spare?.channel
  }
}
