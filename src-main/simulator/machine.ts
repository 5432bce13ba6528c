import type { LabNode } from '../model/node'
import { cancel, Heap, type Cancellable } from './heap'
import type { Timeline } from './timeline'
import type { Load, WorkNode } from './workload'

export const NO_LOAD: Load = { cpuMilli: 0, memoryMiB: 0 }

/**
 * A machine's CPUs and memory. When more CPU is wanted than it has, all that runs is slowed alike. So one clock, `progress`,
 * serves all its tasks, and a change of speed moves one timer.
 */
export class Machine {
  readonly node: LabNode
  outside = NO_LOAD
  /** What its tasks and outside work want together. */
  readonly load = { ...NO_LOAD }
  speed = 1
  /** The CPU that outside work has wanted, and what it did not get, in milli-CPUs times milliseconds. */
  readonly outsideCpu = { wanted: 0, denied: 0 }
  private lostMs = 0
  private countedUntil = 0
  private readonly milestones = new Heap<() => void>()
  private timer: Cancellable | undefined

  constructor(
    { node, outside = [] }: WorkNode,
    private readonly timeline: Timeline,
    private readonly onLoad: () => void,
  ) {
    this.node = node
    for (const step of outside)
      timeline.at(step.at, () => {
        this.changeLoad(this.outside, step)
        this.outside = step
      })
  }

  get progress(): number {
    const { now } = this.timeline
    const [ms, slowness] = [now - this.countedUntil, 1 - this.speed]
    this.countedUntil = now
    this.lostMs += ms * slowness
    this.outsideCpu.wanted += ms * this.outside.cpuMilli
    this.outsideCpu.denied += ms * this.outside.cpuMilli * slowness
    return now - this.lostMs
  }

  get availableMiB(): number {
    return this.node.machine.memoryMiB - this.load.memoryMiB
  }

  changeLoad(from: Load, to: Load): void {
    if (from.cpuMilli === to.cpuMilli && from.memoryMiB === to.memoryMiB) return
    const { progress, load } = this
    load.cpuMilli += to.cpuMilli - from.cpuMilli
    load.memoryMiB += to.memoryMiB - from.memoryMiB
    this.speed = Math.min(1, (this.node.machine.cores * 1000) / load.cpuMilli)
    this.setTimer(progress)
    this.onLoad()
  }

  /** Does `work` once a task here has got `ms` further. */
  afterProgress(ms: number, work: () => void): Cancellable {
    const { progress } = this
    const milestone = this.milestones.add(progress + ms, work)
    this.setTimer(progress)
    return milestone
  }

  private setTimer(progress: number): void {
    cancel(this.timer)
    const next = this.milestones.firstAt
    if (next === Infinity) return
    this.timer = this.timeline.at(this.timeline.now + Math.round((next - progress) / this.speed), () => {
      for (let work; (work = this.milestones.takeDue(next));) work()
      this.setTimer(this.progress)
    })
  }
}
