import { throttled, type Watch } from '../folders/transfer'
import { formatBytes } from '../model/units'

/** Shows a transfer's progress at a terminal. Ctrl+C lets it tidy up first. */
export async function watching<T>(verb: string, work: (watch: Watch) => Promise<T>): Promise<T> {
  const abort = new AbortController()
  const stop = () => abort.abort()
  const draw = (line: string) => process.stderr.isTTY && process.stderr.write(`\r${line}\u001b[K`)
  process.once('SIGINT', stop)
  try {
    const onProgress = throttled(({ done, total }) =>
      draw(`${verb} ${formatBytes(done)} of ${formatBytes(total)}`),
    )
    return await work({ onProgress, signal: abort.signal })
  } finally {
    process.off('SIGINT', stop)
    draw('')
  }
}
