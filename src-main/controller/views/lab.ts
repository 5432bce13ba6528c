import type { LabStatus, MemberView, QueueView } from '../../contract/views'
import type { NoticeCode } from '../../model/notices'
import { shareOf } from '../../model/queues'
import { addTo, noResources } from '../../model/resources'
import type { Lab } from '../lab'

const NETWORK_FAULTS: (NoticeCode | undefined)[] = [
  'hostNotFound',
  'hostUnreachable',
  'connectionRefused',
  'connectionLost',
  'notSsh',
]

export function labStatus({ context, fleet }: Lab): LabStatus {
  const nodes = fleet.all()
  const remote = nodes.filter(({ record }) => record.ssh && !record.lost)
  const { runningTasks, waitingTasks } = context.scheduler.root
  return {
    pid: context.host.pid,
    dataFolder: context.host.dataFolder,
    nodes: nodes.length,
    readyNodes: nodes.filter(({ state }) => state === 'ready').length,
    runningTasks,
    waitingTasks,
    hasJobs: !context.store.jobs.isEmpty(),
    networkDown: remote.length > 0 && remote.every(({ problem }) => NETWORK_FAULTS.includes(problem?.code)),
    canUseThisComputer: context.connector.canUseThisComputer && nodes.every(({ record }) => record.ssh),
  }
}

const percent = (fraction: number): number => Number((fraction * 100).toFixed(6))

export function queueList({ context: { scheduler }, queues }: Lab): QueueView[] {
  return [...scheduler.queues.values()].map(
    ({ resolved, leaf, maximum, used, runningTasks, waitingTasks }) => ({
      path: resolved.path,
      leaf: leaf !== undefined,
      isDefault: resolved.path === queues.plan.defaultQueue,
      guaranteedPercent: percent(resolved.guarantee),
      maximumPercent: percent(resolved.maximum),
      guaranteed: shareOf(scheduler.total, resolved.guarantee),
      ...{ maximum, used: { ...used }, runningTasks, waitingTasks },
    }),
  )
}

export function memberList({ context, members }: Lab): MemberView[] {
  const names = [...members.names].sort()
  const views = new Map(
    names.map((name) => [name, { name, used: noResources(), runningTasks: 0, waitingTasks: 0 }]),
  )
  for (const { leaf } of context.scheduler.queues.values()) {
    for (const [name, share] of leaf?.members ?? []) {
      const view = views.get(name)
      if (!view) continue
      addTo(view.used, share.used)
      view.runningTasks += share.runningTasks
      view.waitingTasks += share.waitingTasks
    }
  }
  return [...views.values()]
}
