import { DEFAULTS, type Inherited, type QueueConfig } from './config'

/** A queue in its place in the tree. */
export interface Queue {
  path: string
  config: QueueConfig
  parent: Queue | undefined
  children: Queue[]
  /** This queue, then its ancestors. */
  lineage: Queue[]
  settings: Inherited
}

/** By path, parents before children. */
export type Queues = Map<string, Queue>

export const INHERITED_KEYS = Object.keys(DEFAULTS) as (keyof Inherited)[]

function inherit(config: QueueConfig, inherited: Inherited): Inherited {
  const own = INHERITED_KEYS.filter((key) => config[key] !== undefined)
  return own.length === 0
    ? inherited
    : { ...inherited, ...Object.fromEntries(own.map((key) => [key, config[key]])) }
}

/** Every queue, parents before children, even where a draft gives two the same path. */
export function listQueues(root: QueueConfig): Queue[] {
  const queues: Queue[] = []
  const visit = (config: QueueConfig, parent?: Queue): void => {
    const path = parent ? `${parent.path}.${config.name}` : 'root'
    const queue: Queue = {
      path,
      config,
      parent,
      children: [],
      lineage: [],
      settings: inherit(config, parent?.settings ?? DEFAULTS),
    }
    queue.lineage = [queue, ...(parent?.lineage ?? [])]
    parent?.children.push(queue)
    queues.push(queue)
    for (const child of config.children) visit(child, queue)
  }
  visit(root)
  return queues
}

export const resolveQueues = (root: QueueConfig): Queues =>
  new Map(listQueues(root).map((queue) => [queue.path, queue]))

/** Root takes no jobs, even with nothing under it. */
export const isLeaf = (queue: Queue): boolean => queue.children.length === 0 && queue.parent !== undefined

/** The queue whose being stopped closes this one. */
export const stoppedBy = (queue: Queue): Queue | undefined =>
  queue.lineage.findLast(({ config }) => config.stopped)

export const mayAskFor = ({ settings }: Queue, label: string): boolean =>
  label === '' || (settings.labels?.includes(label) ?? true)
