// What a node's agent would report of a simulated machine.
import type { Reading, TaskUsage } from '../model/reading'
import type { Machine } from './machine'
import type { Load } from './workload'

const NO_ABILITIES: Reading['abilities'] = {
  ...{ cgroups: 'unavailable', memoryController: false, cpuSharedByLogin: false, ioPriority: false },
  ...{ cores: [], runsPrograms: true, logout: null },
}
const IDLE_CARD = { usedMiB: 0, busyPercent: 0, exclusive: false, processes: [], problem: null }

/** A measure shows the CPU that was had, not what was wanted. */
export const usageOf = ({ cpuMilli, memoryMiB }: Load, { speed }: Machine): TaskUsage => ({
  ...{ cpuMilli: Math.round(cpuMilli * speed), memoryMiB },
  ...{ diskReadRate: 0, diskWriteRate: 0, processes: 1, gpuMemoryMiB: null, gpuPercent: null },
})

export function readingOf(simulated: Machine, tasks: TaskUsage[], at: number): Reading {
  const { machine } = simulated.node
  const tasksCpuMilli = tasks.reduce((sum, { cpuMilli }) => sum + cpuMilli, 0)
  return {
    ...{ at, machine, abilities: NO_ABILITIES, clockOffsetSeconds: 0, load: [], holders: [], tasksCpuMilli },
    cpuMilli: tasksCpuMilli + usageOf(simulated.outside, simulated).cpuMilli,
    availableMemoryMiB: simulated.availableMiB,
    tasks: Object.fromEntries(tasks.entries()),
    cards: machine.cards.map((card) => ({ ...card, ...IDLE_CARD })),
    ...{ swap: { usedMiB: 0, totalMiB: 0 }, pressure: { cpu: 0, memory: 0, io: 0 }, gpuProblem: null },
    ...{ disk: null, diskReadRate: 0, diskWriteRate: 0, diskBusyPercent: 0, receiveRate: 0, sendRate: 0 },
  }
}
