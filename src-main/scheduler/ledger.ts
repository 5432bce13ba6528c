import { partOfCard, suits } from '../model/gpu'
import { requiredNode } from '../model/job'
import { known } from '../model/known'
import type { QueuePlan } from '../model/queues/config'
import { jobLimitsOf, roundedMemory, type QueueJobLimits } from '../model/queues/limits'
import { resolveQueues, type Queue, type Queues } from '../model/queues/tree'
import { addTo, mapResources, noResources, type Resources } from '../model/resources'
import type { Host } from './placement/host'
import { JobCounts } from './queues/job-limits'
import { laneOf } from './queues/lanes'
import { Partition } from './queues/partition'
import { isPreemptible, type Booking, type Claim, type Demand, type QueuedJob, type Seat } from './state'

type Sign = 1 | -1

/**
 * The sums and indexes that follow from one plan and one set of nodes. Every change to a job, booking or
 * claim counts it out, changes it and counts it in again, so the sums cannot drift.
 */
export class Ledger {
  readonly queues: Queues
  readonly jobCounts: JobCounts
  readonly claims = new Set<Claim>()
  /** Work that cannot start is parked for the epoch, and only an event that could help it begins another. */
  epoch = 0
  private pauses = 0
  private readonly homes = new Map<string, Partition>()
  private readonly lenders: Partition[] = []
  private readonly jobLimits = new Map<Queue, QueueJobLimits>()

  constructor(
    readonly plan: QueuePlan,
    readonly hosts: Host[],
  ) {
    this.queues = resolveQueues(plan.root)
    this.jobCounts = new JobCounts(plan, (queue) => this.jobLimitsOf(queue))
    for (const label of new Set(['', ...hosts.map((host) => host.label)])) {
      const home = this.partition(label)
      if (!plan.sharedLabels.includes(label)) continue
      home.twin = new Partition(label, true, home.hosts, plan, this.queues)
      home.twin.twin = home
      this.lenders.push(home.twin)
    }
  }

  /** Guests come last, since they may have only what is left. */
  partitions(): Partition[] {
    return [...this.homes.values(), ...this.lenders]
  }

  partition(label: string): Partition {
    const partition =
      this.homes.get(label) ??
      new Partition(
        label,
        false,
        this.hosts.filter((host) => host.label === label),
        this.plan,
        this.queues,
      )
    this.homes.set(label, partition)
    return partition
  }

  resize(): void {
    for (const partition of this.partitions()) partition.resize()
    this.jobLimits.clear()
    this.epoch++
  }

  jobLimitsOf(queue: Queue): QueueJobLimits {
    let limits = this.jobLimits.get(queue)
    if (!limits) {
      const inUse = [...this.homes.values()].filter(({ hosts }) => hosts.length > 0)
      // With no nodes a guarantee by amount is nothing yet, which must not close the queue.
      const guarantees = inUse.map((partition) => partition.share(queue.path).fractions.guarantee.memoryMiB)
      this.jobLimits.set(
        queue,
        (limits = jobLimitsOf(queue, inUse.length > 0 ? Math.max(...guarantees) : 1, this.plan)),
      )
    }
    return limits
  }

  /** Points a job at its places in this ledger, without counting it. */
  seat(job: Omit<QueuedJob, 'seats' | 'tallies' | 'request'>): QueuedJob {
    const { demand } = job
    const queue = known(this.queues.get(demand.queue))
    const seated = Object.assign(job, {
      request: this.requestOf(demand),
      tallies: this.jobCounts.talliesFor(queue, demand),
    }) as QueuedJob
    const label = this.labelFor(demand, queue)
    seated.seats = [
      this.seatIn(this.partition(label), seated),
      ...(label === '' ? this.lenders : []).map((lender) => this.seatIn(lender, seated)),
    ]
    return seated
  }

  /** A task that runs on a node whose label has since changed is counted where it runs. */
  seatOn(host: Host, job: QueuedJob): Seat {
    return (
      job.seats.find(({ partition }) => partition.label === host.label) ??
      this.seatIn(this.partition(host.label), job)
    )
  }

  /** Makes a change to a job's waiting tasks, bookings or claims. */
  change(job: QueuedJob, work: () => void): void {
    const wasInLine = job.waitingTasks > job.claims.size
    this.countJob(job, -1)
    work()
    this.countJob(job, 1)
    if (wasInLine !== job.waitingTasks > job.claims.size)
      for (const seat of job.seats) this.countInLine(seat, wasInLine ? -1 : 1)
  }

