import type { Card, CardReading } from '../../model/gpu'
import type { LabNode } from '../../model/node'
import type { Abilities, OutsideHolder, Reading, TaskUsage } from '../../model/reading'
import { drift } from './noise'
import type { PretendTask } from './pretend-task'

const ABILITIES: Abilities = {
  ...{ cgroups: 'inUse', memoryController: true, cpuSharedByLogin: false, ioPriority: true },
  ...{ cores: [], runsPrograms: true, logout: null },
}
const SYSTEM_MIB = 600
const MOOD_MS = 2_400_000

/** A desk's owner works at it more by day than by night. */
function ownersUse({ machine, settings: { owner } }: LabNode, now: number): OutsideHolder[] {
  if (!owner) return []
  const hour = new Date(now).getHours()
  const mood = drift(owner.charCodeAt(0), now, MOOD_MS)
  const part = hour >= 9 && hour < 18 ? 0.15 + 0.4 * mood : 0.08 + 0.15 * mood
  const cpuMilli = Math.round(machine.cores * 1000 * part)
  const memoryMiB = Math.round(machine.memoryMiB * (0.1 + part / 3))
  return [{ account: owner, cpuMilli, memoryMiB, programs: ['jupyter', 'firefox'] }]
}

function cardReading(card: Card, tasks: PretendTask[]): CardReading {
  const holders = tasks.filter(({ cards }) => cards.includes(card.uuid))
  const processes = holders.map(({ order: { attemptId, jobId, env } }) => ({
    ...{ pid: 1000 + jobId, name: 'python', account: null, attemptId, display: false },
    memoryMiB: Math.round(0.8 * Number(env.LABYARD_GPU_MEMORY_MIB ?? card.memoryMiB)),
  }))
  return {
    ...card,
    usedMiB: processes.reduce((sum, { memoryMiB }) => sum + memoryMiB, 0),
    busyPercent: Math.round(100 * Math.max(0, ...holders.map(({ effort }) => effort))),
    ...{ exclusive: false, processes, problem: null },
  }
}

export function pretendReading(node: LabNode, running: PretendTask[], now: number): Reading {
  const { machine } = node
  const tasks = Object.fromEntries(running.map((task) => [task.order.attemptId, task.usage()]))
  const usages = Object.values(tasks)
  const total = (key: keyof TaskUsage) => usages.reduce((sum, usage) => sum + (usage[key] ?? 0), 0)
  const holders = ownersUse(node, now)
  const [outside] = holders
  const cpuMilli = Math.min(machine.cores * 1000, total('cpuMilli') + (outside?.cpuMilli ?? 0))
  const usedMiB = SYSTEM_MIB + total('memoryMiB') + (outside?.memoryMiB ?? 0)
  const [diskReadRate, diskWriteRate] = [total('diskReadRate'), total('diskWriteRate')]
  return {
    ...{ at: now, machine, abilities: ABILITIES, clockOffsetSeconds: 0, tasks, holders },
    ...{
      cpuMilli,
      tasksCpuMilli: Math.min(cpuMilli, total('cpuMilli')),
      load: [0, 0, 0].fill(cpuMilli / 1000),
    },
    availableMemoryMiB: Math.max(0, machine.memoryMiB - usedMiB),
    swap: { usedMiB: 0, totalMiB: 8192 },
    pressure: { cpu: 0, memory: 0, io: 0 },
    disk: { freeMiB: machine.memoryMiB * 7, totalMiB: machine.memoryMiB * 16 },
    ...{ diskReadRate, diskWriteRate, receiveRate: diskReadRate / 2, sendRate: diskWriteRate / 2 },
    diskBusyPercent: Math.min(100, Math.round((100 * (diskReadRate + diskWriteRate)) / machine.diskRate)),
    cards: machine.cards.map((card) => cardReading(card, running)),
    gpuProblem: null,
  }
}
