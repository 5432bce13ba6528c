import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { problemOf } from '../../model/notices'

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

/** Where a server has no more channels to give, a shell gets a connection of its own. */
export function withOverflow(link: Link, connect: () => Promise<Link>): Link {
  const further = new Set<Link>()
  const drop = (own: Link) => further.delete(own) && own.close()
  async function openApart(): Promise<Shell> {
    const own = await connect()
    further.add(own)
    const shell = await own.openShell().catch((error: unknown) => {
      drop(own)
      throw error
    })
    return { ...shell, close: () => drop(own) }
  }
  return {
    openShell: () =>
      link
        .openShell()
        .catch((error: Error) =>
          problemOf(error).code === 'channelRefused' ? openApart() : Promise.reject(error),
        ),
    close() {
      for (const own of further) drop(own)
      link.close()
    },
  }
}

/** Longer than an idle channel is kept. */
const PATIENCE_MS = 70_000
const RETRY_MS = 500

/** For a connection that cannot be made again: a shell waits for a free channel, and closing leaves it open. */
export function borrowed(link: Link): Link {
  let isClosed = false
  async function openShell(): Promise<Shell> {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
      try {
        return await link.openShell()
      } catch (error) {
        if (problemOf(error).code !== 'channelRefused' || isClosed || Date.now() > deadline) throw error
      }
    }
  }
  return { openShell, close: () => void (isClosed = true) }
}
