import { commandLine } from '../model/command'
import type { JobSpec } from '../model/job'
import type { PastUse } from '../store/use-table'
import type { Run } from './run'

const RUNS_AVERAGED = 5

const useKey = (member: string, spec: JobSpec): string => `${member}\n${commandLine(spec.command)}`

function useOf({ job: { use = [], tasks }, record }: Run): PastUse {
  const length = tasks[record.task] ?? 0
  let [cpu, memoryMiB] = [0, 0]
  for (const [index, step] of use.entries()) {
    if (step.at >= length) break
    cpu += step.cpuMilli * (Math.min(length, use[index + 1]?.at ?? Infinity) - step.at)
    memoryMiB = Math.max(memoryMiB, step.memoryMiB)
  }
  const ranMs = Math.max(1, record.end - record.start - record.pausedMs)
  return { cpuMilli: Math.round(cpu / ranMs), memoryMiB, diskRate: 0, kind: 'cpu' }
}

/** Answers what the controller asks its store about earlier runs of a command. */
export class PastRuns {
  private readonly uses = new Map<string, PastUse>()
  private readonly seconds = new Map<string, number[]>()
  private readonly underWay = new Map<number, { use?: PastUse; seconds?: number; hasFailed?: boolean }>()

  pastUse(member: string, spec: JobSpec): PastUse | undefined {
    return this.uses.get(useKey(member, spec))
  }

  pastSeconds({ command }: JobSpec): number | undefined {
    const runs = this.seconds.get(commandLine(command))
    return runs && runs.reduce((sum, seconds) => sum + seconds, 0) / runs.length
  }

  /** A job counts only once all its tasks have succeeded. */
  note(run: Run, isLastOfJob: boolean): void {
    const { job, record } = run
    const line = commandLine(job.spec.command)
    if (line === '' || record.outcome === 'preempted') return
    const seen = this.underWay.get(record.job) ?? {}
    this.underWay.set(record.job, seen)
    seen.hasFailed ||= record.outcome !== 'finished'
    if (record.task === 0) seen.seconds = (record.end - record.start) / 1000
    if (job.use) seen.use = useOf(run)
    if (!isLastOfJob) return

    this.underWay.delete(record.job)
    if (seen.hasFailed || seen.seconds === undefined) return
    this.seconds.set(line, [...(this.seconds.get(line) ?? []), seen.seconds].slice(-RUNS_AVERAGED))
    if (seen.use) this.uses.set(useKey(job.member, job.spec), seen.use)
  }
}
