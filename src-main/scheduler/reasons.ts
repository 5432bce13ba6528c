import { notice, Refusal, type WaitingReason } from '../model/notices'
import { fits, mapResources, RESOURCE_KINDS, shortage, type Resources } from '../model/resources'
import { mayUse } from './placement/choose'
import type { Host } from './placement/host'
import { maximumInTheWay, type Queue } from './queues/tree'
import type { Demand, QueuedJob } from './state'

/** The fraction of the request that `room` covers, in the resource that it is shortest of. */
const coverage = (request: Resources, room: Resources): number =>
  Math.min(...RESOURCE_KINDS.map((kind) => (request[kind] > 0 ? room[kind] / request[kind] : Infinity)))

function closest(request: Resources, hosts: Host[], room: 'offer' | 'free'): Host {
  return hosts.reduce((best, host) =>
    coverage(request, host[room]) > coverage(request, best[room]) ? host : best,
  )
}

/** Refuses a request that could never start. With no nodes there is nothing to judge by, so it may wait. */
export function checkCouldStart(job: Pick<Demand, 'request' | 'node'>, queue: Queue, hosts: Host[]): void {
  const allowed = hosts.filter((host) => mayUse(job, host))
  if (allowed.length === 0) return
  const { request } = job
  const largest = closest(request, allowed, 'offer').offer
  const short = shortage(request, largest)
  if (short) throw new Refusal('fitsNoNode', { request, largest }, short)
  const maximum = maximumInTheWay(queue, request, true)
  if (maximum) throw new Refusal('overQueueMaximum', maximum, maximum.resource)
}

export function whyWaiting(job: QueuedJob, hosts: Host[]): WaitingReason {
  const { request, node } = job
  if (hosts.length === 0) return notice('noNodes', {})
  const allowed = hosts.filter((host) => mayUse(job, host))
  const large = allowed.filter(({ offer }) => fits(request, offer))
  if (allowed.length > 0 && large.length === 0) return notice('noNodeLargeEnough', { request })
  const ready = large.filter((host) => host.ready)
  if (ready.length === 0) return node ? notice('nodeUnavailable', { node }) : notice('nodesUnavailable', {})

  const maximum = maximumInTheWay(job.leaf.queue, request)
  if (maximum) return notice('queueAtMaximum', maximum)

  const unbooked = ready.filter(({ offer, booked }) =>
    fits(
      request,
      mapResources((kind) => offer[kind] - booked[kind]),
    ),
  )
  const host = closest(request, unbooked.length > 0 ? unbooked : ready, 'free')
  const resource = shortage(request, host.free)
  if (!resource) return notice('starting', {})
  const needed = request[resource]
  return unbooked.length > 0
    ? notice('outsideUse', { resource, needed, node: host.node.name, outside: host.outside[resource] })
    : notice('resourcesBooked', { resource, needed, mostFree: Math.max(0, host.free[resource]) })
}
