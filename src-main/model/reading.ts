import type { GpuReading } from './gpu'
import type { LogoutRules } from './logout'
import type { Machine } from './node'

/** One busy thread can read as 1.05 CPUs, so use counts as over a request only past this many times it. */
export const READING_NOISE = 1.1

export interface TaskUsage {
  cpuMilli: number
  memoryMiB: number
  diskReadRate: number
  diskWriteRate: number
  processes: number
  /** Null for a task without a GPU, and where the card does not say. */
  gpuMemoryMiB: number | null
  /** How busy its cards are, on average. */
  gpuPercent: number | null
}

/** What one account runs outside Labyard. */
export interface OutsideHolder {
  account: string
  cpuMilli: number
  memoryMiB: number
  /** Those that use most. */
  programs: string[]
}

/** What Labyard's account is able to enforce on a node. */
export interface Abilities {
  /** `needsLingering` is a systemd machine on which the account's cgroups would not survive a logout. */
  cgroups: 'inUse' | 'needsLingering' | 'unavailable'
  /** The cgroups can count and limit memory. */
  memoryController: boolean
  /** systemd divides the CPU between logins first, so a lowered task gives way only within its own. */
  cpuSharedByLogin: boolean
  /** There is `ionice`, and a disk whose scheduler heeds it. */
  ioPriority: boolean
  /** Those that tasks can be pinned to. Empty without `taskset`. */
  cores: number[]
  /** False where Labyard's folder is on a disk that is mounted noexec. */
  runsPrograms: boolean
  /** Null without systemd's logind. */
  logout: LogoutRules | null
}

/** One poll of a node. Rates are bytes a second, and pressure is the percentage of time that tasks stalled. */
export interface Reading extends GpuReading {
  at: number
  machine: Machine
  abilities: Abilities
  /** How far its clock is ahead of the controller's. */
  clockOffsetSeconds: number
  cpuMilli: number
  /** The part of `cpuMilli` that was Labyard's tasks, including those that ended since the last reading. */
  tasksCpuMilli: number
  load: number[]
  availableMemoryMiB: number
  swap: { usedMiB: number; totalMiB: number }
  pressure: Record<'cpu' | 'memory' | 'io', number | null>
  disk: { freeMiB: number; totalMiB: number } | null
  diskReadRate: number
  diskWriteRate: number
  /** The time for which the busiest disk had work. */
  diskBusyPercent: number
  receiveRate: number
  sendRate: number
  tasks: Record<string, TaskUsage>
  /** Largest first. */
  holders: OutsideHolder[]
}

/** What one account's agent measures of its own tasks. */
export interface AccountReading extends Pick<Reading, 'tasks' | 'tasksCpuMilli' | 'disk'> {
  /** By attempt. */
  pids: Record<string, string[]>
}

/** What is in use on a node, other than by Labyard's tasks. */
export function outsideUseIn(
  reading: Pick<Reading, 'cpuMilli' | 'tasksCpuMilli' | 'availableMemoryMiB' | 'tasks'>,
  totalMemoryMiB: number,
): { cpuMilli: number; memoryMiB: number } {
  const tasksMemory = Object.values(reading.tasks).reduce((sum, task) => sum + task.memoryMiB, 0)
  return {
    cpuMilli: reading.cpuMilli - reading.tasksCpuMilli,
    memoryMiB: Math.max(0, totalMemoryMiB - reading.availableMemoryMiB - tasksMemory),
  }
}
