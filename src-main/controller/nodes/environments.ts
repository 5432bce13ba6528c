import type { EnvironmentView } from '../../contract/job-views'
import type { Lab } from '../lab'

const ANSWER_MS = 5000

/** The conda environments of the nodes that answer in time, by name, as this author's jobs would find them. */
export async function listEnvironments(
  { fleet, context }: Lab,
  author: string | undefined,
): Promise<EnvironmentView[]> {
  const byName = new Map<string, EnvironmentView>()
  const late = new Promise<undefined>((resolve) => context.clock.after(ANSWER_MS, () => resolve(undefined)))
  const nodes = fleet.sorted()
  const answers = await Promise.all(
    nodes.map(({ accounts }) => Promise.race([accounts.for(author)?.executor?.environments(), late])),
  )
  nodes.forEach(({ record }, number) => {
    for (const { name, prefix } of answers[number] ?? []) {
      // A second of one name on a node can be reached only by its folder.
      const key = byName.get(name)?.nodes.includes(record.name) ? prefix : name
      byName.set(key, { name: key, nodes: [...(byName.get(key)?.nodes ?? []), record.name] })
    }
  })
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name))
}
