import picomatch from 'picomatch'
import { groupBy } from '../../model/group-by'

/** What the patterns know beyond a shell's * and ?. */
const BEYOND_THE_SHELL = /\*\*|[\\[\]{}()!]/
const LITERAL_END = /[^\\[\]{}()!*?|+@]*$/
/** The shell reads a folder anew for each pattern, so past this many it lists all of the folder once. */
const MOST_WILDCARDS = 100

interface Claim<Asker> {
  folder: string
  pattern: string
  asker: Asker
}

/** One that the node's shell can expand, and that finds at least the files of `pattern` or the folders that hold them. */
function shellPattern(pattern: string): string {
  const parts = pattern === '.' ? [] : pattern.split('/')
  const first = parts.findIndex((part) => BEYOND_THE_SHELL.test(part))
  if (first < 0) return parts.join('/')
  const literal = parts[first]?.replace(/[\\[\]{}()!*?].*/s, '')
  return [...parts.slice(0, first), ...(parts[first] === '**' ? [] : [`${literal}*`])].join('/')
}

/** Finds who asked for a file, among many askers, without trying each. A folder that matches brings all that is in it. */
export class Claims<Asker> {
  private readonly all = new Map<string, Claim<Asker>>()
  /** By the text that a path must start with and the text that it must end with, whose lengths are in `shapes`. */
  private readonly byEnds = new Map<string, Claim<Asker>[]>()
  private readonly shapes = new Map<string, [start: number, end: number]>()
  private readonly matchers = new Map<string, (path: string) => boolean>()

  /** Where the node must look. */
  get places(): { folder: string; pattern: string }[] {
    return [...groupBy(this.all.values(), ({ folder }) => folder)].flatMap(([folder, claims]) => {
      const patterns = [...new Set(claims.map(({ pattern }) => shellPattern(pattern)))]
      const isCrowded = patterns.filter((pattern) => /[*?]/.test(pattern)).length > MOST_WILDCARDS
      const widened = patterns.map((pattern) => (isCrowded ? pattern.replace(/[^/]*[*?].*/s, '*') : pattern))
      return [...new Set(widened)].map((pattern) => ({ folder, pattern }))
    })
  }

  /** Where several make the same claim, the first has it and the others get false. */
  add(whole: string, pattern: string, asker: Asker): boolean {
    const claim = { folder: whole.replace(/\/$/, ''), pattern, asker }
    if (this.all.has(`${claim.folder}\n${pattern}`)) return false
    this.all.set(`${claim.folder}\n${pattern}`, claim)
    const start = `${claim.folder}/${shellPattern(pattern).replace(/[*?].*/s, '')}`
    const end = pattern === '.' ? '' : (LITERAL_END.exec(pattern)?.[0] ?? '')
    if (!this.byEnds.get(`${start}\0${end}`)?.push(claim)) this.byEnds.set(`${start}\0${end}`, [claim])
    this.shapes.set(`${start.length} ${end.length}`, [start.length, end.length])
    return true
  }

  /** All who asked for it, with its path from each one's folder. The most exact comes first. */
  on(path: string): { asker: Asker; relative: string }[] {
    const found = []
    for (let length = path.length; length > 0; length = path.lastIndexOf('/', length - 1)) {
      for (const [start, end] of this.shapes.values()) {
        const key = `${path.slice(0, start)}\0${path.slice(Math.max(0, length - end), length)}`
        for (const { folder, pattern, asker } of (start <= length && this.byEnds.get(key)) || [])
          if (this.matches(pattern, path.slice(folder.length + 1, length)))
            found.push({ asker, relative: path.slice(folder.length + 1) })
      }
    }
    return found
  }

  private matches(pattern: string, path: string): boolean {
    if (pattern === '.') return true
    const matcher = this.matchers.get(pattern) ?? picomatch(pattern, { nonegate: true, windows: false })
    this.matchers.set(pattern, matcher)
    return matcher(path)
  }
}
