import { isModel } from '../model/gpu'
import { Refusal, type InputErrors } from '../model/notices'
import { mayAskFor } from '../model/queues/tree'
import { coverage, shortage, sumResources } from '../model/resources'
import type { Ledger } from './ledger'
import { mayUse } from './placement/filters'
import type { Host } from './placement/host'
import { countsAsRunning } from './queues/job-limits'
import { COUNTING, maximumInTheWay } from './queues/share-limits'
import type { QueuedJob, Seat } from './state'

export const allowedHosts = (seat: Seat): Host[] => seat.partition.hosts.filter((host) => mayUse(seat, host))

/** For each model, the most that one node has. */
function cardsOnOffer(hosts: Host[]): InputErrors['noSuchCards']['nodes'] {
  const most = new Map<string, { model: string; memoryMiB: number; count: number }>()
  for (const { node } of hosts) {
    const whole = node.machine.cards.filter(({ partitioned }) => !partitioned)
    for (const { model, memoryMiB } of whole) {
      const count = whole.filter((card) => card.model === model).length
      if (count > (most.get(model)?.count ?? 0)) most.set(model, { model, memoryMiB, count })
    }
  }
  return [...most.values()]
}

function whyNoNodeFits({ request, seats, demand: { cards } }: QueuedJob): Refusal {
  const allowed = seats.flatMap(allowedHosts)
  const offers = allowed.filter((host) => !cards || host.cards.offers(cards)).map(({ offer }) => offer)
  if (cards && allowed.length > 0 && offers.length === 0) {
    const nodes = cardsOnOffer(allowed)
    const isKnownModel = nodes.length === 0 || nodes.some((card) => isModel(card, cards.model ?? ''))
    const field = !isKnownModel ? 'gpuModel' : cards.memoryMiB ? 'gpuMemoryMiB' : 'gpus'
    return new Refusal('noSuchCards', { request: cards, nodes }, field)
  }
  const [largest] = offers.sort((a, b) => coverage(request, b) - coverage(request, a))
  if (!largest) return new Refusal('noNodeMatches', { label: seats[0].partition.label })
  return new Refusal('fitsNoNode', { request, largest }, shortage(request, largest))
}

/** Refuses a job that its queue has no place for, or that could never start. While the lab has no nodes, it may wait. */
export function checkAdmissible(ledger: Ledger, job: QueuedJob, isAccepted = false): void {
  const { seats } = job
  const [{ leaf, partition }] = seats
  if (!mayAskFor(leaf.queue, partition.label)) {
    throw new Refusal(
      'labelNotAllowed',
      { queue: leaf.queue.path, label: partition.label },
      job.demand.placement.label ? 'label' : 'node',
    )
  }
  ledger.jobCounts.checkAccepts(job, isAccepted)
  if (job.waitingTasks === 0 || ledger.hosts.every(({ node }) => node.lost)) return

  const possible = seats.filter((seat) =>
    seat.partition.hosts.some((host) => host.isLargeEnough(seat) && mayUse(seat, host)),
  )
  if (possible.length === 0) throw whyNoNodeFits(job)
  const maximums = possible.map((seat) => maximumInTheWay(seat, COUNTING.nothing))
  if (maximums[0] && maximums.every(Boolean))
    throw new Refusal('overQueueMaximum', maximums[0], maximums[0].resource)
}

export const couldEverStart = ({ seats }: QueuedJob): boolean =>
  seats.some(
    (seat) =>
      !maximumInTheWay(seat, COUNTING.nothing) && allowedHosts(seat).some((host) => host.isLargeEnough(seat)),
  )

/** Refuses a move to a queue that has no place for the job as it stands. `job` must be counted out. */
export function checkMove(ledger: Ledger, job: QueuedJob, moved: QueuedJob): void {
  checkAdmissible(ledger, moved, Boolean(job.demand.part))
  const hold = countsAsRunning(job) && ledger.jobCounts.holdOn(moved)
  if (hold) throw Refusal.of({ ...hold, field: 'queue' })
  for (const { host } of job.bookings) {
    const together = [...job.bookings].filter((other) => other.host.label === host.label)
    const maximum = maximumInTheWay({
      ...ledger.seatOn(host, moved),
      need: sumResources(together.map(({ request }) => request)),
    })
    if (maximum) throw new Refusal('queueAtMaximum', maximum, 'queue')
  }
}
