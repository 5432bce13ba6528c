import { Refusal } from './notices'
import { parseTarget } from './onboarding'

export const MAX_TARGETS = 256
const RANGES = /\[([\d\s,-]+)\]/
/** A comma or a space inside brackets belongs to the range. */
const WORDS = /(?:\[[\d\s,-]{1,1000}\]|[^\s,;，、])+/g
const SSH_LINE = /^ssh\s|(^|\s)-p\s*\d/

/** One at a time, so that a huge range is refused before it is made. */
function* expand(pattern: string): Generator<string, void> {
  const found = RANGES.exec(pattern)
  if (!found?.[1]) {
    yield pattern
    return
  }
  const [before, after] = [pattern.slice(0, found.index), pattern.slice(found.index + found[0].length)]
  for (const range of found[1].split(',')) {
    const [, first = '', last = first] = /^\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?$/.exec(range) ?? []
    if (first === '' || Number(last) < Number(first))
      throw new Refusal('badRange', { text: found[0] }, 'target')
    for (let number = Number(first); number <= Number(last); number++)
      for (const rest of expand(after)) yield before + String(number).padStart(first.length, '0') + rest
  }
}

/** The machines in a pasted list, such as `gpu[01-03,07], ada@desk:2222  # new`, each one once. */
export function parseTargetList(text: string): string[] {
  const targets = new Map<string, string>()
  let count = 0
  for (const whole of text.split(/[\r\n]+/)) {
    const line = whole.replace(/#.*/, '').replace(/[–—]/g, '-').trim()
    for (const word of SSH_LINE.test(line) ? [line] : (line.match(WORDS) ?? [])) {
      if (word.length > 1000) throw new Refusal('badTarget', { text: `${word.slice(0, 40)}…` }, 'target')
      for (const target of expand(word.replace(/^(["'])(.*)\1$/, '$2'))) {
        const { user, host, port } = parseTarget(target)
        const key = [user, host.toLowerCase(), port].join()
        if (!targets.has(key)) targets.set(key, target)
        // Repeats are counted too, or a list made of them could take for ever.
        if (targets.size > MAX_TARGETS || ++count > MAX_TARGETS * 10)
          throw new Refusal('tooManyTargets', { most: MAX_TARGETS }, 'target')
      }
    }
  }
  if (targets.size === 0) throw new Refusal('noTargets', {}, 'target')
  return [...targets.values()]
}
