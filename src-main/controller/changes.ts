import type { Topic } from '../contract/api'
import type { Clock } from '../model/clock'

const FIRST_DELAY_MS = 10
const BUSY_DELAY_MS = 200
const READINGS_DELAY_MS = 1000

/** Tells listeners what to ask for again: at once after a quiet spell, and five times a second in a busy one. */
export class Changes {
  private readonly listeners = new Set<(topics: Topic[]) => void>()
  private readonly pending = new Set<Topic>()
  private quiet = true
  private isReadingDue = false
  private readingsToldAt = -Infinity

  constructor(private readonly clock: Clock) {}

  listen(listener: (topics: Topic[]) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  note(topic: Topic): void {
    if (this.listeners.size === 0) return
    this.pending.add(topic)
    if (this.quiet) this.clock.after(FIRST_DELAY_MS, () => this.flush())
    this.quiet = false
  }

  /** A large lab has dozens of readings a second, and each telling has every node sent and drawn again. */
  noteReading(): void {
    if (this.listeners.size === 0 || this.isReadingDue) return
    this.isReadingDue = true
    const wait = Math.min(READINGS_DELAY_MS, this.readingsToldAt + READINGS_DELAY_MS - this.clock.now())
    this.clock.after(Math.max(0, wait), () => {
      this.isReadingDue = false
      this.readingsToldAt = this.clock.now()
      this.note('nodes')
    })
  }

  close(): void {
    this.listeners.clear()
  }

  private flush(): void {
    const topics = [...this.pending]
    this.pending.clear()
    this.quiet = topics.length === 0
    if (this.quiet) return
    this.clock.after(BUSY_DELAY_MS, () => this.flush())
    for (const listener of this.listeners) listener(topics)
  }
}
