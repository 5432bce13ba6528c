import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

let collect: ((options: { type: 'minor' }) => void) | undefined

/**
 * Encryption takes new buffers for each packet. V8 lets some 64 MiB of them pile up, and the allocator then hands
 * their pages back to the system. Freeing them while they are few lets it use the same pages, at half the CPU time.
 */
export function collectYoungGarbage(): void {
  if (!collect) {
    setFlagsFromString('--expose-gc')
    collect = runInNewContext('gc') as typeof collect
  }
  collect?.({ type: 'minor' })
}
