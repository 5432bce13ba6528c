import type { Cancel } from '../model/clock'
import type { Job } from '../model/job'
import { known } from '../model/known'
import { initialPlan } from '../model/queues/config'
import { Scheduler } from '../scheduler/scheduler'
import { Alerts } from './alerts/alerts'
import { Changes } from './changes'
import type { Context, Surroundings } from './context'
import { Drivers } from './drivers/drivers'
import { Checks } from './enrolment/checks'
import { Withdrawals } from './enrolment/withdrawals'
import { Cleaner } from './files/cleaner'
import { fetchInputs } from './files/inputs'
import { Attempts } from './jobs/attempts'
import { accountOf } from './jobs/authors'
import { Jobs } from './jobs/jobs'
import type { LiveJob } from './jobs/live-job'
import { demandOf } from './jobs/offers'
import { Members } from './members'
import { Failures } from './nodes/failures'
import { Fleet } from './nodes/fleet'
import { NodeAdmin } from './nodes/node-admin'
import { Onboarding } from './nodes/onboarding'
import { Requirements } from './nodes/requirements'
import { Authority } from './recovery/authority'
import { Recoverer } from './recovery/recovery'
import { Recorder } from './use/recorder'

const REVIEW_MS = 2000

/** The controller's parts, loaded from the store and joined to the scheduler. */
export class Lab {
  readonly context: Context
  readonly members: Members
  readonly jobs: Jobs
  readonly attempts: Attempts
  readonly fleet: Fleet
  readonly cleaner = new Cleaner(this)
  readonly enrolmentChecks = new Checks(this)
  readonly withdrawals = new Withdrawals(this)
  private readonly drivers = new Drivers(this)
  readonly onboarding: Onboarding
  readonly nodeAdmin: NodeAdmin
  private passRequested = false
  private closed = false
  private cancelReview: Cancel = () => {}
  private cancelWake: Cancel = () => {}

  constructor(surroundings: Surroundings) {
    const { history } = surroundings.store
    const stored = history.plan()?.plan
    const plan = stored ?? initialPlan()
    const shared = {
      ...surroundings,
      scheduler: new Scheduler(plan),
      changes: new Changes(surroundings.clock),
      schedule: () => this.requestPass(),
    }
    const context = (this.context = {
      ...shared,
      use: new Recorder(shared),
      alerts: new Alerts(shared, this),
      authority: new Authority(shared, this),
      recovery: new Recoverer(this),
      failures: new Failures(surroundings.clock, {
        nodesFor: (job) =>
          shared.scheduler
            .hostsFor(demandOf(this.context, job, { number: 0, spec: job.spec }))
            .filter(({ ready }) => ready)
            .map(({ node }) => node.id),
        onChange: () => this.onHoldsChanged(),
      }),
      requirements: new Requirements(shared, () => this.fleet),
    })
    this.jobs = new Jobs(context, (job, stage) => void fetchInputs(this, job, stage))
    this.members = new Members(context)
    if (!stored) history.addPlan(context.clock.now(), 'Labyard', plan)
    this.attempts = new Attempts(context, this.jobs, (driver) => void this.drivers.serve(driver))
    this.fleet = new Fleet(context, this.attempts)
    this.onboarding = new Onboarding(context, this.fleet)
    this.nodeAdmin = new NodeAdmin(context, this.fleet, this.attempts)
  }

  /** Books what was running before anything new can start, then goes to ask the nodes what became of it. */
  open(): void {
    const { store } = this.context
    this.fleet.addAll(store.nodes())
    this.context.alerts.open()
    this.context.recovery.open()
    for (const record of store.jobs.unfinished()) this.load(record)
    this.context.use.open()
    this.cleaner.open()
    this.review()
    this.fleet.connectAll()
  }

  /** Tasks are left running. */
  close(): void {
    this.closed = true
    this.cancelWake()
    this.cancelReview()
    this.cleaner.close()
    this.context.recovery.close()
    this.withdrawals.close()
    this.jobs.close()
    this.context.changes.close()
    for (const node of this.fleet.all()) node.close()
    this.context.use.close()
    this.context.alerts.close()
  }

  /** Reads a job from the store anew, after `rewrite` has changed its attempts there. */
  reload(record: Job, rewrite: () => void): void {
    const before = this.jobs.live.get(record.id)
    if (before) {
      this.attempts.setAside(before)
      this.jobs.untrack(before)
    }
    rewrite()
    const job = this.load(record)
    job.watchers.push(...(before?.watchers.filter((isDone) => !isDone()) ?? []))
    if (!this.jobs.isLive(job)) return
    if (job.tasks.isCutShort) this.attempts.cancel(job)
    else this.jobs.settle(job)
  }

  private load(record: Job): LiveJob {
    const job = this.jobs.track(record)
    for (const attempt of job.tasks.counts.running > 0
      ? this.context.store.attempts.unfinishedOf(record.id)
      : [])
      this.attempts.restore(attempt, job, known(accountOf(this, attempt)))
    return job
  }

  /** What waiting jobs depend on may change on the nodes with no event to say so. */
  private review(): void {
    const { requirements, recovery, clock } = this.context
    this.fleet.watchForSleep()
    recovery.review()
    this.withdrawals.review()
    requirements.review(() => [...this.jobs.live.values()].flatMap(({ parts }) => [...parts.values()]))
    this.jobs.reviewRetries()
    this.cancelReview = clock.after(REVIEW_MS, () => this.review())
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
