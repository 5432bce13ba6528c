import { entriesOf, unclear } from './list-layouts'
import { problemOf, Refusal } from './notices'
import { parseTarget } from './onboarding'

export const MAX_TARGETS = 256
/** Two colons in brackets are an IPv6 address. */
const RANGES = /\[(?![^\],]*:[^\],]*:)([\d\s,:-]+)\]/

/** One at a time, so that a huge range is refused before it is made. */
function* expand(pattern: string): Generator<string, void> {
  const found = RANGES.exec(pattern)
  if (!found?.[1]) {
    yield pattern
    return
  }
  const [before, after] = [pattern.slice(0, found.index), pattern.slice(found.index + found[0].length)]
  for (const range of found[1].split(',')) {
    const [, first = '', last = first] = /^\s*(\d{1,9})\s*(?:[-:]\s*(\d{1,9})\s*)?$/.exec(range) ?? []
    if (first === '' || Number(last) < Number(first))
      throw new Refusal('badRange', { text: found[0] }, 'target')
    for (let number = Number(first); number <= Number(last); number++)
      for (const rest of expand(after)) yield before + String(number).padStart(first.length, '0') + rest
  }
}

function* targetsIn(list: string): Generator<[key: string, target: string], void> {
  const entries = entriesOf(list)
  for (const entry of entries) {
    for (const word of entry.words) {
      if (word.length > 1000) throw new Refusal('badTarget', { text: `${word.slice(0, 40)}…` }, 'target')
      for (const target of expand(word)) {
        try {
          const { user, host, port, jumps } = parseTarget(target)
          yield [[user, host.toLowerCase(), port, jumps].join(), target]
        } catch (error) {
          const isMisspelt = ['badTarget', 'badPort'].includes(problemOf(error).code)
          throw isMisspelt && entries.length > 1 ? unclear(entry, 'word', target) : error
        }
      }
    }
  }
}

/** The machines in pasted lists, such as `gpu[01-03,07], ada@desk:2222  # new`, each one once. */
export function parseTargetList(...lists: string[]): string[] {
  const targets = new Map<string, string>()
  let count = 0
  for (const list of lists) {
    for (const [key, target] of targetsIn(list)) {
      if (!targets.has(key)) targets.set(key, target)
      // Repeats are counted too, or a list made of them could take for ever.
      if (targets.size > MAX_TARGETS || ++count > MAX_TARGETS * 10)
        throw new Refusal('tooManyTargets', { most: MAX_TARGETS }, 'target')
    }
  }
  if (targets.size === 0) throw new Refusal('noTargets', {}, 'target')
  return [...targets.values()]
}
