import type { LabStatus } from '../../contract/views'
import type { NoticeCode } from '../../model/notices'
import type { Call } from '../call'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

const NETWORK_FAULTS: (NoticeCode | undefined)[] = [
  'hostNotFound',
  'hostUnreachable',
  'connectionRefused',
  'connectionLost',
  'notSsh',
  'localNetworkBlocked',
  'proxyFailed',
  'sshFailed',
]

export function labState({ context, fleet, jobs, members }: Lab): Omit<LabStatus, 'you' | 'station'> {
  const { version, station } = context.host
  const nodes = fleet.all()
  const remote = nodes.filter(({ record }) => record.ssh && !record.lost)
  const partitions = context.scheduler.ledger.partitions()
  const runningTasks = partitions.reduce((sum, { root }) => sum + root.runningTasks, 0)
  let waitingTasks = 0
  for (const { record, tasks } of jobs.live.values()) if (!record.held) waitingTasks += tasks.counts.waiting
  const { authority, recovery } = context
  const networkDown =
    remote.length > 0 && remote.every(({ problem }) => NETWORK_FAULTS.includes(problem?.code))
  const isBlocked = ({ problem }: LiveNode) => problem?.code === 'localNetworkBlocked'
  return {
    version,
    now: context.clock.now(),
    isDemo: context.host.isDemo ?? false,
    pid: context.host.pid,
    dataFolder: context.host.dataFolder,
    nodes: nodes.length,
    readyNodes: nodes.filter(({ state }) => state === 'ready').length,
    runningTasks,
    waitingTasks,
    hasJobs: context.store.jobs.lastId() > 0,
    networkDown,
    networkProblem: (networkDown && remote.find(isBlocked)?.problem) || null,
    superseded: authority.refusal ?? null,
    recovery: recovery.isHolding
      ? { backupAt: recovery.backupAt, unheard: recovery.unheard.map(({ record }) => record.name) }
      : null,
    unconfirmedMembers: members.all.filter(({ unconfirmed }) => unconfirmed).length,
    canUseThisComputer:
      !station && context.connector.canUseThisComputer && nodes.every(({ record }) => record.ssh),
  }
}

export function labStatus({ lab, caller }: Call): LabStatus {
  const { station } = lab.context.host
  return {
    ...labState(lab),
    ...(!caller.admin && { dataFolder: '' }),
    you: { name: caller.name, admin: caller.admin, isOwner: lab.members.isOwner(caller) },
    station: station ? { node: station.node, address: station.address } : null,
  }
}
