import { known } from '../model/known'
import { initialPlan } from '../model/queues'
import { Scheduler } from '../scheduler/scheduler'
import { Changes } from './changes'
import type { Context, Surroundings } from './context'
import { Attempts } from './jobs/attempts'
import { Jobs } from './jobs/jobs'
import { Members } from './members'
import { Fleet } from './nodes/fleet'
import { NodeAdmin } from './nodes/node-admin'
import { Onboarding } from './nodes/onboarding'
import { Queues } from './queues'

/** The controller's parts, loaded from the store and joined to the scheduler. */
export class Lab {
  readonly context: Context
  readonly members: Members
  readonly queues: Queues
  readonly jobs: Jobs
  readonly attempts: Attempts
  readonly fleet: Fleet
  readonly onboarding: Onboarding
  readonly nodeAdmin: NodeAdmin
  private passRequested = false
  private closed = false

  constructor(surroundings: Surroundings) {
    const plan = surroundings.store.document('queues') ?? initialPlan()
    const context = (this.context = {
      ...surroundings,
      scheduler: new Scheduler(plan.root),
      changes: new Changes(surroundings.clock),
      schedule: () => this.requestPass(),
    })
    this.jobs = new Jobs(context)
    this.members = new Members(context, (from, to) => this.onMemberRenamed(from, to))
    this.queues = new Queues(plan, context, this.jobs)
    this.attempts = new Attempts(context, this.jobs)
    this.fleet = new Fleet(context, this.attempts)
    this.onboarding = new Onboarding(context, this.fleet)
    this.nodeAdmin = new NodeAdmin(context, this.fleet, this.attempts)
  }

  /** Books what was running before anything new can start, then goes to ask the nodes what became of it. */
  open(): void {
    const { store } = this.context
    const nodes = store.nodes().map((record) => this.fleet.add(record))
    for (const record of store.jobs.unfinished()) {
      const history = store.jobs.attemptsOf(record.id)
      const job = this.jobs.track(record, history)
      for (const attempt of history) {
        if (!attempt.cause) this.attempts.restore(attempt, job, known(this.fleet.byId(attempt.nodeId)))
      }
    }
    for (const node of nodes) void node.connect()
  }

  /** Tasks are left running. */
  close(): void {
    this.closed = true
    this.context.changes.close()
    for (const node of this.fleet.all()) node.close()
  }

  private requestPass(): void {
    if (this.passRequested) return
    this.passRequested = true
    this.context.clock.soon(() => {
      this.passRequested = false
      if (this.closed) return
      for (const booking of this.context.scheduler.pass(this.context.clock.now())) {
        this.attempts.start(booking, known(this.fleet.byId(booking.host.node.id)))
      }
    })
  }

  private onMemberRenamed(from: string, to: string): void {
    const rename = (job: { member: string }) => {
      if (job.member === from) job.member = to
    }
    for (const { record } of this.jobs.live.values()) rename(record)
    this.context.scheduler.configure(this.queues.plan.root, rename)
    this.context.changes.note('jobs')
  }
}
