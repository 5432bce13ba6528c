import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { planOf, queue } from '../lab/virtual-lab'
import { Guarantees } from './guarantees'
import { Host } from './host'
import { seeded, VirtualClock } from './virtual-clock'
import { taskLine, VirtualNode } from './virtual-node'

/** Syncing a real disk would take most of the time. */
const SCRATCH = existsSync('/dev/shm') ? '/dev/shm' : tmpdir()
export const ENDLESS_SECONDS = 1e7
const TIME_TO_FINISH_MS = 3_600_000

/** A whole lab on a virtual clock. `broken` names a safeguard to take away: claim, commitOrder or fence. */
export class World {
  clock = new VirtualClock()
  guarantees = new Guarantees(this)
  folder = mkdtempSync(join(SCRATCH, 'labyard-simulation-'))
  /** The controller that the admin uses, if it is running, and others that run on copies of its data. */
  host = undefined
  rivals = []
  files = 0
  faultRate = 0
  cut = new Set()
  /** How often each thing has happened. */
  tally = {}

  constructor(seed, { sizes, broken } = {}) {
    const random = (this.random = seeded(seed))
    this.seed = seed
    this.network = {
      broken,
      delay: (most = 30) => random.between(1, most),
      fault: (kinds) => (random.chance(this.faultRate) ? this.count(random.oneOf(kinds)) : undefined),
      isCut: (node) => this.cut.has(node),
      onRequest: (...request) => this.guarantees.onRequest(...request),
    }
    sizes ??= Array.from({ length: random.between(1, 3) }, () => ({ cpus: 2, memoryMiB: 5000, gpus: [{}] }))
    this.nodes = sizes.map((size, at) => new VirtualNode(this.clock, `n${at + 1}`, size))
    for (const node of this.nodes) {
      node.onRun = (run) => this.guarantees.onRun(run)
      node.ignoresClaims = broken === 'claim'
    }
  }

  /** Opens a lab, does `work` in it, stops all faults, and sees that everything then ends. */
  static async play(seed, options, work) {
    const world = new World(seed, options)
    try {
      await world.open()
      await work(world)
      await world.finish()
      return world
    } finally {
      for (const host of [world.host, ...world.rivals]) host?.kill()
      rmSync(world.folder, { recursive: true })
    }
  }

  get hasRival() {
    return this.tally.rival > 0
  }

  count(what) {
    this.tally[what] = (this.tally[what] ?? 0) + 1
    return what
  }

  fail(complaint) {
    this.failure ??= new Error(`Seed ${this.seed}, event ${this.clock.events}: ${complaint}`)
  }

  /** Checks the guarantees after every event. */
  async run(milliseconds, isOver = () => false) {
    const hasStopped = await this.clock.run(
      milliseconds,
      () => (this.guarantees.afterEvent(), this.failure || isOver()),
    )
    if (this.failure) throw this.failure
    return hasStopped
  }

  async call(method, input = {}) {
    let outcome
    this.host.call(method, input, (answer) => (outcome = answer))
    await this.run(60_000, () => outcome)
    if (outcome.problem) throw new Error(JSON.stringify(outcome.problem))
    return outcome.result
  }

  async open() {
    this.start(undefined, (store) => this.nodes.forEach(({ record }) => store.saveNode(record)))
    const queues = [
      queue('a', 50, { graceSeconds: 2 }),
      queue('b', 30),
      queue('turns', 20, { ordering: 'roundRobin', sliceSeconds: 10 }),
    ]
    await this.call('queues.apply', { plan: planOf(queues) })
    await this.call('members.add', { name: 'bo' })
  }

  start(image = this.image, prepare = undefined) {
    this.host = new Host(this, join(this.folder, String(this.files++)), image, prepare)
    this.guarantees.onOpened(this.host)
  }

  crash() {
    this.image = this.host.kill()
    this.host = undefined
  }

  backUp() {
    const accepted = [...this.guarantees.jobs.values()].map((job) => [job, job.id])
    this.backup = { image: this.host.image(), at: this.clock.time, ids: new Map(accepted) }
  }

