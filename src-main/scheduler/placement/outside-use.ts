import { memoryLessReserve, offerOf, type LabNode, type Reading } from '../../model/node'
import { mapResources, type Resources } from '../../model/resources'

/** Rises count at once. A fall counts by half with each reading, so a pause in someone's work draws no burst. */
export function smoothedOutsideUse(previous: Resources, reading: Reading): Resources {
  const tasksMemory = Object.values(reading.tasks).reduce((sum, task) => sum + task.memoryMiB, 0)
  const measured = {
    cpuMilli: reading.cpuMilli - reading.tasksCpuMilli,
    memoryMiB: reading.machine.memoryMiB - reading.availableMemoryMiB - tasksMemory,
    gpus: 0,
  }
  return mapResources((kind) =>
    Math.floor(Math.max(0, measured[kind], (previous[kind] + measured[kind]) / 2)),
  )
}

/** How much of a node's offer is lost to outside use, which first fills whatever is not offered. */
export function offerLostTo(outside: Resources, node: LabNode): Resources {
  const offer = offerOf(node)
  const coresMilli = node.machine.cores * 1000
  // Whole CPUs, or the hum of an idle desktop would keep a job from ever having all of them.
  const busyCpu = node.settings.dedicated ? 0 : Math.round(outside.cpuMilli / 1000) * 1000
  const lost = {
    cpuMilli:
      offer.cpuMilli > coresMilli
        ? (busyCpu * offer.cpuMilli) / coresMilli
        : busyCpu - (coresMilli - offer.cpuMilli),
    memoryMiB: outside.memoryMiB - Math.max(0, memoryLessReserve(node.machine) - offer.memoryMiB),
    gpus: 0,
  }
  return mapResources((kind) => Math.round(Math.min(offer[kind], Math.max(0, lost[kind]))))
}
