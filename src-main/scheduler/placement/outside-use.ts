import { offerOf, reserveOf, type LabNode } from '../../model/node'
import { outsideUseIn, type Reading } from '../../model/reading'
import { mapResources, type ResourceKind, type Resources } from '../../model/resources'
import { Smoothed } from './smoothed'

/** The part of a resource from which a node is under pressure. */
export const PRESSURE = 0.9
/** Of the time, stalled for memory: the node is swapping or dropping pages that it needs. */
const THRASHING_PERCENT = 20

/** The CPU and memory that a node spends on anything but Labyard's tasks. */
export class OutsideUse {
  private readonly cpu = new Smoothed()
  private readonly memory = new Smoothed()
  private readonly memoryStalls = new Smoothed()

  observe(reading: Reading): void {
    const { cpuMilli, memoryMiB } = outsideUseIn(reading, reading.machine.memoryMiB)
    this.cpu.add(cpuMilli)
    this.memory.add(memoryMiB)
    this.memoryStalls.add(reading.pressure.memory ?? 0)
  }

  /** How much of a node's offer is lost to it. It first fills whatever is neither offered nor reserved. */
  offerLost(node: LabNode): Resources {
    const [offer, reserve] = [offerOf(node), reserveOf(node)]
    const coresMilli = node.machine.cores * 1000
    const busyCpu = this.busyCpu(node)
    const lost = {
      cpuMilli:
        offer.cpuMilli > coresMilli
          ? (busyCpu * offer.cpuMilli) / coresMilli
          : busyCpu - (coresMilli - reserve.cpuMilli - offer.cpuMilli),
      memoryMiB:
        this.busyMemory(node) - Math.max(0, node.machine.memoryMiB - reserve.memoryMiB - offer.memoryMiB),
      gpus: 0,
    }
    return mapResources((kind) => Math.round(Math.min(offer[kind], Math.max(0, lost[kind]))))
  }

  /** What the node is short of, given what its tasks use. Tasks alone may fill the CPUs that were offered to them. */
  pressure(node: LabNode, tasksUse: Resources): 'cpuMilli' | 'memoryMiB' | undefined {
    const { machine, settings } = node
    const mostMemory = Math.max(
      machine.memoryMiB * PRESSURE,
      machine.memoryMiB - (settings.reserveMemoryMiB ?? Infinity),
    )
    if (this.memory.value + tasksUse.memoryMiB >= mostMemory || this.memoryStalls.value >= THRASHING_PERCENT)
      return 'memoryMiB'
    const isCrowded = this.cpu.value + tasksUse.cpuMilli >= machine.cores * 1000 * PRESSURE
    return isCrowded && this.busyCpu(node) > 0 ? 'cpuMilli' : undefined
  }

  amountOf(kind: ResourceKind): number {
    return kind === 'cpuMilli' ? this.cpu.value : this.memory.value
  }

  /** An idle system's own memory fits in the default reserve, or nothing could ever have all of the offer. */
  private busyMemory(node: LabNode): number {
    const spare =
      node.settings.reserveMemoryMiB === undefined ? node.machine.memoryMiB - offerOf(node).memoryMiB : 0
    return this.memory.value < Math.min(spare, reserveOf(node).memoryMiB) / 2 ? 0 : this.memory.value
  }

  /** Whole CPUs, or the hum of an idle desktop would keep a job from ever having all of them. */
  private busyCpu({ settings }: LabNode): number {
    return settings.dedicated ? 0 : Math.round(this.cpu.value / 1000) * 1000
  }
}
