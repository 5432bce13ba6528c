import { known } from '../model/known'
import type { LabNode, Reading, TaskUsage } from '../model/node'
import type { WaitingReason } from '../model/notices'
import type { QueueConfig } from '../model/queues'
import { addTo, noResources, sumResources } from '../model/resources'
import { compareFairly } from './ordering/fair'
import { canTake, chooseHost } from './placement/choose'
import { Host } from './placement/host'
import type { Leaf } from './queues/leaf'
import { buildTree, compareSiblings, maximumInTheWay, type Queue } from './queues/tree'
import { checkCouldStart, whyWaiting } from './reasons'
import type { Booking, Demand, QueuedJob } from './state'

/** Decides which task starts where. It has no I/O, clock or randomness: time is always an argument. */
export class Scheduler {
  queues: Map<string, Queue>
  total = noResources()
  private hosts: Host[] = []
  private readonly hostsById = new Map<string, Host>()
  private readonly jobs = new Map<number, QueuedJob>()
  /** Work that cannot start is parked for the epoch, and only an event that could help it begins another. */
  private epoch = 0

  constructor(root: QueueConfig) {
    this.queues = buildTree(root)
  }

  get root(): Queue {
    return known(this.queues.get('root'))
  }

  host(nodeId: string): Host {
    return known(this.hostsById.get(nodeId))
  }

  /** Rebuilds the tree around the unfinished jobs, whose leaves must all still exist. */
  configure(root: QueueConfig, change: (job: Demand) => void = () => {}): void {
    this.queues = buildTree(root)
    for (const job of this.jobs.values()) {
      const { waitingTasks } = job
      change(job)
      Object.assign(job, this.placeInTree(job), { waitingTasks: 0 })
      this.countWaiting(job, waitingTasks)
      this.countRunning(job, job.bookings.size)
    }
    this.onHostsChanged()
  }

  setNode(node: LabNode): void {
    const host = this.hostsById.get(node.id) ?? new Host(node)
    host.update(node)
    this.hostsById.set(node.id, host)
    this.onHostsChanged()
  }

  removeNode(nodeId: string): void {
    this.hostsById.delete(nodeId)
    this.onHostsChanged()
  }

  setReady(nodeId: string, ready: boolean): void {
    this.host(nodeId).ready = ready
    this.epoch++
  }

  observe(nodeId: string, reading: Reading): void {
    this.host(nodeId).observe(reading)
    this.epoch++
  }

  observeUse(booking: Booking, { cpuMilli, memoryMiB }: TaskUsage): void {
    const { request } = booking.job
    booking.host.book(booking.held, -1)
    booking.held = {
      cpuMilli: Math.max(request.cpuMilli, cpuMilli),
      memoryMiB: Math.max(request.memoryMiB, memoryMiB),
      gpus: request.gpus,
    }
    booking.host.book(booking.held, 1)
    this.epoch++
  }

  checkCouldStart(job: Pick<Demand, 'queue' | 'request' | 'node'>): void {
    checkCouldStart(job, known(this.queues.get(job.queue)), this.hosts)
  }

  addJob(demand: Demand, waitingTasks: number): void {
    const job = { ...demand, ...this.placeInTree(demand), waitingTasks: 0, bookings: new Set<Booking>() }
    this.jobs.set(job.id, job)
    this.countWaiting(job, waitingTasks)
  }

  setWaiting(jobId: number, tasks: number): void {
    const job = known(this.jobs.get(jobId))
    this.countWaiting(job, tasks - job.waitingTasks)
  }

  /** For a job with nothing left waiting or running. */
  removeJob(jobId: number): void {
    this.jobs.delete(jobId)
  }

  /** Books a task that is already running. */
  book(jobId: number, nodeId: string, now: number): Booking {
    const job = known(this.jobs.get(jobId))
    const booking = { job, host: this.host(nodeId), held: job.request }
    job.share.accrue(now, this.total)
    job.bookings.add(booking)
    booking.host.book(booking.held, 1)
    this.countRunning(job, 1)
    return booking
  }

  release(booking: Booking, now: number): void {
    const { job, host, held } = booking
    job.share.accrue(now, this.total)
    job.bookings.delete(booking)
    host.book(held, -1)
    this.countRunning(job, -1)
    this.epoch++
  }

  /** Books every task that can start now, in the order of their claims. */
  pass(now: number): Booking[] {
    const started: Booking[] = []
    for (let job; (job = this.nextIn(this.root, now));) {
      const host = known(chooseHost(job, this.hosts, this.total))
      this.countWaiting(job, -1)
      started.push(this.book(job.id, host.node.id, now))
    }
    return started
  }

  whyWaiting(jobId: number): WaitingReason | null {
    const job = this.jobs.get(jobId)
    return job && job.waitingTasks > 0 ? whyWaiting(job, this.hosts) : null
  }

  private nextIn(queue: Queue, now: number): QueuedJob | undefined {
    const isOpen = (candidate: Queue) => candidate.waitingTasks > 0 && candidate.parkedIn !== this.epoch
    if (!isOpen(queue)) return undefined
    let job = queue.leaf && this.nextInLeaf(queue.leaf, now)
    for (const child of queue.children.filter(isOpen).sort((a, b) => compareSiblings(a, b, this.total))) {
      job ??= this.nextIn(child, now)
    }
    if (!job) queue.parkedIn = this.epoch
    return job
  }

  private nextInLeaf(leaf: Leaf, now: number): QueuedJob | undefined {
    let best: QueuedJob | undefined
    for (const lane of leaf.lanes.values()) {
      if (lane.parkedIn === this.epoch) continue
      const [job] = lane.jobs
      job.share.accrue(now, this.total)
      if (best && compareFairly(job, best, this.total) >= 0) continue
      if (!maximumInTheWay(leaf.queue, job.request) && this.hosts.some((host) => canTake(job, host)))
        best = job
      else lane.parkedIn = this.epoch
    }
    return best
  }

  private placeInTree({ queue, member }: Demand): Pick<QueuedJob, 'leaf' | 'share'> {
    const leaf = known(this.queues.get(queue)?.leaf)
    return { leaf, share: leaf.shareOf(member) }
  }

  private countWaiting(job: QueuedJob, tasks: number): void {
    if (tasks === 0) return
    if (job.waitingTasks === 0) job.leaf.enter(job)
    job.waitingTasks += tasks
    job.share.waitingTasks += tasks
    if (job.waitingTasks === 0) job.leaf.leave(job)
    for (const queue of job.leaf.queue.lineage) {
      queue.waitingTasks += tasks
      if (tasks > 0) queue.parkedIn = -1
    }
  }

  private countRunning(job: QueuedJob, tasks: number): void {
    job.share.book(job.request, tasks)
    for (const queue of job.leaf.queue.lineage) {
      addTo(queue.used, job.request, tasks)
      queue.runningTasks += tasks
    }
  }

  private onHostsChanged(): void {
    this.hosts = [...this.hostsById.values()]
    this.total = sumResources(this.hosts.filter(({ node }) => !node.lost).map(({ offer }) => offer))
    for (const queue of this.queues.values()) queue.resize(this.total)
    this.epoch++
  }
}
