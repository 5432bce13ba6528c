import type { Endings, WaitingReasons } from '../../../model/notices'
import type { ResourceKind } from '../../../model/resources'
import { formatAmount, formatDuration, formatResources } from '../../../model/units'
import type { Words } from '../catalogue'

export const amountOf = (resource: ResourceKind, amount: number): string =>
  formatAmount(resource, amount) + (resource === 'memoryMiB' ? ' of memory' : '')

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`

const EXIT_HINTS: Record<number, string> = {
  126: 'the program could not be run',
  127: 'the program was not found',
  134: 'it aborted',
  137: 'it was killed, perhaps for lack of memory',
  139: 'a segmentation fault',
  143: 'it was told to terminate',
}

export const waitingReasons: Words<WaitingReasons> = {
  noNodes: () => 'The lab has no nodes yet. Add one and this job starts.',
  nodesUnavailable: () => 'No node that is large enough is ready. See Nodes for the cause.',
  nodeUnavailable: ({ node }) => `It must run on ${node}, which is not ready.`,
  noNodeLargeEnough: ({ request }) => `No node offers ${formatResources(request)}.`,
  resourcesBooked: ({ resource, needed, mostFree }) =>
    `It needs ${amountOf(resource, needed)}. Running jobs leave at most ${formatAmount(resource, mostFree)} free on a node that could take it.`,
  outsideUse: ({ resource, needed, node, outside }) =>
    `It needs ${amountOf(resource, needed)}. It would fit on ${node}, but work outside Labyard uses ${formatAmount(resource, outside)} there.`,
  queueAtMaximum: ({ queue, resource, maximum }) =>
    `It would take ${queue} past its maximum of ${amountOf(resource, maximum)}.`,
  starting: () => 'It is about to start.',
}

export const endings: Words<Endings> = {
  exited: ({ code }) =>
    `Exited with code ${code}${code in EXIT_HINTS ? `, which usually means ${EXIT_HINTS[code]}` : ''}.`,
  cancelled: () => 'Cancelled.',
  timeLimit: ({ seconds }) => `Stopped at its time limit of ${formatDuration(seconds)}.`,
  noFolder: ({ folder, node }) =>
    `The working folder ${folder} does not exist on ${node}, or may not be entered.`,
  rebooted: ({ node }) => `${node} restarted before the task ended.`,
  vanished: ({ node }) =>
    `Something outside Labyard killed the task's runner or deleted its folder on ${node}, so its exit code is not known.`,
  lost: ({ node }) => `${node} was declared lost, so the result is not known.`,
}
