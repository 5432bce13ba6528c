import { Refusal } from '../../src-main/model/notices'
import { bareEnd } from '../../src-main/nodes/executor'
import { nodeRecord, readingOf } from '../lab/virtual-lab'

const SIGNALLED = { TERM: 143, KILL: 137 }

/** A shell line that a real node and a virtual one run alike. */
export const taskLine = ({ name, seconds = 0, code = 0, stubborn = false }) =>
  `${stubborn ? "trap '' TERM; " : ''}echo ${name} >>~/runs; sleep ${seconds}; exit ${code}`

function taskOf(line) {
  const [, trap, name, seconds, code] = /^(trap .*; )?echo (\S+) >>~\/runs; sleep (\S+); exit (\d+)$/.exec(
    line,
  )
  return { name, leftMs: seconds * 1000, code: Number(code), stubborn: Boolean(trap) }
}

/** What the agent, its runners and its supervisor do, on a virtual clock. executor-contract.test.ts holds it to that. */
export class VirtualNode {
  isOn = true
  boots = 1
  isDiskFull = false
  /** On the disk: attempts' folders by id, the record of launches, and each generation that has held the node. */
  folders = new Map()
  launched = []
  generations = []
  /** Every start of a task's command. No fault touches this list. */
  runs = []
  onEnded = () => {}
  onRun = () => {}

  constructor(clock, name, size) {
    Object.assign(this, { clock, name, record: { ...nodeRecord(name, size), sharedAccount: true } })
  }

  get bootId() {
    return `${this.name}-${this.boots}`
  }

  get generation() {
    return this.generations.at(-1)
  }

  get running() {
    return this.runs.filter((run) => !run.end)
  }

  holder() {
    return { generation: this.generation, lastLaunch: this.launched.at(-1)?.launch }
  }

  fence(held, name) {
    if (held && held !== this.generation) throw new Refusal('agentFailed', { detail: 'taken meanwhile' })
    if (name !== this.generation) this.generations.push(name)
  }

  /** Succeeds for only one caller, ever. */
  claim(id) {
    if (this.folders.has(id)) return false
    return this.folders.set(id, { at: this.clock.time })
  }

  launch(order) {
    const { attemptId, jobId, entry, bootId } = order
    const detail = bootId !== this.bootId ? 'the node has restarted' : this.isDiskFull && 'No space left'
    if (detail && !this.folders.has(attemptId)) throw new Refusal('launchRefused', { detail })
    if (!this.claim(attemptId) && !this.ignoresClaims) return
    if (entry) this.launched.push({ launch: { attemptId, jobId, ...entry }, at: this.clock.time })
    const run = { ...taskOf(order.command.shell), order, node: this, startedAt: this.clock.time, ranMs: 0 }
    this.folders.get(attemptId).run = run
    this.onRun(run)
    this.runs.push(run)
    this.proceed(run)
  }

  stop(id, signal, graceSeconds, cause = 'cancelled') {
    if (this.claim(id)) return this.finish(id, bareEnd(id, 'cancelled'))
    const { run } = this.folders.get(id)
    if (!run || run.end || run.stoppedBy) return
    run.stoppedBy = cause
    this.proceed(run)
    const [delay, code] = run.stubborn ? [graceSeconds * 1000, SIGNALLED.KILL] : [20, SIGNALLED[signal]]
    this.clock.after(delay, () => this.end(run, code), this)
  }

  withdraw(id) {
    if (this.isDiskFull) throw new Refusal('agentFailed', { detail: 'No space left' })
    if (this.claim(id)) this.finish(id, bareEnd(id, 'preempted'))
  }

  pause(id, seconds) {
    const run = this.folders.get(id)?.run
    if (!run || run.end) return
    run.leaseUntil = this.clock.time + seconds * 1000
    this.proceed(run)
  }

  reconcile(ids) {
    const open = [...this.folders].filter(([, { result }]) => !result)
    return {
      ended: ids.flatMap((id) => this.folders.get(id)?.result ?? []),
      absent: ids.filter((id) => !this.folders.has(id)),
      running: open.map(([id]) => id),
      paused: open.filter(([, { run }]) => run?.leaseUntil > this.clock.time).map(([id]) => id),
    }
  }

  read() {
    const { machine } = this.record
    const usage = {
      cpuMilli: 0,
      diskReadRate: 0,
      diskWriteRate: 0,
      processes: 1,
      gpuMemoryMiB: null,
      gpuPercent: null,
    }
    const tasks = this.running.map(({ order }) => [order.attemptId, { ...usage, memoryMiB: order.memoryMiB }])
    const usedMiB = tasks.reduce((sum, [, { memoryMiB }]) => sum + memoryMiB, 0)
    return readingOf(machine, {
      ...{ at: this.clock.time, tasks: Object.fromEntries(tasks) },
      availableMemoryMiB: Math.max(0, machine.memoryMiB - usedMiB),
      disk: { freeMiB: this.isDiskFull ? 0 : 50_000, totalMiB: 100_000 },
    })
  }

  launches(since) {
    return this.launched.map(({ launch }) => launch).filter(({ startedAt }) => startedAt >= since)
  }

  delete(paths) {
    for (const path of paths) this.folders.delete(path.split('/').at(-1))
  }

  /** What was written in the last `unsyncedMs` is lost. */
  cutPower(unsyncedMs = 0) {
    this.isOn = false
    this.clock.forget(this)
    for (const run of this.running) run.end = { cause: 'rebooted' }
    const isSynced = ({ at }) => at <= this.clock.time - unsyncedMs
    this.launched = this.launched.filter(isSynced)
    for (const [id, folder] of this.folders) {
      if (folder.result && isSynced({ at: folder.finishedAt })) continue
      Object.assign(folder.run ?? {}, { isResultLost: true, isTraceLost: !isSynced(folder) })
      if (isSynced(folder)) this.finish(id, bareEnd(id, 'rebooted'))
      else this.folders.delete(id)
    }
  }

  boot() {
    this.isOn = true
    this.boots++
  }

  /** Counts the time that the task has had, and waits for whatever comes next to it. */
  proceed(run) {
    const { time } = this.clock
    const { attemptId, timeLimitSeconds = Infinity, graceSeconds } = run.order
    run.ranMs += time - (run.runsSince ?? time)
    run.cancelTimer?.()
    const isPaused = !run.stoppedBy && run.leaseUntil > time
    run.runsSince = isPaused ? undefined : time
    const next = (milliseconds, work) => (run.cancelTimer = this.clock.after(milliseconds, work, this))
    if (isPaused) next(run.leaseUntil - time, () => this.proceed(run))
    else if (run.stoppedBy || run.leftMs <= timeLimitSeconds * 1000)
      next(run.leftMs - run.ranMs, () => this.end(run, run.code))
    else
      next(timeLimitSeconds * 1000 - run.ranMs, () => this.stop(attemptId, 'TERM', graceSeconds, 'timeLimit'))
  }

  end(run, exitCode) {
    if (run.end) return
    const { order, startedAt, stoppedBy: cause = 'exited' } = run
    run.end = {
      attemptId: order.attemptId,
      cause,
      exitCode,
      startedAt,
      endedAt: this.clock.time,
      cpuSeconds: 0,
    }
    const record = () =>
      this.isDiskFull ? this.clock.after(5000, record, this) : this.finish(order.attemptId, run.end)
    record()
  }

  finish(id, result) {
    Object.assign(this.folders.get(id) ?? {}, { result, finishedAt: this.clock.time })
    if (this.isOn) this.onEnded(result)
  }
}
