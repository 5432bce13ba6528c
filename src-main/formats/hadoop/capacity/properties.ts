import { Refusal } from '../../../model/notices'
import type { Reading } from '../reading'
import type { Entry } from '../values'
import { childrenOf, isInclude, lineOf, textOf, type Element } from '../xml-reading'

const PARTS = ['name', 'value', 'description']

function entryOf(property: Element, reading: Reading): Entry {
  const parts = childrenOf(property)
  const part = (name: string): string => {
    const found = parts.findLast(({ tagName }) => tagName === name)
    return found ? textOf(found) : (property.getAttribute(name) ?? '')
  }
  const [key, line] = [part('name').trim(), lineOf(property)]
  if (!key) throw new Refusal('namelessElement', { key: '<property>', line })
  const seen = new Set<string>()
  for (const { tagName } of parts) {
    if (!PARTS.includes(tagName))
      reading.ignore(`<${tagName}> in ${key}`, tagName === 'final' ? 'hadoopTuning' : 'unknown')
    else if (seen.has(tagName)) reading.ignore(`<${tagName}> in ${key}`, 'repeated')
    seen.add(tagName)
  }
  return { key, value: part('value'), line }
}

/** The properties of a Hadoop configuration. It remembers which were asked for, so the rest can be reported. */
export class Properties {
  private readonly entries = new Map<string, Entry>()
  private readonly taken = new Set<string>()
  readonly keys: string[]

  constructor(configuration: Element, reading: Reading) {
    for (const child of childrenOf(configuration)) {
      if (child.tagName !== 'property') {
        reading.ignore(`<${child.tagName}>`, isInclude(child) ? 'otherFile' : 'unknown')
        continue
      }
      const entry = entryOf(child, reading)
      if (this.entries.has(entry.key)) reading.ignore(entry.key, 'repeated')
      this.entries.set(entry.key, entry)
    }
    this.keys = [...this.entries.keys()].sort()
  }

  /** For the keys where a lone space means "none". An empty value is still unset. */
  takeUntrimmed(key: string): Entry | undefined {
    const entry = this.entries.get(key)
    if (entry) this.taken.add(key)
    return entry?.value ? entry : undefined
  }

  take(key: string): Entry | undefined {
    const entry = this.takeUntrimmed(key)
    return entry?.value.trim() ? { ...entry, value: entry.value.trim() } : undefined
  }

  /** For keys that read OWNER + `marker` + NAME + one of `endings`: the names under each owner. */
  namesAfter(marker: string, endings: string[]): Map<string, Set<string>> {
    const names = new Map<string, Set<string>>()
    for (const key of this.keys) {
      const start = key.indexOf(marker)
      const ending = endings.find((candidate) => key.endsWith(candidate))
      const name = start >= 0 && ending ? key.slice(start + marker.length, -ending.length) : ''
      const owner = key.slice(0, start)
      if (name) names.set(owner, (names.get(owner) ?? new Set<string>()).add(name))
    }
    return names
  }

  untaken(): string[] {
    return this.keys.filter((key) => !this.taken.has(key))
  }
}
