import type { Duplex } from 'node:stream'
import type { Transport } from '../../contract/api'

/** Each one keeps a gate running on the controller's machine. */
const KEPT_MS = 15 * 60_000

export interface Line {
  stream: Duplex
  transport: Transport
}

/** A channel that one command has finished with, kept for the next: a new one takes several round trips and a process. */
export class SpareLine {
  private line: Line | undefined
  private timer: NodeJS.Timeout | undefined

  keep(line: Line): void {
    this.take()?.stream.destroy()
    this.line = line
    this.timer = setTimeout(() => this.take()?.stream.destroy(), KEPT_MS).unref()
  }

  take(): Line | undefined {
    const { line } = this
    clearTimeout(this.timer)
    this.line = undefined
    return line?.stream.destroyed ? undefined : line
  }
}