  /** With `isRivalLeft`, on another computer while the first controller goes on. */
  restore(isRivalLeft = false) {
    const { image, at, ids } = this.backup
    if (isRivalLeft) this.rivals.push(this.host)
    else if (this.host) this.crash()
    this.guarantees.onGoneBack(ids)
    this.start(image, (store) => store.saveDocument('recovery', { backupAt: at }))
    // The restored file holds that before it takes the place of the other.
    this.host.store.connection.commit()
  }

  submit(task, options = {}) {
    const { host, guarantees } = this
    const job = { task: { code: 0, ...task, name: `job${guarantees.jobs.size + 1}` }, options }
    guarantees.jobs.set(job.task.name, Object.assign(job, { lines: [taskLine(job.task)], reruns: 0 }))
    const input = {
      name: job.task.name,
      command: { shell: taskLine(job.task) },
      queue: 'a',
      memoryMiB: 1000,
      ...options,
    }
    host.call('jobs.submit', input, ({ result }) => {
      if (result && host === this.host) guarantees.onAccepted(job, result.id, host)
    })
    return job
  }

  cancel(job) {
    const { host } = this
    const { reruns } = job
    job.wasCancelAsked = true
    host.call(
      'jobs.cancel',
      { ids: [job.id] },
      ({ problem }) => (job.isCancelled ||= !problem && host === this.host && job.reruns === reruns),
    )
  }

  /** For a job that has not started. Its start time goes. */
  edit(job, change) {
    const shell = taskLine({ ...job.task, ...change })
    job.lines.push(shell)
    job.wasEdited = true
    this.host.call('jobs.edit', {
      id: job.id,
      job: {
        name: job.task.name,
        queue: 'a',
        memoryMiB: 1000,
        ...job.options,
        startAt: undefined,
        command: { shell },
      },
    })
  }

  rerun(job) {
    job.reruns++
    job.isCancelled = false
    this.host.call('jobs.rerun', { id: job.id })
  }

  /** The admin accepts that what ran on the nodes that have not answered may run again. */
  releaseEarly() {
    for (const { record } of this.host.lab.context.recovery.unheard)
      for (const run of this.nodes.find(({ name }) => name === record.name).runs) run.isWaived = true
    this.host.call('recovery.release', {})
  }

  async finish() {
    this.faultRate = 0
    this.cut.clear()
    for (const node of this.nodes) {
      node.isDiskFull = false
      if (!node.isOn) node.boot()
    }
    if (!this.host) this.start()
    const { lab } = this.host
    const hasRivalsActing = () => this.rivals.some((rival) => !rival.lab.context.authority.refusal)
    const isSettled = () => !this.host.isAsleep && (lab.context.authority.refusal || !hasRivalsActing())
    if (!(await this.run(TIME_TO_FINISH_MS, isSettled)))
      throw new Error(`Seed ${this.seed}: two controllers act`)
    for (const rival of this.rivals.splice(0)) rival.kill()

    const isIdle = () => lab.jobs.live.size === 0 && this.nodes.every(({ running }) => running.length === 0)
    for (const until = this.clock.time + TIME_TO_FINISH_MS; !isIdle(); await this.run(60_000, isIdle)) {
      if (this.clock.time > until) throw new Error(`Seed ${this.seed}: work does not end`)
      await this.mend()
    }
    await this.run(100)
    this.guarantees.atRest()
    if (this.failure) throw this.failure
  }

  /** Does what only an admin can. */
  async mend() {
    const { fleet, context, jobs } = this.host.lab
    if (context.authority.refusal) await this.call('recovery.takeOver')
    for (const node of fleet.all().filter(({ record }) => record.lost)) {
      node.save({ ...node.record, lost: false })
      void node.connect()
    }
    await this.call('members.confirm', { names: ['bo'] })
    for (const { record, accounts } of fleet.all())
      if (accounts.own.strays.length > 0) this.host.call('nodes.stopStrays', { name: record.name })
    for (const { id, name, held } of [...jobs.live.values()].map(({ record }) => record)) {
      const job = this.guarantees.jobs.get(name)
      if (held) this.host.call('jobs.release', { ids: [id] })
      if (job.task.seconds === ENDLESS_SECONDS) this.cancel(Object.assign(job, { id }))
    }
  }
}
