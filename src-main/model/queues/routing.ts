import type { Member } from '../members'
import { Refusal } from '../notices'
import type { QueuePlan, Rule } from './config'
import { isLeaf, type Queue, type Queues } from './tree'

/** The queues that `name` could mean: a path, with or without `root.`, or a last part. */
export function queuesNamed(queues: Queues, name: string): Queue[] {
  const exact = queues.get(name) ?? (name.includes('.') ? queues.get(`root.${name}`) : undefined)
  return exact ? [exact] : [...queues.values()].filter(({ config }) => config.name === name)
}

export function findQueue(queues: Queues, name: string): Queue {
  const matches = queuesNamed(queues, name)
  const [queue] = matches
  if (!queue) throw new Refusal('unknownQueue', { queue: name }, 'queue')
  if (matches.length === 1) return queue
  throw new Refusal('ambiguousQueue', { queue: name, matches: matches.map(({ path }) => path) }, 'queue')
}

export function findLeaf(queues: Queues, name: string): Queue {
  const queue = findQueue(queues, name)
  if (!isLeaf(queue)) throw new Refusal('notALeaf', { queue: queue.path }, 'queue')
  return queue
}

const matches = ({ match, name }: Rule, member: Member): boolean =>
  match === 'everyone' || (match === 'member' ? member.name === name : member.groups.includes(name))

function leafFor(template: string, member: Member, queues: Queues): Queue | undefined {
  const [primary, ...secondaries] = member.groups
  for (const secondary of template.includes('%secondary_group') ? secondaries : ['']) {
    const values: Record<string, string | undefined> = {
      user: member.name,
      primary_group: primary,
      secondary_group: secondary,
    }
    // A dot in a name would read as a step down the tree.
    const name = template.replace(
      /%(user|\w+?_group)/g,
      (whole, key: string) => values[key]?.replaceAll('.', '_dot_') ?? whole,
    )
    const [queue, another] = queuesNamed(queues, name)
    if (queue && !another && isLeaf(queue)) return queue
  }
  return undefined
}

/** The leaf that a member's job goes to. As in YARN, asking for `default` is asking for nothing. */
export function route(plan: QueuePlan, queues: Queues, member: Member, asked: string | undefined): Queue {
  const isOpenToRules = plan.rulesOverride || asked === undefined || asked === 'default'
  for (const rule of isOpenToRules ? plan.rules : []) {
    if (!matches(rule, member)) continue
    if (rule.queue === null) throw new Refusal('refusedByRule', { member: member.name }, 'queue')
    const queue = leafFor(rule.queue, member, queues)
    if (queue) return queue
  }
  return findLeaf(queues, asked ?? plan.defaultQueue)
}
