import type { LabStatus } from '../../contract/views'
import type { NoticeCode } from '../../model/notices'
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
  const partitions = context.scheduler.ledger.partitions()
  const runningTasks = partitions.reduce((sum, { root }) => sum + root.runningTasks, 0)
  const waitingTasks = partitions.reduce(
    (sum, { root, isForGuests }) => sum + (isForGuests ? 0 : root.waitingTasks),
    0,
  )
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
