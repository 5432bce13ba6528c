import type { Reading, TaskUsage } from '../../model/reading'
import type { AttemptEnd } from '../executor'
import { TICKS_PER_SECOND, type Sample } from './sample'
import { TaskMemory } from './task-memory'
import { largest, MOST } from './text'

const MIN_INTERVAL_SECONDS = 0.01

const mebibytes = (kib: number): number => Math.round(kib / 1024)

/** The part of a reading that comes from /proc alone. */
export type Metered = Omit<
  Reading,
  'machine' | 'disk' | 'cards' | 'gpuProblem' | 'holders' | 'abilities' | 'clockOffsetSeconds'
> & {
  size: { cores: number; memoryMiB: number }
}

const rateOver =
  (seconds: number) =>
  (now: number, before = 0): number =>
    Math.min(MOST.rate, Math.round(Math.max(0, now - before) / Math.max(MIN_INTERVAL_SECONDS, seconds)))

/** Turns one node's successive samples into readings. */
export class Meter {
  readonly memory = new TaskMemory()
  private previous: Sample | undefined
  private endedTicks = new Map<string, number>()

  /** Without this, tasks shorter than a poll would look like someone else's load. */
  noteEnd({ attemptId, cpuSeconds }: AttemptEnd): void {
    const seen = this.previous?.tasks.get(attemptId)?.cpuTicks
    const ticks = (cpuSeconds ?? 0) * TICKS_PER_SECOND - (seen ?? 0)
    if (ticks > 0) this.endedTicks.set(attemptId, ticks)
  }

  /** The first sample gives no reading. After one without tasks, rates are over `mostSeconds` at most. */
  advanceTasks(sample: Sample, mostSeconds = Infinity): Pick<Reading, 'tasks' | 'tasksCpuMilli'> | undefined {
    const { previous, endedTicks } = this
    this.previous = sample
    this.endedTicks = new Map()
    if (!previous) return undefined

    const seconds = sample.uptime - previous.uptime
    const rate = rateOver(previous.tasks.size > 0 ? seconds : Math.min(mostSeconds, seconds))
    const milliCpus = (ticks: number) =>
      Math.min(sample.cores * 1000, rate((ticks * 1000) / TICKS_PER_SECOND))

    const tasks: Record<string, TaskUsage> = {}
    let tasksCpuMilli = milliCpus([...endedTicks.values()].reduce((total, ticks) => total + ticks, 0))
    for (const [attemptId, now] of sample.tasks) {
      const before = previous.tasks.get(attemptId)
      const cpuMilli = milliCpus(now.cpuTicks - (before?.cpuTicks ?? 0))
      tasksCpuMilli += cpuMilli
      tasks[attemptId] = {
        cpuMilli,
        memoryMiB: Math.ceil(Math.min(MOST.memoryKiB, this.memory.kibOf(attemptId, now)) / 1024),
        diskReadRate: rate(now.readBytes, before?.readBytes),
        diskWriteRate: rate(now.writtenBytes, before?.writtenBytes),
        processes: now.residentKiB.size,
        gpuMemoryMiB: null,
        gpuPercent: null,
      }
    }
    return { tasks, tasksCpuMilli }
  }

  advance(sample: Sample, at: number): Metered | undefined {
    const { previous } = this
    const measured = this.advanceTasks(sample)
    if (!previous || !measured) return undefined

    const { tasks, tasksCpuMilli } = measured
    const rate = rateOver(sample.uptime - previous.uptime)
    const busy = (sample.busyTicks - previous.busyTicks) / Math.max(1, sample.allTicks - previous.allTicks)
    const cpuMilli = Math.round(Math.min(1, Math.max(0, busy)) * sample.cores * 1000)
    const diskBusyMs = [...sample.diskBusyMs].map(([disk, ms]) =>
      rate(ms, previous.diskBusyMs.get(disk) ?? ms),
    )
    const { total, available, swapTotal, swapFree } = sample.memoryKiB
    return {
      at,
      size: { cores: sample.cores, memoryMiB: mebibytes(total) },
      cpuMilli,
      tasksCpuMilli: Math.min(cpuMilli, tasksCpuMilli),
      load: sample.load,
      availableMemoryMiB: mebibytes(available),
      swap: { usedMiB: mebibytes(swapTotal - swapFree), totalMiB: mebibytes(swapTotal) },
      pressure: sample.pressure,
      diskBusyPercent: Math.min(100, Math.round(largest(diskBusyMs) / 10)),
      diskReadRate: rate(sample.bytes.read, previous.bytes.read),
      diskWriteRate: rate(sample.bytes.written, previous.bytes.written),
      receiveRate: rate(sample.bytes.received, previous.bytes.received),
      sendRate: rate(sample.bytes.sent, previous.bytes.sent),
      tasks,
    }
  }
}
