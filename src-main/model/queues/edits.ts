// Changes to a draft plan, made in place, that the editor and the command line both offer.
import {
  everyone,
  FAIR_SHARE_TIMEOUT_SECONDS,
  newQueue,
  percent,
  weight,
  type Inherited,
  type QueueConfig,
  type QueuePlan,
  type Share,
} from './config'
import { queuesNamed } from './routing'
import { shareIn } from './shares'
import { isLeaf, listQueues, resolveQueues, type Queue } from './tree'

export const copyOf = (plan: QueuePlan): QueuePlan => JSON.parse(JSON.stringify(plan)) as QueuePlan

export function setShare(config: QueueConfig, label: string, part: Partial<Share>): void {
  if (label === '') return void Object.assign(config, part)
  const others = config.labelShares?.filter((share) => share.label !== label) ?? []
  config.labelShares = [...others, { ...shareIn(config, label), ...part, label }].sort((a, b) =>
    a.label.localeCompare(b.label),
  )
}

/** Percentages in proportion to `parts` that add up to `total` exactly, in hundredths. */
function apportion(total: number, parts: number[]): number[] {
  const whole = parts.reduce((sum, part) => sum + part, 0)
  let [passed, given] = [0, 0]
  return parts.map((part) => {
    passed += whole > 0 ? part / whole : 1 / parts.length
    const share = Math.round(total * passed * 100) - given
    given += share
    return share / 100
  })
}

/** Scales the children's percentages to add up to 100, leaving that of `kept` as it is. */
export function rebalance(parent: QueueConfig, label = '', kept?: QueueConfig): void {
  const guaranteeOf = (child: QueueConfig) => shareIn(child, label).guarantee
  const percentOf = (child: QueueConfig | undefined) => {
    const guarantee = child && guaranteeOf(child)
    return guarantee?.unit === 'percent' ? guarantee.value : 0
  }
  // Weights take whatever the percentages leave.
  if (parent.children.some((child) => guaranteeOf(child).unit === 'weight')) return
  const scaled = parent.children.filter((child) => child !== kept && guaranteeOf(child).unit === 'percent')
  const values = apportion(Math.max(0, 100 - percentOf(kept)), scaled.map(percentOf))
  scaled.forEach((child, index) => setShare(child, label, { guarantee: percent(values[index] ?? 0) }))
}

const isByWeight = ({ children }: QueueConfig, label = ''): boolean =>
  children.length > 0 && children.every((child) => shareIn(child, label).guarantee.unit === 'weight')

export function shareEqually(parent: QueueConfig, label = ''): void {
  const one = isByWeight(parent, label) ? weight(1) : percent(1)
  for (const child of parent.children) setShare(child, label, { guarantee: { ...one } })
  rebalance(parent, label)
}

/** Makes an edit that moves or removes queues, and keeps the default queue and the rules pointing at the same ones. */
function restructure(plan: QueuePlan, edit: () => void): void {
  const before = resolveQueues(plan.root)
  const targets = plan.rules.map(({ queue }) => (queue === null ? [] : queuesNamed(before, queue)))
  edit()
  const after = listQueues(plan.root)
  const successor = (old: Queue | undefined) =>
    after.find((queue) => isLeaf(queue) && queue.lineage.some(({ config }) => config === old?.config))
  plan.defaultQueue =
    (successor(before.get(plan.defaultQueue)) ?? after.find(isLeaf))?.path ?? plan.defaultQueue
  plan.rules.forEach((rule, index) => {
    const [old, another] = targets[index] ?? []
    const now = another ? undefined : successor(old)
    if (now && now.path !== old?.path) rule.queue = now.path
  })
}

/** The new queue has no guarantee unless it is the only child or its siblings have weights. */
export function addChild(plan: QueuePlan, parent: Queue, name: string): QueueConfig {
  const { config } = parent
  const guarantee = isByWeight(config) ? weight(1) : percent(config.children.length === 0 ? 100 : 0)
  // At the top it starts open, like the default queue. Deeper down it has its parent's access.
  const child = newQueue(name, guarantee, parent.parent ? {} : { submitAcl: everyone() })
  restructure(plan, () => config.children.push(child))
  return config.children.at(-1) ?? child
}

export function renameQueue(plan: QueuePlan, config: QueueConfig, name: string): void {
  restructure(plan, () => (config.name = name))
}

export function removeQueue(plan: QueuePlan, { config, parent }: Queue): void {
  if (!parent) return
  restructure(plan, () => parent.config.children.splice(parent.config.children.indexOf(config), 1))
  if (parent.config.allowUnassigned) return
  for (const label of ['', ...(config.labelShares ?? []).map((share) => share.label)])
    rebalance(parent.config, label)
}

export const PRESETS = {
  fifo: { ordering: 'fifo', childOrder: 'age', guaranteeTimeoutSeconds: null, fairShareTimeoutSeconds: null },
  capacity: {
    ordering: 'fifo',
    childOrder: 'share',
    guaranteeTimeoutSeconds: 0,
    fairShareTimeoutSeconds: null,
  },
  fair: {
    ordering: 'fair',
    childOrder: 'share',
    guaranteeTimeoutSeconds: 0,
    fairShareTimeoutSeconds: FAIR_SHARE_TIMEOUT_SECONDS,
  },
} as const satisfies Record<string, Partial<Inherited>>
export type Preset = keyof typeof PRESETS

/** Sets the whole tree to behave like one of YARN's schedulers. Its queues, shares and access stay. */
export function applyPreset(plan: QueuePlan, preset: Preset): void {
  for (const { config } of listQueues(plan.root)) {
    for (const key of Object.keys(PRESETS[preset])) delete config[key as keyof Inherited]
  }
  Object.assign(plan.root, PRESETS[preset])
}

/** Follows a change of name through the plan. With null, the member or group is struck from it. */
export function renameInPlan(
  plan: QueuePlan,
  kind: 'member' | 'group',
  from: string,
  to: string | null,
): void {
  const names = (name: string) => (name !== from ? [name] : to === null ? [] : [to])
  const entries = <Entry extends { member: string }>(list: Entry[]) =>
    list.flatMap((entry) => names(entry.member).map((member) => ({ ...entry, member })))
  for (const { config } of listQueues(plan.root)) {
    for (const acl of [config.submitAcl, config.adminAcl])
      if (acl) acl[`${kind}s`] = acl[`${kind}s`].flatMap(names)
    if (kind === 'member' && config.memberWeights) config.memberWeights = entries(config.memberWeights)
  }
  if (kind === 'member') plan.namedLimits = entries(plan.namedLimits)
  plan.rules = plan.rules.flatMap((rule) =>
    rule.match === kind ? names(rule.name).map((name) => ({ ...rule, name })) : rule,
  )
}

/** With root open to everyone, no list further down keeps anybody out. Names on root's lists stay. */
export function closeRoot({ root }: QueuePlan): void {
  for (const acl of [root.submitAcl, root.adminAcl]) if (acl) acl.everyone = false
}
