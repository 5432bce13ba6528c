import { liveState } from '../../src-main/controller/views/tasks'
import { hasEnded } from '../../src-main/model/job'

/** Holds what members were told, and what the controller believes, against what happened on the nodes. */
export class Guarantees {
  /** By name. Each has its `task` and `options`, and once it is accepted its `id`. */
  jobs = new Map()
  /** The controller's unfinished attempts after the last event. */
  watched = new Set()
  judged = new Set()
  /** The record has gone back, so it may have forgotten a cancel, or why a task was stopped. */
  hasGoneBack = false

  constructor(world) {
    this.world = world
  }

  must(isSo, complaint) {
    if (!isSo) this.world.fail(complaint)
  }

  /** Its job, or this version of it, came after the backup. */
  isStray({ name }) {
    const { id, wasEdited } = this.jobs.get(name)
    return this.hasGoneBack && (id === undefined || wasEdited)
  }

  onAccepted(job, id, host) {
    job.id = id
    const stored = host.disk.prepare('SELECT name FROM jobs WHERE id = ?').pluck().get(id)
    this.must(stored === job.task.name, `${job.task.name} was accepted before it was on disk`)
  }

  /** Going back to a backup drops the jobs that came after it, and only those. */
  onGoneBack(kept) {
    this.hasGoneBack = true
    for (const job of this.jobs.values()) Object.assign(job, { id: kept.get(job), isCancelled: false })
  }

  onRequest({ node, generation }, name, [first]) {
    if (!['launch', 'stop', 'withdraw', 'pause', 'delete'].includes(name)) return
    this.must(generation === node.generation, `a superseded controller acted on ${node.name}`)
    const run = name === 'stop' && node.folders.get(first)?.run
    if (!run || run.end || run.isGivenUp) return
    const { options, wasCancelAsked } = this.jobs.get(run.name)
    this.must(
      options.restartable || wasCancelAsked || run.isWaived || this.isStray(run),
      `${run.name} was stopped without a reason`,
    )
  }

  onRun(run) {
    const { name, order, node } = run
    const { lines, options, reruns, wasEdited } = this.jobs.get(name)
    const all = this.world.nodes.flatMap(({ runs }) => runs)
    this.must(lines.includes(order.command.shell), `the command of ${name} was changed`)
    this.must(
      all.every((other) => other.order.attemptId !== order.attemptId),
      `an attempt of ${name} ran twice`,
    )
    run.isGivenUp = node.givenUp?.has(order.attemptId)
    if (run.isGivenUp) return

    const beside = node.running.filter((other) => !other.isGivenUp && !other.isWaived)
    const [cards, heldMiB] = [
      order.entry.grant.cards,
      beside.reduce((sum, other) => sum + other.order.memoryMiB, 0),
    ]
    // A virtual card shows no processes, so nothing tells of a stray on it.
    const isTaken = (other) =>
      !this.isStray(other) && other.order.entry.grant.cards.some((card) => cards.includes(card))
    this.must(!beside.some(isTaken), `a card of ${node.name} is handed out twice`)
    this.must(heldMiB + order.memoryMiB <= node.record.settings.memoryMiB, `${node.name} is overbooked`)

    const earlier = all.filter(
      (other) => other.name === name && other.order.entry.position === order.entry.position,
    )
    let failures = 0
    for (const { end, isGivenUp, isResultLost, isTraceLost, isWaived, isCleaned, stoppedBy } of earlier) {
      if (isWaived || (this.hasGoneBack && (isTraceLost || wasEdited || (isCleaned && reruns > 0)))) continue
      this.must(end || isGivenUp, `${name} runs twice at once`)
      if (stoppedBy === 'cancelled' && options.restartable) continue
      this.must(
        isGivenUp || isResultLost || end?.exitCode !== 0 || stoppedBy,
        `${name} ran again after it had succeeded`,
      )
      failures++
    }
    this.must(
      failures < ((options.retries ?? 0) + 1) * (reruns + 1),
      `${name} ran again although that was not asked for`,
    )
  }

