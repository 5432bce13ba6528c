import type { CardReading } from '../model/gpu'
import { known } from '../model/known'
import type { LabNode } from '../model/node'
import type { WaitingReason } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import { roundedMemory } from '../model/queues/limits'
import type { Reading, TaskUsage } from '../model/reading'
import { noResources, type Resources } from '../model/resources'
import { allowedHosts, checkAdmissible, checkMove, couldEverStart } from './admission'
import { serveClaims } from './claims'
import { Ledger } from './ledger'
import { Host } from './placement/host'
import { Mix } from './placement/mix'
import { likelyCpu } from './placement/scores'
import { restoreShares } from './preemption/restore'
import { rotateSlices } from './preemption/slices'
import { whyWaiting } from './reasons'
import { checkResize } from './resizing'
import { Round } from './round'
import { Serving } from './serving'
import type { Booking, Decision, Demand, QueuedJob } from './state'

/** Looking for tasks to preempt costs as much as there is running, so it is done no more often than this. */
const PREEMPTION_INTERVAL_MS = 1000

const keyOf = (id: number, part = 0): number | string => (part === 0 ? id : `${id} ${part}`)

/** Decides which task runs where. It has no I/O, clock or randomness: time is always an argument. */
export class Scheduler {
  ledger: Ledger
  private readonly hosts = new Map<string, Host>()
  private readonly jobs = new Map<number | string, QueuedJob>()
  private readonly mix = new Mix()
  /** The time of the last event that gave one. */
  private now = 0
  private nextPreemptionAt = -Infinity
  /** When time alone may next change an outcome. */
  private wakeAt = Infinity

  constructor(plan: QueuePlan) {
    this.ledger = new Ledger(plan, [])
  }

  host(nodeId: string): Host {
    return known(this.hosts.get(nodeId))
  }

  /** Rebuilds the ledger around the unfinished jobs, whose leaves must all be in `plan`. */
  configure(plan: QueuePlan, renew: (demand: Demand) => Demand = (same) => same): void {
    for (const claim of this.ledger.claims) claim.seat.job.claims.clear()
    for (const host of this.hosts.values()) host.clear()
    this.ledger = new Ledger(plan, [...this.hosts.values()])
    for (const { held } of this.jobs.values()) Object.assign(held, noResources())
    for (const job of this.jobs.values()) {
      job.demand = renew(job.demand)
      this.ledger.countWhole(this.ledger.seat(job), 1, this.now)
    }
  }

  setNode(node: LabNode): void {
    this.setNodes([node])
  }

  /** The ledger is rebuilt once for all of them. */
  setNodes(nodes: LabNode[]): void {
    // What jobs book, and where they wait, follow from these.
    const shapeOf = ({ settings, machine }: LabNode) => JSON.stringify([settings.label, machine.cards])
    let isAlike = true
    for (const node of nodes) {
      const before = this.hosts.get(node.id)?.node
      const host = this.hosts.get(node.id) ?? new Host(node, this.mix)
      host.update(node)
      this.hosts.set(node.id, host)
      isAlike &&= before !== undefined && shapeOf(before) === shapeOf(node)
    }
    if (isAlike) this.ledger.resize()
    else this.configure(this.ledger.plan)
  }

  /** The node must have no bookings. */
  removeNode(nodeId: string): void {
    this.hosts.delete(nodeId)
    this.configure(this.ledger.plan)
  }

  setReady(nodeId: string, ready: boolean, more?: Pick<Host, 'reachable' | 'closedBy'>): void {
    Object.assign(this.host(nodeId), { ready, reachable: ready }, more).onRoomChanged()
    this.ledger.epoch++
  }

  observe(nodeId: string, reading: Reading): void {
    this.host(nodeId).observe(reading)
    this.ledger.epoch++
  }

  /** Whether a task that is about to be launched may still have its cards, given a fresh reading of them. */
  recheckCards(booking: Booking, cards: CardReading[]): boolean {
    this.ledger.epoch++
    return booking.host.recheckCards(booking, cards)
  }

  observeUse(booking: Booking, usage: TaskUsage): void {
    booking.host.observeUse(booking, usage)
    this.ledger.epoch++
  }

  /** The leaves of a plan that is not in force which would refuse `demand` on today's nodes. */
  leavesRefusing(plan: QueuePlan, demand: Omit<Demand, 'queue'>): string[] {
    const ledger = new Ledger(plan, this.ledger.hosts)
    return ledger.partition('').leaves.flatMap(({ queue: { path } }) => {
      try {
        checkAdmissible(ledger, this.seated({ ...demand, queue: path }, 1, false, ledger))
        return []
      } catch {
        return path
      }
    })
  }

  /** Throws the refusal that a new job would get, or one that `isAccepted` in that queue already. */
  checkAdmissible(demand: Demand, isAccepted = false): void {
    checkAdmissible(this.ledger, this.seated(demand, demand.taskCount, false), isAccepted)
  }

  checkGrowth(jobId: number, tasks: number): void {
    this.ledger.jobCounts.checkGrowth(this.job(jobId), tasks)
  }

  /** Whether the job would start on today's nodes if they were idle. */
  couldEverStart(demand: Demand): boolean {
    return couldEverStart(this.seated(demand, 1, false))
  }

  /** The nodes that could hold the job if they were idle and took work. */
  hostsFor(demand: Demand): Host[] {
    const { seats } = this.seated(demand, 1, false)
    return seats.flatMap((seat) => allowedHosts(seat).filter((host) => host.isLargeEnough(seat)))
  }

  /** After a change to which nodes have what jobs require. */
  reconsider(): void {
    this.ledger.epoch++
  }

  demandOf(jobId: number, part = 0): Demand | undefined {
    return this.jobs.get(keyOf(jobId, part))?.demand
  }

