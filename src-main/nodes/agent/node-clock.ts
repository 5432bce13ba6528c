/** A reply that took longer than this says too little about when it was written. */
const MAX_ROUND_TRIP_MS = 2000

/**
 * Places a node's moments on the controller's clock. No time rests on comparing the two: a moment is
 * measured against the node's own uptime, which keeps counting through suspend.
 */
export class NodeClock {
  private anchor: { bootedAt: number; nodeBootTime: number } | undefined

  constructor(private readonly bootId: string) {}

  /** How far the node's clock is ahead, to about a second. It is only for telling the admin. */
  get offsetSeconds(): number {
    return this.anchor ? Math.round(this.anchor.nodeBootTime - this.anchor.bootedAt / 1000) : 0
  }

  synchronise(node: { uptime: number; bootTime: number }, askedAt: number, answeredAt: number): void {
    if (this.anchor && answeredAt - askedAt > MAX_ROUND_TRIP_MS) return
    this.anchor = { bootedAt: (askedAt + answeredAt) / 2 - node.uptime * 1000, nodeBootTime: node.bootTime }
  }

  /** `bootTime` is in seconds on the node's clock, and matters only for a moment in an earlier boot. */
  timeOf(bootId: string, bootTime: number, uptime: number): number | null {
    if (!this.anchor) return null
    const shift = bootId === this.bootId ? 0 : bootTime - this.anchor.nodeBootTime
    const time = Math.round(this.anchor.bootedAt + (shift + uptime) * 1000)
    return time >= 0 ? time : null
  }
}