  afterEvent() {
    const { host, nodes } = this.world
    if (!host) return
    const { attempts, fleet, context } = host.lab
    for (const attempt of this.watched)
      if (attempt.record.cause) this.judge(attempt.record, attempt.job.record)
    this.watched = new Set(fleet.all().flatMap((node) => [...attempts.on(node).values()]))

    for (const attempt of this.watched) {
      const { booking, node } = attempt
      this.must(booking.host.bookings.has(booking), 'an unfinished attempt is not booked')
      this.must(node.executor || liveState(attempt) === 'unknown', 'a task out of reach is not unknown')
    }
    if (context.recovery.isHolding || context.authority.refusal) return
    for (const node of nodes) {
      const live = fleet.byId(node.name)
      // A rival's takeover may have come last, and this controller stands down as soon as it hears of that.
      if (this.world.hasRival && !live.record.generations?.includes(node.generation)) continue
      const booked = attempts.on(live)
      for (const run of node.running) {
        const isExcused = run.isGivenUp || run.isWaived || this.isStray(run)
        this.must(
          booked.has(run.order.attemptId) || isExcused,
          `${run.name} runs on ${node.name} and is not booked`,
        )
      }
    }
  }

  /** The controller may say of an attempt only what its node knows. */
  judge({ id, nodeId, bootId, cause, exitCode, endedAt }, { name }) {
    const node = this.world.nodes.find((each) => each.name === nodeId)
    const run = node.runs.find(({ order }) => order.attemptId === id)
    const job = this.jobs.get(name)
    const says = (isTrue) =>
      this.must(isTrue, `${name} is reported as ${cause} ${exitCode}, but: ${JSON.stringify(run?.end)}`)
    this.judged.add(id)
    if (cause === 'lost') return says(node.givenUp?.has(id) || (this.hasGoneBack && run?.end))
    if (cause === 'forgotten') return says(this.hasGoneBack && !node.folders.has(id))
    if (cause === 'rebooted')
      return says(
        (run?.order.bootId ?? bootId) !== node.bootId && (!run || run.isResultLost || run.isCleaned),
      )
    if (cause === 'cancelled' || cause === 'preempted') {
      says(!run || run.end?.cause === 'cancelled' || run.isTraceLost)
      return says(cause === 'preempted' || job.wasCancelAsked || this.hasGoneBack)
    }
    says(cause === run?.end?.cause && exitCode === run.end.exitCode && endedAt === run.end.endedAt)
  }

  /** For a controller that has just opened its store. */
  onOpened({ lab }) {
    this.watched.clear()
    for (const [name, { id, isCancelled }] of this.jobs) {
      const stored = id === undefined ? undefined : lab.context.store.jobs.find(id)
      this.must(id === undefined || stored?.name === name, `${name} was accepted and is lost`)
      this.must(
        !isCancelled || stored?.cancelRequested || hasEnded(stored?.state),
        `the cancel of ${name} is lost`,
      )
    }
  }

  /** Once faults have stopped and all has ended. */
  atRest() {
    const { host, nodes } = this.world
    const { store, scheduler } = host.lab.context
    this.onOpened(host)
    for (const node of nodes)
      this.must(scheduler.host(node.name).bookings.size === 0, `${node.name} stays booked`)
    for (const [name, { id, task, options, wasCancelAsked }] of this.jobs) {
      if (id === undefined) continue
      const [record, attempts] = [store.jobs.find(id), store.attempts.of(id)]
      for (const attempt of attempts) if (!this.judged.has(attempt.id)) this.judge(attempt, record)
      const last = [...new Map(attempts.map((attempt) => [attempt.position, attempt])).values()]
      const succeeded = last.filter(({ cause, exitCode }) => cause === 'exited' && exitCode === 0).length
      this.must(
        (record.state === 'succeeded') === (succeeded === record.taskCount),
        `${name} is wrongly ${record.state}`,
      )
      this.must(task.code === 0 || succeeded === 0, `${name} succeeded, which it cannot`)
      const mayNotRun = wasCancelAsked || options.after || record.ending?.code === 'ranAsEdited'
      this.must(mayNotRun || last.length === record.taskCount, `${name} ended with tasks that never started`)
    }
  }
}