  addJob(demand: Demand, waitingTasks = demand.taskCount, hasStarted = false): void {
    const job = this.seated(demand, waitingTasks, hasStarted)
    if (demand.part) job.held = this.job(demand.id).held
    this.jobs.set(keyOf(demand.id, demand.part), job)
    this.ledger.countWhole(job, 1, this.now)
    const { cards, taskCount: tasks } = demand
    if (cards)
      this.mix.note({ cpuMilli: likelyCpu(job.seats[0]), memoryMiB: job.request.memoryMiB, cards, tasks })
  }

  /** Gives a job another priority or queue. A queue that has no place for it refuses, and nothing changes. */
  updateJob(demand: Demand, isGranted = false): void {
    const job = this.job(demand.id, demand.part)
    const { ledger } = this
    for (const claim of job.claims) ledger.countClaim(claim, -1)
    ledger.countWhole(job, -1, this.now)
    try {
      if (demand.queue !== job.demand.queue && !isGranted)
        checkMove(ledger, job, this.seated(demand, job.waitingTasks, false))
      job.demand = demand
    } finally {
      ledger.countWhole(ledger.seat(job), 1, this.now)
      ledger.epoch++
    }
  }

  setWaiting(jobId: number, tasks: number, part = 0): void {
    const job = this.job(jobId, part)
    for (const claim of [...job.claims].slice(tasks)) this.ledger.countClaim(claim, -1)
    this.ledger.change(job, () => (job.waitingTasks = tasks))
  }

  /** For a job with nothing left waiting or running. */
  removeJob(jobId: number, part = 0): void {
    const job = this.job(jobId, part)
    this.ledger.countWhole(job, -1, this.now)
    this.jobs.delete(keyOf(jobId, part))
    if (job.tallies.length > 0) this.ledger.epoch++
  }

  /** Books a task that is on its node already. */
  book(
    { id, part }: Pick<Demand, 'id' | 'part'>,
    nodeId: string,
    as: Pick<Booking, 'state' | 'startedAt' | 'cards'>,
    now: number,
  ): Booking {
    const host = this.host(nodeId)
    return this.roundAt(now).book(this.ledger.seatOn(host, this.job(id, part)), host, as.cards, as, 0)
  }

  /** Throws if there is no room for the new size, unless it `isGranted` already. */
  resize(
    booking: Booking,
    { cpuMilli, memoryMiB }: Omit<Resources, 'gpus'>,
    now: number,
    isGranted = false,
  ): void {
    const { ledger } = this
    const request = { ...booking.request, cpuMilli, memoryMiB: roundedMemory(memoryMiB, ledger.plan) }
    if (!isGranted) checkResize(booking, request)
    ledger.countBooking(booking, -1, (this.now = now))
    booking.request = request
    ledger.countBooking(booking, 1, now)
    ledger.epoch++
  }

  /** For a task that has been told to stop: its room is on its way, so nothing need be preempted for it. */
  markLeaving(booking: Booking, now: number): void {
    this.roundAt(now).setState(booking, 'leaving')
  }

  release(booking: Booking, now: number): void {
    const { job } = booking.seat
    this.ledger.countBooking(booking, -1, (this.now = now))
    this.ledger.change(job, () => job.bookings.delete(booking))
    this.ledger.epoch++
  }

  /** Books every move that can be made now. Another pass is due at `wakeAt` even if nothing happens. */
  pass(now: number): { decisions: Decision[]; wakeAt: number } {
    const round = this.roundAt(now)
    const { ledger } = this
    if (now >= this.wakeAt) ledger.epoch++
    this.serve(round)

    const servedEpoch = ledger.epoch
    // The clock may have been set back.
    this.nextPreemptionAt = Math.min(this.nextPreemptionAt, now + PREEMPTION_INTERVAL_MS)
    const busy = ledger.partitions().filter(({ root }) => root.seats + root.waitingTasks > 0)
    if (busy.length > 0 && now < this.nextPreemptionAt) round.wake(this.nextPreemptionAt)
    else if (busy.length > 0) {
      this.nextPreemptionAt = now + PREEMPTION_INTERVAL_MS
      for (const partition of busy) {
        if (!partition.isForGuests) restoreShares(round, partition)
        rotateSlices(round, partition)
      }
    }
    if (ledger.epoch !== servedEpoch) this.serve(round)

    this.wakeAt = Math.min(round.wakeAt, this.wakeAt > now ? this.wakeAt : Infinity)
    return { decisions: round.decisions, wakeAt: this.wakeAt }
  }

  whyWaiting(jobId: number, now: number, part = 0): WaitingReason | null {
    const job = this.jobs.get(keyOf(jobId, part))
    return job && job.waitingTasks > 0 ? whyWaiting(this.ledger, job, now) : null
  }

  private serve(round: Round): void {
    const { ledger } = this
    for (;;) {
      serveClaims(round)
      const [decisions, claims] = [round.decisions.length, ledger.claims.size]
      for (const partition of ledger.partitions()) new Serving(round, partition).serveAll()
      // Whom a reservation binds depends on what everyone holds, which each start and each new claim changes.
      if (ledger.claims.size === 0 || (round.decisions.length === decisions && ledger.claims.size === claims))
        break
      ledger.epoch++
    }
  }

  private seated(demand: Demand, waitingTasks: number, hasStarted: boolean, ledger = this.ledger): QueuedJob {
    return ledger.seat({
      demand,
      waitingTasks,
      hasStarted,
      held: noResources(),
      bookings: new Set(),
      claims: new Set(),
    })
  }

  private roundAt(now: number): Round {
    return new Round(this.ledger, (this.now = now))
  }

  private job(id: number, part = 0): QueuedJob {
    return known(this.jobs.get(keyOf(id, part)))
  }
}