  /** Counts a whole job in or out. It must hold no claim. */
  countWhole(job: QueuedJob, sign: Sign, now: number): void {
    this.countJob(job, sign)
    if (job.waitingTasks > 0) for (const seat of job.seats) this.countInLine(seat, sign)
    for (const booking of job.bookings) {
      if (sign > 0) booking.seat = this.seatOn(booking.host, job)
      this.countBooking(booking, sign, now)
    }
  }

  countBooking(booking: Booking, sign: Sign, now: number): void {
    const { seat, request, state } = booking
    const preemptible = isPreemptible(seat) ? sign : 0
    for (const usage of seat.usages) {
      usage.recentUse(now, seat.partition.compared)
      usage.forget()
      usage.runningTasks += sign
      usage.preemptibleTasks += preemptible
      if (seat.job.demand.driver) addTo(usage.drivers, request, sign)
      addTo(state === 'leaving' ? usage.leaving : usage.used, request, sign)
    }
    booking.host.book(booking, sign)
    if (state !== 'paused') return
    const cpu = { ...noResources(), cpuMilli: request.cpuMilli }
    for (const usage of seat.usages) {
      addTo(usage.used, cpu, -sign)
      addTo(usage.wanted, cpu, sign)
    }
    if (sign > 0)
      booking.turn = {
        ...seat,
        need: cpu,
        since: booking.changedAt,
        paused: booking,
        lane: `paused ${this.pauses++}`,
      }
    this.countInLine(known(booking.turn), sign)
  }

  countClaim(claim: Claim, sign: Sign): void {
    const { seat, host } = claim
    this.change(seat.job, () => {
      for (const claims of [this.claims, seat.job.claims]) claims[sign > 0 ? 'add' : 'delete'](claim)
      host.claims = sign > 0 ? [...host.claims, claim] : host.claims.filter((other) => other !== claim)
    })
    host.cards.promise(claim, sign)
    if (!claim.firm) seat.partition.reservations += sign
    for (const usage of seat.usages) {
      usage.forget()
      addTo(usage.used, seat.need, sign)
      addTo(usage.claimed, seat.need, sign)
      if (seat.job.demand.driver) addTo(usage.drivers, seat.need, sign)
    }
    if (sign < 0) this.epoch++
  }

  private countJob(job: QueuedJob, sign: Sign): void {
    this.jobCounts.count(job, sign)
    addTo(job.held, job.request, sign * (job.bookings.size + job.claims.size))
    for (const { usages, leaf } of job.seats) {
      for (const usage of usages) {
        usage.waitingTasks += sign * job.waitingTasks
        addTo(usage.wanted, job.request, sign * (job.waitingTasks - job.claims.size))
      }
      // A member's limit moves with who else is waiting.
      for (const share of leaf.lineage) share.parkedIn = -1
    }
  }

  private countInLine(seat: Seat, sign: Sign): void {
    seat.leaf.lanes[sign > 0 ? 'enter' : 'leave'](seat)
    for (const usage of seat.usages) {
      usage.seats += sign
      if (usage.waitingTasks === 0) usage.shortSince = {}
    }
    for (const share of seat.leaf.lineage) {
      share.parkedIn = -1
      if (sign < 0) continue
      const { smallestNeed, seats } = share
      share.smallestNeed =
        seats === 1 ? seat.need : mapResources((kind) => Math.min(smallestNeed[kind], seat.need[kind]))
    }
  }

  private requestOf({ request, expected, cards }: Demand): Resources {
    const memoryMiB = roundedMemory(Math.max(request.memoryMiB, expected?.memoryMiB ?? 0), this.plan)
    if (cards?.memoryMiB === undefined) return { ...request, memoryMiB }
    // Its card is not known yet, so it counts against its queue as a part of the largest that it could get.
    let largest = cards.memoryMiB
    for (const { node } of this.hosts)
      for (const card of node.machine.cards)
        if (card.memoryMiB > largest && suits(card, cards)) largest = card.memoryMiB
    return { ...request, memoryMiB, gpus: partOfCard(cards.memoryMiB, largest) }
  }

  /** A job that must run on one node has that node's label. */
  private labelFor({ placement }: Demand, queue: Queue): string {
    const name = requiredNode(placement)
    const required = name === undefined ? undefined : this.hosts.find((host) => host.node.name === name)
    return placement.label ?? required?.label ?? queue.settings.defaultLabel
  }

  private seatIn(partition: Partition, job: QueuedJob): Seat {
    const { demand } = job
    const leaf = partition.share(demand.queue)
    const member = partition.memberIn(leaf, demand.member)
    const priority = leaf.queue.settings.priorities ? demand.priority : 0
    return {
      job,
      partition,
      leaf,
      member,
      usages: [member, ...leaf.lineage],
      need: job.request,
      priority,
      since: demand.submittedAt,
      paused: undefined,
      lane: laneOf(demand),
    }
  }
}
