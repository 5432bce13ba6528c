import type { Expected, JobSpec } from '../../model/job'
import { READING_NOISE } from '../../model/reading'
import type { Booking } from '../../scheduler/state'
import type { PastUse } from '../../store/use-table'
import { plainDemand, type DemandingJob, type DemandSources } from './offers'

type Sources = DemandSources & {
  store: { use: { pastUse(member: string, spec: JobSpec): PastUse | undefined } }
}

/** What the last run of the job's command used beyond what the job asks for. */
export function expectedOf(context: Sources, job: DemandingJob & { spec: JobSpec }): Expected | undefined {
  const { store, scheduler } = context
  const { spec } = job
  const past = store.use.pastUse(job.member, spec)
  if (!past) return undefined

  const expected: Expected = {}
  // Rounded, so that like jobs are weighed together.
  if (past.cpuMilli > spec.request.cpuMilli * READING_NOISE)
    expected.cpuMilli = Number(past.cpuMilli.toPrecision(2))
  if (past.kind === 'io' && spec.diskRate === undefined)
    expected.diskRate = Number(past.diskRate.toPrecision(1))
  // A strict queue holds a task to what it asked for. Nor may history make a job wait for room that there never is.
  const isStrict = scheduler.ledger.queues.get(job.queue)?.settings.strictMemory
  if (past.memoryMiB > spec.request.memoryMiB * READING_NOISE && !isStrict) {
    const raised = { memoryMiB: past.memoryMiB }
    if (scheduler.couldEverStart(plainDemand(context, job, { ...spec, expected: raised })))
      Object.assign(expected, raised)
  }
  return Object.keys(expected).length > 0 ? expected : undefined
}

/** The memory above which the guard may stop a task. Were what earlier runs add safe too, a full node might have none to stop. */
export const guardedFrom = ({ request, seat: { job } }: Booking): number =>
  (job.demand.expected?.memoryMiB ? job.demand.request : request).memoryMiB
