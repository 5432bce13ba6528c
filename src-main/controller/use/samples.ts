import { outsideUseIn, type Reading, type TaskUsage } from '../../model/reading'
import { addTo, noResources, RESOURCE_KINDS, type ResourceKind } from '../../model/resources'
import type { Sample } from '../../model/use-series'
import type { Ledger } from '../../scheduler/ledger'
import type { LiveAttempt } from '../jobs/live-job'
import { termsOf } from './accounts'
import { amountsOf } from './meter'

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

export function nodeSample(reading: Reading): Sample<'node'> {
  const { cards, machine } = reading
  const inUse = machine.memoryMiB - reading.availableMemoryMiB
  const outside = outsideUseIn(reading, machine.memoryMiB)
  const busy = cards.flatMap(({ busyPercent }) => busyPercent ?? [])
  const gpuMemory = cards.flatMap(({ usedMiB }) => usedMiB ?? [])
  return {
    tasksCpu: reading.tasksCpuMilli,
    outsideCpu: outside.cpuMilli,
    tasksMemory: inUse - outside.memoryMiB,
    outsideMemory: outside.memoryMiB,
    diskRead: reading.diskReadRate,
    diskWrite: reading.diskWriteRate,
    received: reading.receiveRate,
    sent: reading.sendRate,
    gpuBusy: busy.length > 0 ? sum(busy) / busy.length : null,
    gpuMemory: gpuMemory.length > 0 ? sum(gpuMemory) : null,
  }
}

/** All of a job's tasks go into one series, which is then of the average task. */
export function taskSample(attempt: LiveAttempt, usage: TaskUsage): Sample<'job'> {
  const { cpuMilli, memoryMiB } = termsOf(attempt, 0)
  return {
    usedCpu: usage.cpuMilli,
    askedCpu: cpuMilli,
    usedMemory: usage.memoryMiB,
    askedMemory: memoryMiB,
    disk: usage.diskReadRate + usage.diskWriteRate,
    gpuBusy: usage.gpuPercent,
    gpuMemory: usage.gpuMemoryMiB,
  }
}

class QueueTotals {
  readonly held = noResources()
  readonly waiting = noResources()
  private readonly measured: Partial<Record<ResourceKind, number>> = {}
  private runningTasks = 0
  waitingTasks = 0

  addTask(attempt: LiveAttempt): void {
    const terms = termsOf(attempt, 0)
    addTo(this.held, terms)
    if (!terms.paused) this.runningTasks++
    // An unreachable node's last reading says nothing of now.
    if (!attempt.usage || !attempt.account.executor) return
    const amounts = amountsOf(attempt.usage, terms)
    for (const kind of RESOURCE_KINDS)
      if (amounts[kind] !== null) this.measured[kind] = (this.measured[kind] ?? 0) + amounts[kind]
  }

  sample(): Sample<'queue'> {
    const { held, waiting, runningTasks, waitingTasks } = this
    const used = (kind: ResourceKind) => this.measured[kind] ?? (held[kind] > 0 ? null : 0)
    return {
      ...{ heldCpu: held.cpuMilli, usedCpu: used('cpuMilli'), waitingCpu: waiting.cpuMilli },
      ...{ heldMemory: held.memoryMiB, usedMemory: used('memoryMiB'), waitingMemory: waiting.memoryMiB },
      ...{ heldGpus: held.gpus, usedGpus: used('gpus'), waitingGpus: waiting.gpus },
      ...{ runningTasks, waitingTasks },
    }
  }
}

/** Each queue with all that is below it, on nodes of every label. */
export function queueSamples(ledger: Ledger, attempts: Iterable<LiveAttempt>): [string, Sample<'queue'>][] {
  const totals = new Map([...ledger.queues.keys()].map((path) => [path, new QueueTotals()]))
  // A guest waits at home too.
  for (const { shares } of ledger.partitions().filter(({ isForGuests }) => !isForGuests)) {
    for (const { queue, wanted, claimed, waitingTasks } of shares.values()) {
      const total = totals.get(queue.path)
      if (!total) continue
      addTo(total.waiting, wanted)
      addTo(total.waiting, claimed)
      total.waitingTasks += waitingTasks
    }
  }
  for (const attempt of attempts)
    for (let queue = ledger.queues.get(attempt.job.record.queue); queue; queue = queue.parent ?? undefined)
      totals.get(queue.path)?.addTask(attempt)
  return [...totals].map(([path, total]) => [path, total.sample()])
}
