import type { Cancel } from '../../model/clock'
import type { Link, Shell } from './shell'

const PATIENCE_MS = 3000

/**
 * fish runs nothing until its input has ended, so a login that switches to it looks just like a slow one.
 * After a while, a second login whose input does end tells them apart.
 */
export function lookForFish(link: Link, onFound: () => void): Cancel {
  let shell: Shell | undefined
  let isOver = false
  async function look(): Promise<void> {
    shell = await link.openShell()
    if (isOver) return shell.close()
    let output = ''
    shell.errors.resume()
    shell.output.on('data', (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(-200)
      if (!isOver && /labyard-fish-\d/.test(output)) onFound()
    })
    shell.input.end('echo labyard-fish-$FISH_VERSION\n')
  }
  const timer = setTimeout(() => void look().catch(() => {}), PATIENCE_MS)
  return () => {
    isOver = true
    clearTimeout(timer)
    shell?.close()
  }
}
