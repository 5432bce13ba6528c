import { expectedOf, guardedFrom } from '../controller/jobs/expected'
import { plainDemand } from '../controller/jobs/offers'
import { POLL_MS } from '../controller/nodes/polling'
import { known } from '../model/known'
import type { Notice } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import { Scheduler } from '../scheduler/scheduler'
import type { Booking, Decision } from '../scheduler/state'
import type { Machine } from './machine'
import { PastRuns } from './past-runs'
import type { PendingJob } from './pending-job'
import { readingOf, usageOf } from './readings'
import type { Run } from './run'
import { Simulation, type Policy } from './simulation'
import type { Outcome, Workload } from './workload'

/** As in resources/node/guard.sh. */
const EMERGENCY_FLOOR = 0.03

/** The real scheduler, told what the controller would tell it, and the nodes' memory guard. */
export class LabyardPolicy implements Policy {
  readonly scheduler: Scheduler
  private readonly past = new PastRuns()
  private readonly machines = new Map<string, Machine>()
  private readonly runs = new Map<Booking, Run>()
  private readonly bookings = new Map<Run, Booking>()
  private readonly polled = new Set<Machine>()

  constructor(
    private readonly simulation: Simulation,
    plan: QueuePlan,
  ) {
    this.scheduler = new Scheduler(plan)
    this.scheduler.setNodes(simulation.machines.map(({ node }) => node))
    for (const machine of simulation.machines) {
      this.machines.set(machine.node.id, machine)
      this.scheduler.setReady(machine.node.id, true)
      this.read(machine)
    }
  }

  add({ index: id, work, offered }: PendingJob): void {
    const { scheduler, past } = this
    const { member, queue, priority, spec, tasks } = work
    const context = { scheduler, store: { jobs: past, use: past }, failures: { avoidedBy: () => undefined } }
    const job = {
      id,
      member,
      queue,
      priority,
      spec,
      taskCount: tasks.length,
      submittedAt: work.at,
      steering: null,
    }
    scheduler.checkAdmissible(plainDemand(context, job, spec))
    const expected = spec.expected ?? expectedOf(context, job)
    scheduler.addJob(plainDemand(context, job, { ...spec, expected }), offered)
  }

  update({ index, offered, waiting, running }: PendingJob): void {
    this.scheduler.setWaiting(index, offered)
    if (waiting + running === 0) this.scheduler.removeJob(index)
  }

  onEnded(run: Run): void {
    const booking = known(this.bookings.get(run))
    this.bookings.delete(run)
    this.runs.delete(booking)
    this.scheduler.release(booking, this.now)
    const { waiting, running } = known(this.simulation.jobs[run.record.job])
    this.past.note(run, waiting + running === 0)
  }

  pass(): number {
    const { decisions, wakeAt } = this.scheduler.pass(this.now)
    for (const decision of decisions) this.carryOut(decision)
    return wakeAt
  }

  onLoad(machine: Machine): void {
    this.guard(machine)
    // The first reading comes before any task is placed.
    if (this.now === 0) this.read(machine)
    this.poll(machine)
  }

  whyWaiting({ index }: PendingJob): Notice | null {
    return this.scheduler.whyWaiting(index, this.now)
  }

  private get now(): number {
    return this.simulation.timeline.now
  }

  private carryOut({ kind, booking }: Decision): void {
    if (kind === 'start') return this.start(booking)
    const run = known(this.runs.get(booking))
    if (kind === 'preempt') run.preempt(booking.seat.leaf.queue.settings.graceSeconds * 1000)
    else run[kind]()
  }

  private start(booking: Booking): void {
    const { simulation } = this
    const { node } = booking.host
    const job = known(simulation.jobs[booking.seat.job.demand.id])
    const cards = node.machine.cards
      .filter(({ uuid }) => booking.cards.includes(uuid))
      .map(({ index }) => index)
    const booked = { ...booking.request, gpus: booking.held.gpus }
    const run = simulation.start(job, known(this.machines.get(node.id)), booked, cards)
    this.runs.set(booking, run)
    this.bookings.set(run, booking)
  }

  /** A machine is read only until the scheduler's smoothed figures have caught up with it. */
  private poll(machine: Machine): void {
    if (this.polled.has(machine)) return
    this.polled.add(machine)
    this.simulation.timeline.at(POLL_MS * (Math.floor(this.now / POLL_MS) + 1), () => {
      this.polled.delete(machine)
      // It may have grown in this very moment, and the guard is quicker than a reading.
      this.guard(machine)
      if (!this.read(machine)) this.poll(machine)
    })
  }

  /** Says whether another reading would tell the scheduler nothing new. */
  private read(machine: Machine): boolean {
    const { scheduler } = this
    const measured = [...this.simulation.runsOn(machine)]
      .filter(({ job }) => job.use)
      .map((run) => ({ booking: known(this.bookings.get(run)), usage: usageOf(run.load, machine) }))
    const usages = measured.map(({ usage }) => usage)
    scheduler.observe(machine.node.id, readingOf(machine, usages, this.now))
    for (const { booking, usage } of measured) scheduler.observeUse(booking, usage)

    const [{ outsideUse }, outside] = [scheduler.host(machine.node.id), usageOf(machine.outside, machine)]
    return (['cpuMilli', 'memoryMiB'] as const).every(
      (kind) =>
        outsideUse.amountOf(kind) <= outside[kind] &&
        measured.every(({ booking, usage }) => known(booking.recentUse)[kind].value <= usage[kind]),
    )
  }

  private guard(machine: Machine): void {
    const excessOf = (run: Run) => run.load.memoryMiB - guardedFrom(known(this.bookings.get(run)))
    const over = [...this.simulation.runsOn(machine)].filter((run) => excessOf(run) > 0)
    const isStrict = (run: Run) => known(this.bookings.get(run)).seat.leaf.queue.settings.strictMemory
    for (const run of over.sort((a, b) => excessOf(b) - excessOf(a)))
      if (isStrict(run) || machine.availableMiB < machine.node.machine.memoryMiB * EMERGENCY_FLOOR)
        run.end('guarded')
  }
}

export const simulate = (workload: Workload, plan: QueuePlan): Outcome =>
  new Simulation(workload, (simulation) => new LabyardPolicy(simulation, plan)).run()
