import { Refusal, type Problem } from './notices'
import { mapResources, type Resources } from './resources'

export interface QueueConfig {
  name: string
  /** Of the parent's guarantee. */
  guaranteePercent: number
  /** Of the parent's maximum. */
  maximumPercent: number
  children: QueueConfig[]
}

export interface QueuePlan {
  root: QueueConfig
  /** The leaf for jobs that name none. */
  defaultQueue: string
}

/** A queue in its place in the tree, with its shares as fractions of the whole lab. */
export interface ResolvedQueue {
  path: string
  parent: ResolvedQueue | undefined
  config: QueueConfig
  guarantee: number
  maximum: number
}

export const MAX_QUEUES = 5000
export const MAX_DEPTH = 32
/** Three siblings of 33.33% add up; three of 33.3% do not. */
const SUM_TOLERANCE = 0.05

export const newQueue = (name: string, guaranteePercent: number): QueueConfig => ({
  name,
  guaranteePercent,
  maximumPercent: 100,
  children: [],
})

export function initialPlan(): QueuePlan {
  return {
    root: { ...newQueue('root', 100), children: [newQueue('default', 100)] },
    defaultQueue: 'root.default',
  }
}

export const isLeaf = (queue: ResolvedQueue): boolean => queue.config.children.length === 0

/** Every queue by its path, parents before children. */
export function resolveQueues(root: QueueConfig): Map<string, ResolvedQueue> {
  const queues = new Map<string, ResolvedQueue>()
  const visit = (config: QueueConfig, parent?: ResolvedQueue): void => {
    const queue = {
      path: parent ? `${parent.path}.${config.name}` : 'root',
      parent,
      config,
      guarantee: parent ? (parent.guarantee * config.guaranteePercent) / 100 : 1,
      maximum: parent ? (parent.maximum * config.maximumPercent) / 100 : 1,
    }
    queues.set(queue.path, queue)
    for (const child of config.children) visit(child, queue)
  }
  visit(root)
  return queues
}

/** The small addition keeps 30% of 10 from rounding down to 2. */
export const shareOf = (total: Resources, fraction: number): Resources =>
  mapResources((kind) => Math.floor(total[kind] * fraction + 1e-6))

/** The leaf that `name` means: a path, with or without `root.`, or a last part that only one queue has. */
export function findLeaf(queues: Map<string, ResolvedQueue>, name: string, field = 'queue'): ResolvedQueue {
  const exact = queues.get(name) ?? (name.includes('.') ? queues.get(`root.${name}`) : undefined)
  const matches = exact ? [exact] : [...queues.values()].filter(({ config }) => config.name === name)
  const [queue] = matches
  if (!queue) throw new Refusal('unknownQueue', { queue: name }, field)
  if (matches.length > 1) {
    throw new Refusal('ambiguousQueue', { queue: name, matches: matches.map(({ path }) => path) }, field)
  }
  if (!isLeaf(queue)) throw new Refusal('notALeaf', { queue: queue.path }, field)
  return queue
}

function* queueProblems({ path, config, guarantee, maximum }: ResolvedQueue): Generator<Problem> {
  if (!/^[\p{L}\p{N}_-]{1,64}$/u.test(config.name)) {
    yield { code: 'badName', params: { text: config.name }, field: `${path}:name` }
  }
  for (const key of ['guaranteePercent', 'maximumPercent'] as const) {
    if (!(config[key] >= 0 && config[key] <= 100)) {
      yield { code: 'badPercent', params: { text: String(config[key]) }, field: `${path}:${key}` }
    }
  }
  if (guarantee > maximum + 1e-9) {
    yield { code: 'guaranteeOverMaximum', params: { queue: path }, field: `${path}:maximumPercent` }
  }

  const names = new Set<string>()
  let total = 0
  for (const { name, guaranteePercent } of config.children) {
    if (names.has(name)) yield { code: 'nameTaken', params: { name }, field: `${path}.${name}:name` }
    names.add(name)
    total += guaranteePercent
  }
  if (names.size > 0 && Math.abs(total - 100) > SUM_TOLERANCE) {
    yield { code: 'guaranteesDoNotAddUp', params: { queue: path, total }, field: `${path}:children` }
  }
}

/** Each problem's field is `PATH:KEY`. */
export function planProblems(plan: QueuePlan): Problem[] {
  const queues = resolveQueues(plan.root)
  const problems = [...queues.values()].flatMap((queue) => [...queueProblems(queue)])
  const fallback = queues.get(plan.defaultQueue)
  if (!fallback || !isLeaf(fallback)) {
    const code = fallback ? 'notALeaf' : 'unknownQueue'
    problems.push({ code, params: { queue: plan.defaultQueue }, field: 'defaultQueue' })
  }
  return problems
}
