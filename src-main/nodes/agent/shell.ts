import type { Readable, Writable } from 'node:stream'

/** A running `sh` on a node. */
export interface Shell {
  input: Writable
  output: Readable
  errors: Readable
  onClose(listener: (detail: string) => void): void
  close(): void
}

/** A way to start shells on one node. */
export interface Link {
  openShell(): Promise<Shell>
  close(): void
}
