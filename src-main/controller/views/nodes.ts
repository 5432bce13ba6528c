import type { NodeDetail, NodeView } from '../../contract/views'
import { rootOf } from '../../model/node'
import { mapResources } from '../../model/resources'
import { labelOf } from '../../nodes/ssh/handshake'
import { fingerprintOf } from '../../nodes/ssh/host-keys'
import { maySeeInside } from '../access'
import type { Call } from '../call'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

export function nodeView(lab: Lab, node: LiveNode): NodeView {
  const { record, state, problem, unreachableSince, reading } = node
  const { name, ssh, machine, settings } = record
  const { offer, booked, outside, free } = lab.context.scheduler.host(record.id)
  return {
    ...{ name, state, problem, unreachableSince, machine, settings, offer, outside },
    address: ssh && `${ssh.user}@${labelOf(ssh)}`,
    fingerprint: ssh && fingerprintOf(ssh.hostKey),
    root: rootOf(record),
    booked: { ...booked },
    free: mapResources((kind) => (state === 'ready' ? Math.max(0, free[kind]) : 0)),
    runningTasks: lab.attempts.on(node).size,
    reading: reading ? { ...reading, tasks: {} } : null,
  }
}

export function nodeDetail({ lab, caller }: Call, node: LiveNode): NodeDetail {
  const tasks = [...lab.attempts.on(node).values()].map(({ job: { record }, usage }) => {
    return {
      jobId: record.id,
      jobName: maySeeInside(caller, record) ? record.name : '',
      member: record.member,
      request: record.spec.request,
      usage,
    }
  })
  return { ...nodeView(lab, node), tasks, hasOutputs: lab.context.store.jobs.hasAttemptsOn(node.record.id) }
}
