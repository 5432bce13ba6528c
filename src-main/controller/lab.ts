import type { Cancel } from '../model/clock'
import { known } from '../model/known'
import { initialPlan } from '../model/queues/config'
import { Scheduler } from '../scheduler/scheduler'
import { Changes } from './changes'
import type { Context, Surroundings } from './context'
import { Attempts } from './jobs/attempts'
import { Jobs } from './jobs/jobs'
import { Members } from './members'
import { Failures } from './nodes/failures'
import { Fleet } from './nodes/fleet'
import { NodeAdmin } from './nodes/node-admin'
import { Onboarding } from './nodes/onboarding'
import { Recorder } from './use/recorder'

/** The controller's parts, loaded from the store and joined to the scheduler. */
export class Lab {
  readonly context: Context
  readonly members: Members
  readonly jobs: Jobs
  readonly attempts: Attempts
  readonly fleet: Fleet
  readonly onboarding: Onboarding
  readonly nodeAdmin: NodeAdmin
  private passRequested = false
  private closed = false
  private cancelWake: Cancel = () => {}

  constructor(surroundings: Surroundings) {
    const { history } = surroundings.store
    const stored = history.plan()?.plan
    const plan = stored ?? initialPlan()
    const shared = {
      ...surroundings,
      scheduler: new Scheduler(plan),
      changes: new Changes(surroundings.clock),
    }
    const context = (this.context = {
      ...shared,
      use: new Recorder(shared),
      failures: new Failures(surroundings.clock, {
        nodesFor: (job) => shared.scheduler.nodesFor(this.jobs.demandOf(job)),
        onChange: () => this.onHoldsChanged(),
      }),
      schedule: () => this.requestPass(),
    })
    this.jobs = new Jobs(context)
    this.members = new Members(context)
    if (!stored) history.addPlan(context.clock.now(), 'Labyard', plan)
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
    this.context.use.open()
    for (const node of nodes) void node.connect()
  }

  /** Tasks are left running. */
  close(): void {
    this.closed = true
    this.cancelWake()
    this.context.changes.close()
    for (const node of this.fleet.all()) node.close()
    this.context.use.close()
  }

  private onHoldsChanged(): void {
    if (this.closed) return
    this.jobs.followHolds()
    for (const node of this.fleet.all()) node.publish()
  }

  private requestPass(): void {
    if (this.passRequested) return
    this.passRequested = true
    this.context.clock.soon(() => {
      this.passRequested = false
      if (!this.closed) this.pass()
    })
  }

  private pass(): void {
    const { scheduler, clock } = this.context
    const { decisions, wakeAt } = scheduler.pass(clock.now())
    for (const decision of decisions) {
      this.attempts.carryOut(decision, known(this.fleet.byId(decision.booking.host.node.id)))
    }
    this.cancelWake()
    if (wakeAt < Infinity) this.cancelWake = clock.after(wakeAt - clock.now(), () => this.requestPass())
  }
}
