import { known } from '../model/known'
import { notice, Refusal, type Notice } from '../model/notices'
import type { Resources } from '../model/resources'
import { Machine } from './machine'
import { PendingJob } from './pending-job'
import { Run } from './run'
import { Timeline } from './timeline'
import type { Outcome, WorkJob, Workload } from './workload'

/** Time slices go on for as long as their tasks, so a small file can ask for a simulation without end. */
const MOST_PASSES = 5_000_000

/** What decides where tasks run. */
export interface Policy {
  /** Throws a `Refusal` if the job is not accepted. */
  add(job: PendingJob): void
  /** The job has more or fewer tasks on offer, other than by a start. With none waiting or running, it is over. */
  update(job: PendingJob): void
  onEnded(run: Run): void
  /** Starts what it can, and says when it must be asked again even if nothing happens. */
  pass(): number
  /** After a change to what runs on the machine, and before its kernel would have to kill anything. */
  onLoad?(machine: Machine): void
  whyWaiting?(job: PendingJob): Notice | null
}

/** Machines, jobs and time, under any policy. */
export class Simulation {
  readonly timeline = new Timeline()
  readonly machines: Machine[]
  readonly jobs: PendingJob[] = []
  onRunEnded: ((run: Run) => void) | undefined
  private readonly outcome: Outcome = { runs: [], unplaced: [] }
  private readonly runs = new Map<Machine, Set<Run>>()
  private readonly loaded = new Set<Machine>()
  private readonly ready: PendingJob[] = []
  private readonly policy: Policy
  private wakeAt = Infinity
  private passes = 0

  constructor(
    private readonly workload: Workload,
    policyFor: (simulation: Simulation) => Policy,
  ) {
    this.machines = workload.nodes.map((node) => {
      const machine: Machine = new Machine(node, this.timeline, () => this.loaded.add(machine))
      this.runs.set(machine, new Set())
      return machine
    })
    this.policy = policyFor(this)
    for (const work of workload.jobs) this.submit(work)
    for (const job of this.jobs)
      for (const index of job.work.after ?? []) {
        known(this.jobs[index]).followers.push(job)
        job.awaited++
      }
  }

  /** Gives the job's index. */
  submit(work: WorkJob): number {
    const job = new PendingJob(this.jobs.length, work)
    this.jobs.push(job)
    this.timeline.at(work.at, () => this.release(job))
    return job.index
  }

  runsOn(machine: Machine): ReadonlySet<Run> {
    return known(this.runs.get(machine))
  }

  start(job: PendingJob, machine: Machine, booked: Resources, cards: number[]): Run {
    const { now } = this.timeline
    const { task, since } = job.take()
    const run: Run = new Run(
      {
        ...{ job: job.index, task, node: machine.node.name, cards, booked, waitedMs: now - since },
        ...{ start: now, end: now, pausedMs: 0, outcome: 'finished' },
      },
      job.work,
      machine,
      this.timeline,
      () => this.onEnded(job, run),
    )
    this.outcome.runs.push(run.record)
    known(this.runs.get(machine)).add(run)
    run.resume()
    return run
  }

  /** Goes on until nothing more can happen. */
  run(): Outcome {
    while (this.timeline.advance(this.wakeAt)) {
      this.settleLoads()
      for (const job of this.ready) this.offer(job)
      this.ready.length = 0
      this.pass()
      if (this.loaded.size + this.ready.length > 0) this.wakeAt = this.timeline.now
    }
    for (const job of this.jobs) {
      if (job.waiting === 0) continue
      const why = job.awaited > 0 ? notice('afterUnplaced', {}) : (this.policy.whyWaiting?.(job) ?? null)
      this.outcome.unplaced.push({ job: job.index, why })
    }
    return this.outcome
  }

  private pass(): void {
    if (++this.passes > MOST_PASSES) throw new Refusal('simulationTooLong', { most: MOST_PASSES })
    this.wakeAt = this.policy.pass()
  }

  private release(job: PendingJob): void {
    if (--job.awaited > 0) return
    job.readyAt = this.timeline.now
    this.ready.push(job)
  }

  private offer(job: PendingJob): void {
    try {
      if (job.work.refusal) throw Refusal.of(job.work.refusal)
      this.policy.add(job)
    } catch (error) {
      if (error instanceof Refusal) return this.giveUp(job, (error as Refusal).problem)
      throw error
    }
    if (!this.workload.dropUnplaced) return
    this.pass()
    if (job.offered === 0) return
    this.giveUp(job, null)
    this.policy.update(job)
  }

  private giveUp(job: PendingJob, why: Notice | null): void {
    job.withdraw()
    this.outcome.unplaced.push({ job: job.index, why })
  }

  private onEnded(job: PendingJob, run: Run): void {
    const { task, outcome, end } = run.record
    known(this.runs.get(run.machine)).delete(run)
    job.running--
    if (outcome === 'preempted') job.giveBack(task, end)
    this.policy.onEnded(run)
    this.policy.update(job)
    this.onRunEnded?.(run)
    if (job.waiting + job.running === 0) for (const follower of job.followers) this.release(follower)
  }

  private settleLoads(): void {
    for (const machine of this.loaded) {
      this.loaded.delete(machine)
      this.policy.onLoad?.(machine)
      if (machine.availableMiB >= 0) continue
      // As Linux does, the kernel takes the largest. Its end brings the machine round again.
      const [largest] = [...this.runsOn(machine)].sort((a, b) => b.load.memoryMiB - a.load.memoryMiB)
      if (largest?.load.memoryMiB) largest.end('outOfMemory')
    }
  }
}
