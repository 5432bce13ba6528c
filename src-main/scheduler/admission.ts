import { Refusal } from '../model/notices'
import { mayAskFor } from '../model/queues/tree'
import { coverage, fits, shortage } from '../model/resources'
import type { Ledger } from './ledger'
import { mayUse } from './placement/filters'
import type { Host } from './placement/host'
import { COUNTING, maximumInTheWay } from './queues/share-limits'
import type { QueuedJob, Seat } from './state'

export const allowedHosts = (seat: Seat): Host[] => seat.partition.hosts.filter((host) => mayUse(seat, host))

function whyNoNodeFits({ request, seats }: QueuedJob): Refusal {
  const offers = seats.flatMap(allowedHosts).map(({ offer }) => offer)
  const [largest] = offers.sort((a, b) => coverage(request, b) - coverage(request, a))
  if (!largest) return new Refusal('noNodeMatches', { label: seats[0].partition.label })
  return new Refusal('fitsNoNode', { request, largest }, shortage(request, largest))
}

/** Refuses a job that its queue has no place for, or that could never start. While the lab has no nodes, it may wait. */
export function checkAdmissible(ledger: Ledger, job: QueuedJob): void {
  const { request, seats } = job
  const [{ leaf, partition }] = seats
  if (!mayAskFor(leaf.queue, partition.label)) {
    throw new Refusal(
      'labelNotAllowed',
      { queue: leaf.queue.path, label: partition.label },
      job.demand.placement.label ? 'label' : 'node',
    )
  }
  ledger.jobCounts.checkAccepts(job)
  if (job.waitingTasks === 0 || ledger.hosts.every(({ node }) => node.lost)) return

  const possible = seats.filter((seat) =>
    seat.partition.hosts.some((host) => fits(request, host.offer) && mayUse(seat, host)),
  )
  if (possible.length === 0) throw whyNoNodeFits(job)
  const maximums = possible.map((seat) => maximumInTheWay(seat, COUNTING.nothing))
  if (maximums[0] && maximums.every(Boolean))
    throw new Refusal('overQueueMaximum', maximums[0], maximums[0].resource)
}
