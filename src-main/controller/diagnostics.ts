// What the diagnostics say of a running lab. A part must be picked here, and its text is then dropped unless listed.
import type { Lab } from './lab'
import { labState } from './views/lab'
import { nodeView } from './views/nodes'

/** Fields that hold one of Labyard's own words, a random id, or a GPU's model. */
const TEXT_FIELDS = new Set([
  ...['nodeId', 'state', 'code', 'resource', 'cgroups', 'model', 'login'],
  ...['unit', 'ordering', 'childOrder', 'preemptible', 'warningSignal', 'match', 'compareBy', 'form'],
])

/** A list of names becomes its length. */
function withoutText(value: unknown, field = ''): unknown {
  if (typeof value === 'string') return TEXT_FIELDS.has(field) ? value : undefined
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value))
    return value.some((item) => typeof item === 'string')
      ? value.length
      : value.map((item) => withoutText(item))
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutText(inner, key)]))
}

export function labFacts(lab: Lab): object {
  const nodes = lab.fleet.all().map((node) => {
    const { state, problems, warnings, takesWork, unreachableSince, ...view } = nodeView(lab, node)
    const { machine, settings, offer, booked, outside, cards, runningTasks, reading } = view
    return {
      ...{ nodeId: node.record.id, login: node.record.ssh?.login.kind ?? 'local', lost: node.record.lost },
      ...{ state, problems, warnings, takesWork, unreachableSince },
      ...{ machine, settings, offer, booked, outside, cards, runningTasks, reading },
    }
  })
  return withoutText({
    status: labState(lab),
    members: lab.members.all.length,
    groups: lab.members.groups.length,
    retention: lab.cleaner.retention,
    recovery: lab.context.store.document('recovery') ?? null,
    nodes,
    queues: lab.context.scheduler.ledger.plan,
  }) as object
}
