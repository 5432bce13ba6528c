import { fits, RESOURCE_KINDS, type Resources } from '../../model/resources'
import type { Demand } from '../state'
import type { Host } from './host'

export const mayUse = (job: Pick<Demand, 'node'>, { node }: Host): boolean =>
  !node.lost && (job.node === undefined || job.node === node.name)

export const canTake = (job: Demand, host: Host): boolean =>
  host.ready && fits(job.request, host.free) && mayUse(job, host)

/**
 * How well a node's free room lines up with the request. A memory-heavy task scores highest where most
 * memory is free, so it lands beside CPU-heavy ones and neither resource is stranded.
 */
function alignment(request: Resources, { free, offer }: Host, total: Resources): number {
  let score = 0
  for (const kind of RESOURCE_KINDS) {
    if (request[kind] > 0) score += (request[kind] / total[kind]) * (free[kind] / offer[kind])
  }
  return score
}

export function chooseHost(job: Demand, hosts: Host[], total: Resources): Host | undefined {
  let best: Host | undefined
  let bestScore = -1
  for (const host of hosts) {
    if (!canTake(job, host)) continue
    const score = alignment(job.request, host, total)
    if (score > bestScore) [best, bestScore] = [host, score]
  }
  return best
}
