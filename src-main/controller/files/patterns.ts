import picomatch from 'picomatch'

/** What the patterns know beyond a shell's * and ?. */
const BEYOND_THE_SHELL = /\*\*|[\\[\]{}()!]/

/** One that the node's shell can expand, and that finds at least the files of `pattern` or the folders that hold them. */
export function shellPattern(pattern: string): string {
  const parts = pattern === '.' ? [] : pattern.split('/')
  const first = parts.findIndex((part) => BEYOND_THE_SHELL.test(part))
  if (first < 0) return parts.join('/')
  const literal = parts[first]?.replace(/[\\[\]{}()!*?].*/s, '')
  return [...parts.slice(0, first), ...(parts[first] === '**' ? [] : [`${literal}*`])].join('/')
}

/** Finds who asked for a file, among many askers, without trying each. A folder that matches brings all that is in it. */
export class Claims<Asker> {
  readonly places: { folder: string; pattern: string }[] = []
  private readonly byStart = new Map<string, { folder: string; pattern: string; asker: Asker }[]>()
  private readonly lengths = new Set<number>()
  private readonly matchers = new Map<string, (path: string) => boolean>()
  private readonly made = new Set<string>()

  /** Where several make the same claim, the first has it. */
  add(folder: string, pattern: string, asker: Asker): void {
    const base = folder.replace(/\/$/, '')
    if (this.made.size === this.made.add(`${base}\n${pattern}`).size) return
    const forShell = shellPattern(pattern)
    const start = `${base}/${forShell.replace(/[*?].*/s, '')}`
    if (!this.byStart.has(start)) this.byStart.set(start, [])
    this.byStart.get(start)?.push({ folder: base, pattern, asker })
    this.lengths.add(start.length)
    this.places.push({ folder: base, pattern: forShell })
  }

  /** With the file's path from that asker's folder. */
  on(path: string): { asker: Asker; relative: string } | undefined {
    for (const length of this.lengths) {
      for (const { folder, pattern, asker } of this.byStart.get(path.slice(0, length)) ?? []) {
        const relative = path.slice(folder.length + 1)
        if (pattern === '.' || this.matches(pattern, relative)) return { asker, relative }
      }
    }
    return undefined
  }

  private matches(pattern: string, path: string): boolean {
    const matcher = this.matchers.get(pattern) ?? picomatch(pattern, { nonegate: true, windows: false })
    this.matchers.set(pattern, matcher)
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
      if (matcher(path.slice(0, end))) return true
    return false
  }
}
