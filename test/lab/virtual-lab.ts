import { cardRequestOf } from '../../src-main/model/gpu'
import { newQueue, percent, planAround } from '../../src-main/model/queues/config'
import { listQueues } from '../../src-main/model/queues/tree'
import { Scheduler } from '../../src-main/scheduler/scheduler'

/** A number is a percentage. */
export function queue(name, guarantee, more = {}) {
  return newQueue(name, typeof guarantee === 'number' ? percent(guarantee) : guarantee, more)
}

export function planOf(children, rootSettings = {}, labSettings = {}) {
  const root = queue('root', 100, { children, ...rootSettings })
  return { ...planAround(root, listQueues(root).at(-1).path), ...labSettings }
}

export const oneQueue = (settings = {}, labSettings = {}) =>
  planOf([queue('q', 100, settings)], {}, labSettings)

export function nodeRecord(name, { cpus = 8, memoryMiB = 65_536, gpus = [], ...settings } = {}) {
  const cards = gpus.map((card, index) => ({
    uuid: `${name}/${index}`,
    index,
    model: 'RTX',
    memoryMiB: 24_000,
    partitioned: false,
    ...card,
  }))
  const machine = { cores: cpus, memoryMiB, cards, diskRate: 1000, networkRate: 1000 }
  return {
    id: name,
    name,
    ssh: null,
    home: '/',
    machine,
    formerRoots: [],
    lost: false,
    settings: { folder: '', dedicated: true, memoryMiB, ...settings },
  }
}

/** A machine that is idle but for `more`, in which `cards` holds changes by index. */
export function readingOf(machine, { cards = {}, ...more } = {}) {
  const idle = { usedMiB: 1, busyPercent: 0, exclusive: false, processes: [], problem: null }
  return {
    ...{
      at: 0,
      machine,
      cpuMilli: 0,
      tasksCpuMilli: 0,
      availableMemoryMiB: machine.memoryMiB,
      tasks: {},
      holders: [],
    },
    ...{ diskReadRate: 0, diskWriteRate: 0, diskBusyPercent: 0, receiveRate: 0, sendRate: 0, disk: null },
    ...{ pressure: { cpu: 0, memory: 0, io: 0 }, abilities: { cores: [] }, gpuProblem: null },
    cards: machine.cards.map((card) => ({ ...card, ...idle, ...cards[card.index] })),
    ...more,
  }
}

/** The real scheduler, with tasks that only count down. Times are in seconds. */
export class VirtualLab {
  time = 0
  jobs = []
  /** Every decision, as `{ kind, job, node, time }`. */
  events = []
  /** Seconds that each booked task has left, or has until it obeys a warning. */
  tasks = new Map()
  afterPass = () => {}
  wakeAt = Infinity

  constructor(plan, nodes) {
    this.scheduler = new Scheduler(plan)
    this.scheduler.setNodes(Object.entries(nodes).map(([name, options]) => nodeRecord(name, options)))
    for (const name of Object.keys(nodes)) this.open(name)
  }

  setNode(name, options) {
    this.scheduler.setNode(nodeRecord(name, options))
    this.open(name)
  }

  open(name) {
    this.scheduler.setReady(name, true)
    this.scheduler.observe(name, readingOf(this.scheduler.host(name).node.machine))
  }

  observe(name, more) {
    this.scheduler.observe(name, readingOf(this.scheduler.host(name).node.machine, more))
    return this.pass()
  }

  /** Takes effect at the next pass. */
  submit({
    queue = 'q',
    cpus = 1,
    memoryMiB = 1,
    gpus = 0,
    gpuMemoryMiB,
    gpuModel,
    seconds = Infinity,
    tasks = 1,
    ...more
  } = {}) {
    const demand = {
      ...{ id: this.jobs.length + 1, member: 'ada', priority: 0, restartable: false, placement: {}, ...more },
      ...{
        queue: `root.${queue}`,
        request: { cpuMilli: cpus * 1000, memoryMiB, gpus },
        cards: cardRequestOf(gpus, { gpuMemoryMiB, gpuModel }),
        taskCount: tasks,
        submittedAt: this.time * 1000,
      },
    }
    this.scheduler.checkAdmissible(demand)
    this.scheduler.addJob(demand)
    const job = {
      demand,
      id: demand.id,
      seconds,
      waiting: tasks,
      running: 0,
      finished: 0,
      preempted: 0,
      nodes: [],
      cards: [],
    }
    this.jobs.push(job)
    return job
  }

  start(options) {
    const job = this.submit(options)
    this.pass()
    return job
  }

  why(job) {
    return this.scheduler.whyWaiting(job.id, this.time * 1000)
  }

  idsOf(kind) {
    return this.events.filter((event) => event.kind === kind).map(({ job }) => job.id)
  }

  pass() {
    const { decisions, wakeAt } = this.scheduler.pass(this.time * 1000)
    this.wakeAt = wakeAt / 1000
    for (const { kind, booking } of decisions) {
      const job = this.jobs[booking.seat.job.demand.id - 1]
      const node = booking.host.node.name
      this.events.push({ kind, job, node, time: this.time })
      if (kind === 'start') {
        this.tasks.set(booking, { job, node, left: job.seconds, request: booking.request })
        Object.assign(job, {
          waiting: job.waiting - 1,
          running: job.running + 1,
          startedAt: job.startedAt ?? this.time,
        })
        job.nodes.push(node)
        job.cards.push(...booking.cards)
      }
      const task = this.tasks.get(booking)
      if (kind === 'preempt' && task.paused) task.request = { ...task.request, cpuMilli: 0 }
      task.paused = kind === 'pause'
      if (kind === 'preempt')
        Object.assign(task, { warned: true, left: booking.seat.leaf.queue.settings.graceSeconds })
      if (kind === 'preempt') job.preempted++
    }
    this.afterPass()
    return this
  }

  /** Lets time pass until `until`, or until nothing more can happen. */
  run(until = Infinity) {
    for (this.pass(); ; this.pass()) {
      const ticking = [...this.tasks].filter(([, task]) => !task.paused)
      const step = Math.max(
        0,
        Math.min(until - this.time, this.wakeAt - this.time, ...ticking.map(([, task]) => task.left)),
      )
      if (step === Infinity || this.time >= until) return this
      this.time = Math.round((this.time + step) * 1000) / 1000
      for (const [booking, task] of ticking) if ((task.left -= step) < 1e-6) this.end(booking, task)
    }
  }

  end(booking, { job, warned }) {
    this.tasks.delete(booking)
    this.scheduler.release(booking, this.time * 1000)
    job.running--
    if (warned) this.scheduler.setWaiting(job.id, ++job.waiting)
    else job.finished++
    if (job.running + job.waiting > 0) return
    job.endedAt = this.time
    this.scheduler.removeJob(job.id)
  }
}
