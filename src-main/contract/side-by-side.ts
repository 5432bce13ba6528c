// Apart from the schemas, which the command would otherwise load at every start.
import type { Figures, Summary, Trial } from './replay'

/** Each queue or member that is on either side. */
export function sideBySide(
  { today, tried }: Trial,
  by: 'queues' | 'members',
): { name: string; today?: Figures; tried?: Figures }[] {
  const named = (summary: Summary) => new Map(summary[by].map((row) => [row.name, row]))
  const [before, after] = [named(today), named(tried)]
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort((a, b) => a.localeCompare(b))
    .map((name) => ({ name, today: before.get(name), tried: after.get(name) }))
}
