import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { Controller } from '../../src-main/controller/controller'
import { Store } from '../../src-main/store/store'
import { sessionAs } from './members'
import { nodeRecord, planOf, queue, readingOf } from './virtual-lab'

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE

export const usageOf = (more = {}) => ({
  ...{ cpuMilli: 1000, memoryMiB: 512, diskReadRate: 0, diskWriteRate: 0, processes: 1 },
  ...{ gpuMemoryMiB: null, gpuPercent: null, ...more },
})

const settled = () => new Promise(setImmediate)

/** The real controller and store on a virtual clock, with one node whose tasks all use what `usage` says. */
export class ClockedLab {
  time = new Date(2026, 2, 10, 18).getTime()
  usage = usageOf()
  commits = 0
  reachable = true
  timers = new Set()
  running = new Map()
  ended = []
  node = { ...nodeRecord('n'), sharedAccount: true }
  folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))

  static async open() {
    const lab = new this()
    onTestFinished(() => {
      lab.stop()
      rmSync(lab.folder, { recursive: true })
    })
    await lab.start()
    await lab.call('queues.apply', { plan: planOf([queue('b', 50), queue('a', 50)]) })
    return lab
  }

  async start() {
    const defer = (commit) => queueMicrotask(() => (this.commits++, commit()))
    this.store = new Store(join(this.folder, 'db'), {
      defer,
      onFailure: (failure) => Promise.reject(failure),
    })
    this.store.saveNode(this.node)
    const after = (milliseconds, work) => {
      const timer = { at: this.time + milliseconds, work }
      this.timers.add(timer)
      return () => this.timers.delete(timer)
    }
    this.controller = new Controller({
      store: this.store,
      connector: {
        connect: async (node, events) => this.connect(events, node),
        uninstall: async () => {},
        forgetFailures() {},
        keepPasswordsOf() {},
      },
      clock: { now: () => this.time, after, soon: queueMicrotask },
      random: Math.random,
      post: (...request) => this.post(...request),
      host: { pid: 0, dataFolder: this.folder, accountName: 'ada' },
    })
    await settled()
  }

  connect(events) {
    this.events = events
    const read = async () => {
      if (!this.reachable) throw new Error('unplugged')
      return {
        ...readingOf(this.node.machine, {
          at: this.time,
          cpuMilli: 3000,
          tasksCpuMilli: 1000,
          availableMemoryMiB: 60_000,
        }),
        tasks: Object.fromEntries([...this.running.keys()].map((id) => [id, this.usage])),
      }
    }
    return {
      bootId: 'boot',
      read,
      has: async () => true,
      stop: async () => {},
      launch: async ({ attemptId }) => this.running.set(attemptId, this.time),
      reconcile: async () => ({
        ended: this.ended.splice(0),
        absent: [],
        running: [...this.running.keys()],
        paused: [],
      }),
      close: () => (this.events = undefined),
    }
  }

  stop() {
    this.controller.close()
    this.crash()
  }

  /** What the controller holds only in memory is lost. */
  crash() {
    this.store.close()
    this.timers.clear()
    this.events = undefined
  }

  async pass(milliseconds) {
    const until = this.time + milliseconds
    for (;;) {
      const [timer] = [...this.timers].sort((a, b) => a.at - b.at)
      if (!timer || timer.at > until) break
      this.timers.delete(timer)
      this.time = Math.max(this.time, timer.at)
      timer.work()
      await settled()
    }
    this.time = until
  }

  call(method, input = {}, name = undefined) {
    const session = sessionAs(this.controller, name)
    return clientOver(session)
      .call(method, input)
      .finally(() => session.close())
  }

  async submit(more = {}) {
    const job = { command: { shell: 'train' }, cpuMilli: 2000, memoryMiB: 1024, ...more }
    const { id } = await this.call('jobs.submit', job)
    await settled()
    return id
  }

  /** Ends every task now. A controller that is away hears of it when it is back. */
  async endTasks({ cpuSeconds = null, exitCode = 0 } = {}) {
    for (const [attemptId, startedAt] of this.running) {
      const end = { attemptId, cause: 'exited', exitCode, startedAt, endedAt: this.time, cpuSeconds }
      if (this.events && this.reachable) this.events.onEnded(end)
      else this.ended.push(end)
    }
    this.running.clear()
    await settled()
  }

  async run(milliseconds, job = {}, end = {}) {
    const id = await this.submit(job)
    await this.pass(milliseconds)
    await this.endTasks(end)
    return id
  }

  report(more = {}) {
    return this.call('use.report', { from: '2026-01-01', to: '2026-12-31', ...more })
  }

  async useOf(id) {
    return (await this.call('jobs.show', { id })).use
  }
}
