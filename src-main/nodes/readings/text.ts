// The agent prints files as grep does, "PATH:LINE", and its own findings as "KEY WORD…".

export type Files = (path: string) => string[]

/** Beyond any real machine. Whatever a node says is held to these. */
export const MOST = { cores: 8192, memoryKiB: 2 ** 40, diskMiB: 2 ** 44, rate: 2 ** 40, load: 2 ** 22 }

export const words = (line = ''): string[] => line.trim().split(/\s+/)
/** The kernel's counters have 64 bits. Anything else counts as nothing. */
export const count = (text = ''): number => (/^\d{1,20}(\.\d{1,9})?$/.test(text) ? Number(text) : 0)
export const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0)
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

export function valueAfter(lines: string[], key: string): number | undefined {
  const line = lines.find((candidate) => candidate.startsWith(key))
  return line === undefined ? undefined : count(words(line.slice(key.length))[0])
}

export const wordsAfter = (lines: string[], key: string): string[] =>
  lines.filter((line) => line.startsWith(`${key} `)).flatMap((line) => words(line).slice(1))

export function groupByFile(lines: string[]): Files {
  const files = new Map<string, string[]>()
  for (const line of lines) {
    const colon = line.indexOf(':')
    const path = line.slice(0, colon)
    const group = files.get(path) ?? []
    files.set(path, group)
    group.push(line.slice(colon + 1))
  }
  return (path) => files.get(path) ?? []
}

/** From the state on. The name before it may hold spaces and brackets, so fields count from the last bracket. */
export const statFields = (stat: string): string[] => words(stat.slice(stat.lastIndexOf(')') + 1))

/** The disks and network ports that have a device behind them. */
export function hardware(lines: string[]): { disks: Set<string>; ports: Set<string> } {
  const paths = wordsAfter(lines, 'devices')
  const under = (folder: string) =>
    paths
      .filter((path) => path.startsWith(folder))
      .map((path) => path.slice(folder.length, -'/device'.length))
  return { disks: new Set(under('/sys/block/')), ports: new Set(under('/sys/class/net/')) }
}

/** Who owns each pid. */
export function accountsIn(lines: string[]): Map<string, string> {
  const matches = lines.map((line) => /^account \/proc\/(\d+) (.+)$/.exec(line))
  return new Map(matches.flatMap((match) => (match ? [[match[1] ?? '', match[2] ?? '']] : [])))
}
