// What the scheduler is told of jobs.
import { cardRequestOf } from '../../model/gpu'
import type { Job, JobSpec } from '../../model/job'
import type { Demand } from '../../scheduler/state'
import type { Context } from '../context'
import type { LiveJob, Part } from './live-job'

/** Smaller files are left to the check that every node has on a full disk. */
const NOTABLE_MIB = 100

/** As little as a demand is made from, so that the simulator can make them too. */
export interface DemandSources extends Pick<Context, 'scheduler'> {
  store: { jobs: Pick<Context['store']['jobs'], 'pastSeconds'> }
  failures: Pick<Context['failures'], 'avoidedBy'>
}
export type DemandingJob = Pick<
  Job,
  'id' | 'member' | 'queue' | 'priority' | 'taskCount' | 'submittedAt' | 'steering'
>

/** For tasks with this spec, wherever what they require may be. */
export function plainDemand(
  { scheduler, store, failures }: DemandSources,
  record: DemandingJob,
  spec: JobSpec,
  queues = scheduler.ledger.queues,
): Demand {
  const { id, member, queue, priority, taskCount, submittedAt } = record
  const { request, restartable, timeLimitSeconds, diskRate, networkRate, expected, driver } = spec
  const goesByPast =
    timeLimitSeconds === undefined && queues.get(queue)?.settings.ordering === 'shortestFirst'
  const past = goesByPast ? store.jobs.pastSeconds(spec) : undefined
  const excluded = driver ? undefined : record.steering?.excluded
  return {
    ...{
      id,
      member,
      queue,
      priority,
      taskCount,
      submittedAt,
      request,
      restartable,
      timeLimitSeconds,
      driver,
    },
    placement: excluded ? without(spec.placement, excluded) : spec.placement,
    // Rounded, so that jobs of about one length are not each weighed on their own.
    pastSeconds: past && Number(past.toPrecision(2)),
    ...{ cards: cardRequestOf(request.gpus, spec), diskRate, networkRate, expected },
    avoids: failures.avoidedBy({ member, spec }),
  }
}

const without = (placement: Demand['placement'], nodes: string[]) => ({
  ...placement,
  exclude: [...(placement.exclude ?? []), ...nodes],
})

export function demandOf(
  context: Context,
  record: Job,
  { number, spec, shuns, inputBytes = 0 }: Pick<Part, 'number' | 'spec' | 'shuns' | 'inputBytes'>,
  queues = context.scheduler.ledger.queues,
): Demand {
  const demand = plainDemand(context, record, spec, queues)
  demand.part = number
  // The archives and one copy of them.
  const diskMiB = Math.ceil((2 * ((spec.upload?.bytes ?? 0) + inputBytes)) / 1024 ** 2)
  if (diskMiB > NOTABLE_MIB) demand.diskMiB = diskMiB
  demand.requires = context.requirements.of(spec)
  if (shuns === undefined) return demand
  // A retry goes back to the same node only if no other could take it.
  const elsewhere = { ...demand, placement: without(demand.placement, [shuns]) }
  return context.scheduler.hostsFor(elsewhere).some(({ ready }) => ready) ? elsewhere : demand
}

/** Brings the scheduler up to date with the job's parts. */
export function offer(context: Context, job: LiveJob): void {
  const { scheduler, requirements, recovery, clock } = context
  const { record } = job
  const isShut = recovery.isHolding || (recovery.holdOn(record.member) ?? job.gate(clock.now())) !== undefined
  for (const [key, part] of job.parts) {
    // The first part stands for the job under the limits on running jobs, so no other may go before it.
    const isEarly = part.number > 0 && record.startedAt === null && record.taskCount > 1
    const [offered, wanted] = [part.offered, isShut || isEarly ? 0 : part.queue.length]
    if (part.number > 0 && part.queue.length + part.running === 0) {
      if (offered) scheduler.setWaiting(record.id, 0, part.number)
      if (offered !== undefined) scheduler.removeJob(record.id, part.number)
      job.parts.delete(key)
      continue
    }
    if (offered === wanted) continue
    part.offered = wanted
    if (offered === undefined)
      scheduler.addJob(demandOf(context, record, part), wanted, record.startedAt !== null)
    else scheduler.setWaiting(record.id, wanted, part.number)
    if (!offered && wanted > 0) requirements.lookIfNowhere(part.spec)
    context.schedule()
  }
}

/** After a change to the job, or to the lab, that its demands follow from. A part keeps its reservations unless it differs. */
export function renew(context: Context, job: LiveJob, which: (part: Part) => boolean = () => true): void {
  const { scheduler, schedule } = context
  for (const part of job.parts.values()) {
    if (!which(part) || part.offered === undefined) continue
    const demand = demandOf(context, job.record, part)
    if (textOf(demand) === textOf(scheduler.demandOf(demand.id, demand.part))) continue
    scheduler.updateJob(demand, true)
    schedule()
  }
}

const textOf = (demand: Demand | undefined): string =>
  JSON.stringify({ ...demand, requires: demand?.requires?.map(({ key }) => key) })

/** Refuses a queue that has no place for all that the job has yet to run, and then changes nothing. */
export function moveParts(context: Context, job: LiveJob, queue: string): void {
  const moved = { ...job.record, queue }
  const specs = job.record.spec.driver ? [...job.parts.values()] : job.outline.stages
  if (job.tasks.counts.waiting > 0)
    for (const { spec } of specs) context.scheduler.checkAdmissible(plainDemand(context, moved, spec))
  try {
    for (const part of job.parts.values()) context.scheduler.updateJob(demandOf(context, moved, part))
  } catch (error) {
    renew(context, job)
    throw error
  }
  context.schedule()
}

export function withdrawParts({ scheduler }: Context, { record, parts }: LiveJob): void {
  for (const { number, offered } of parts.values()) {
    if (offered) scheduler.setWaiting(record.id, 0, number)
    if (offered !== undefined) scheduler.removeJob(record.id, number)
  }
}
