import type { IgnoredBecause } from '../../../model/format-notices'
import { isLeaf, resolveQueues, type Queue, type Queues } from '../../../model/queues/tree'
import type { Draft } from '../read-file'
import type { Reading } from '../reading'
import { HADOOP1, YARN } from './keys'
import type { Properties } from './properties'
import { HADOOP1_QUEUE_KEYS } from './read-hadoop1'

const LEAF_KEYS = [
  'minimum-user-limit-percent',
  'user-limit-factor',
  'maximum-am-resource-percent',
  'maximum-applications',
]
const PARENT_KEYS = ['allow-zero-capacity-sum']
const QUEUE_KEYS = [
  ...LEAF_KEYS,
  ...PARENT_KEYS,
  ...[
    'queues',
    'capacity',
    'maximum-capacity',
    'state',
    'priority',
    'ordering-policy',
    'max-parallel-apps',
    'weight',
  ],
  ...['acl_submit_applications', 'acl_administer_queue', 'disable_preemption'],
  ...['accessible-node-labels', 'default-node-label-expression'],
]

/** Keys that Hadoop knows and Labyard has no use for. The first match gives the reason. */
const KNOWN: [RegExp, IgnoredBecause][] = [
  [/auto-create-child-queue|auto-queue-creation|leaf-queue-template|queue-management/, 'createsQueues'],
  [/mapping-rule-json-file$/, 'otherFile'],
  [/^(yarn\.acl\.enable|mapred\.acls\.enabled)$/, 'accessAlwaysChecked'],
  [/monitoring_interval$|total_preemption_per_round$|natural_termination_factor$/, 'preemptionPace'],
  [
    /locality|per-node-heartbeat|fail-fast|schedule-asynchronously|multi-node|reservations-continue/,
    'hadoopTuning',
  ],
  [
    /init-poll-interval$|init-worker-threads$|scheduler\.monitor\.policies$|scheduler\.class$/,
    'hadoopTuning',
  ],
  [
    /application-lifetime$|application[-_](max_)?priority$|workflow-priority|maximum-allocation|minimum-allocation/,
    'noSuchSetting',
  ],
  [
    /intra-queue-preemption|\.preemption\.|reservable$|reservation|ordering-policy\.fair\.|\.acl_application/,
    'noSuchSetting',
  ],
  [/\.accessible-node-labels\.[^.]{1,64}\.maximum-am-resource-percent$/, 'noSuchSetting'],
]

/** The deepest existing queue that `key` starts with, and the rest of the key. */
function splitAtQueue(key: string, queues: Queues): { queue?: Queue; rest: string } {
  let queue: Queue | undefined
  for (
    let dot = key.indexOf('.');
    dot >= 0 && queues.has(key.slice(0, dot));
    dot = key.indexOf('.', dot + 1)
  ) {
    queue = queues.get(key.slice(0, dot))
  }
  return { queue, rest: queue ? key.slice(queue.path.length + 1) : key }
}

const lastPart = (key: string): string => key.slice(key.lastIndexOf('.') + 1)

function whyYarnKey(key: string, queues: Queues): IgnoredBecause {
  const { queue, rest } = splitAtQueue(key, queues)
  if (!QUEUE_KEYS.includes(lastPart(rest))) return 'unknown'
  if (!queue) return 'misplaced'
  if (rest.includes('.')) return 'queueNotListed'
  if (LEAF_KEYS.includes(rest)) return 'onlyForLeaves'
  return PARENT_KEYS.includes(rest) && isLeaf(queue) ? 'onlyForParents' : 'unknown'
}

function whyHadoop1Key(key: string, format: Draft['format']): IgnoredBecause {
  const isQueueKey = HADOOP1_QUEUE_KEYS.some((known) => known === lastPart(key).replace(/^default-/, ''))
  if (format !== 'hadoop1') return isQueueKey || key === 'maximum-system-jobs' ? 'yarnKeyDecides' : 'unknown'
  if (!isQueueKey) return 'unknown'
  return key.startsWith('queue.') ? 'queueNotListed' : 'misplaced'
}

/** Lists every key that no reader asked for, with the reason. */
export function ignoreLeftovers({ plan, format }: Draft, properties: Properties, reading: Reading): void {
  const queues = resolveQueues(plan.root)
  const why = (key: string): IgnoredBecause => {
    const byPlace = key.startsWith(YARN)
      ? whyYarnKey(key.slice(YARN.length), queues)
      : key.startsWith(HADOOP1)
        ? whyHadoop1Key(key.slice(HADOOP1.length), format)
        : 'unknown'
    if (format === 'hadoop1' && key.startsWith(`${YARN}root.`)) return 'queueNotListed'
    return KNOWN.find(([pattern]) => pattern.test(key))?.[1] ?? byPlace
  }
  for (const key of properties.untaken()) reading.ignore(key, why(key))
}
