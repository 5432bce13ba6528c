import type { Figures, Summary } from '../contract/replay'
import { groupBy } from '../model/group-by'
import { known } from '../model/known'
import type { Outcome, RunRecord, WorkJob } from './workload'

const HOUR_MS = 3_600_000

interface JobOutcome {
  work: WorkJob
  runs: RunRecord[]
  isUnplaced: boolean
}

function figuresOf(jobs: JobOutcome[], until: number): Figures {
  const waits: number[] = []
  const sums = { cpuHours: 0, gibHours: 0, gpuHours: 0, preemptions: 0, stopped: 0 }
  for (const { runs } of jobs) {
    const byTask = new Map<number, number>()
    for (const { task, waitedMs, start, end, pausedMs, booked, outcome } of runs) {
      byTask.set(task, (byTask.get(task) ?? 0) + waitedMs + pausedMs)
      const hours = Math.max(0, Math.min(end, until) - start) / HOUR_MS
      sums.cpuHours += (booked.cpuMilli / 1000) * hours * (1 - pausedMs / Math.max(1, end - start))
      sums.gibHours += (booked.memoryMiB / 1024) * hours
      sums.gpuHours += booked.gpus * hours
      if (outcome === 'preempted') sums.preemptions++
      else if (outcome !== 'finished') sums.stopped++
    }
    for (const ms of byTask.values()) waits.push(ms / 1000)
  }
  const sorted = Float64Array.from(waits).sort()
  return {
    tasks: waits.length,
    meanWaitSeconds: waits.length > 0 ? waits.reduce((sum, wait) => sum + wait) / waits.length : null,
    p95WaitSeconds: sorted[Math.ceil(0.95 * waits.length) - 1] ?? null,
    ...sums,
    unplacedJobs: jobs.filter(({ isUnplaced }) => isUnplaced).length,
  }
}

/** Use is counted as far as `until`, and waits to their end. */
export function summarise(workJobs: WorkJob[], { runs, unplaced }: Outcome, until = Infinity): Summary {
  const jobs = workJobs.map((work): JobOutcome => ({ work, runs: [], isUnplaced: false }))
  for (const run of runs) known(jobs[run.job]).runs.push(run)
  for (const { job } of unplaced) known(jobs[job]).isUnplaced = true
  const by = (key: 'queue' | 'member') =>
    [...groupBy(jobs, ({ work }) => work[key])]
      .map(([name, own]) => ({ name, ...figuresOf(own, until) }))
      .sort((a, b) => a.name.localeCompare(b.name))
  return { total: figuresOf(jobs, until), queues: by('queue'), members: by('member') }
}
