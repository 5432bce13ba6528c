import type { NodeView } from '../../src-main/contract/views'
import type { Sorting } from '../parts/TableHead.vue'

/** Resources go by what is free. */
const KEYS: Record<string, (node: NodeView) => number> = {
  state: ({ state }) => ['unreachable', 'unhealthy', 'draining', 'paused', 'ready'].indexOf(state),
  cpus: ({ free }) => free.cpuMilli,
  memory: ({ free }) => free.memoryMiB,
  gpus: ({ free }) => free.gpus,
  running: ({ runningTasks }) => runningTasks,
  load: ({ reading }) => reading?.load[0] ?? -1,
  diskFree: ({ reading }) => reading?.disk?.freeMiB ?? -1,
}

/** They come in the order of their names. */
export function sortedNodes(nodes: NodeView[], sorting: Sorting | undefined): NodeView[] {
  const key = sorting && KEYS[sorting.term]
  const ascending = key ? nodes.toSorted((a, b) => key(a) - key(b)) : nodes
  return sorting?.order === 'descending' ? ascending.toReversed() : ascending
}
