import type { HealthNotices } from '../../model/health-notices'
import { Refusal } from '../../model/notices'
import type { Reply, ReplyReader } from './frames'
import type { Link, Shell } from './shell'

export const MOST_REPLY_BYTES = 16 * 1024 ** 2
/** What may come unasked: at once, room for 100,000 tasks that end together, and for good 4,000 a second. */
const UNASKED = { burstBytes: 32 * 1024 ** 2, bytesPerMs: 1024 }
/** Handling a line costs more than its bytes. */
const BYTES_PER_LINE = 128
/** A login may leave something behind that prints a little. */
const STRAY_BYTES = 256 * 1024

const watches = new WeakMap<Link, Set<ConductWatch>>()

/** Holds one channel to the protocol. A breach ends every channel to that node, and none to another. */
export class ConductWatch {
  hasCutOff = false
  private readonly siblings: Set<ConductWatch>
  private credit = UNASKED.burstBytes
  private creditAt = performance.now()
  private strayBytes = 0

  constructor(
    link: Link,
    private readonly shell: Shell,
    private readonly onCutOff: (error: Refusal) => void,
  ) {
    this.siblings = watches.get(link) ?? new Set()
    watches.set(link, this.siblings.add(this))
    shell.errors.on('data', (chunk: Buffer) => this.spend(chunk.length))
  }

  allowsLine(): boolean {
    this.spend(BYTES_PER_LINE)
    return !this.hasCutOff
  }

  /** Output that came while no reply was due. */
  noteUnasked(bytes: number): void {
    if ((this.strayBytes += bytes) > STRAY_BYTES) this.cutOff('flood')
  }

  /** The replies that `chunk` completes, if they are no more than are `due`. */
  repliesIn(chunk: Buffer, reader: ReplyReader, due: number): Reply[] {
    let replies: Reply[] = []
    try {
      replies = reader.push(chunk)
    } catch {
      this.cutOff('nonsense')
    }
    if (replies.length > due) this.cutOff('unasked')
    if (replies.length > 0) this.strayBytes = 0
    return this.hasCutOff ? [] : replies
  }

  cutOff(kind: HealthNotices['sentGarbage']['kind']): void {
    // What trails in on a channel that has been closed is no breach.
    if (!this.siblings.has(this)) return
    const error = new Refusal('sentGarbage', { kind })
    for (const watch of [...this.siblings]) {
      watch.hasCutOff = true
      watch.onCutOff(error)
    }
    // Closing only asks the other side to stop.
    for (const stream of [this.shell.output, this.shell.errors]) stream.destroy()
  }

  end(): void {
    this.siblings.delete(this)
  }

  private spend(bytes: number): void {
    const now = performance.now()
    this.credit =
      Math.min(UNASKED.burstBytes, this.credit + (now - this.creditAt) * UNASKED.bytesPerMs) - bytes
    this.creditAt = now
    if (this.credit < 0) this.cutOff('flood')
  }
}
