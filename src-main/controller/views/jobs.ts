import type { ValidInput } from '../../contract/inputs'
import type { JobDetail, JobSummary } from '../../contract/job-views'
import { ENDED_STATES, hasEnded, JOB_STATES, type Job, type JobSpec, type JobState } from '../../model/job'
import { known } from '../../model/known'
import type { Notice } from '../../model/notices'
import { findQueue } from '../../model/queues/routing'
import { maySeeInside } from '../access'
import type { Call } from '../call'
import { authorName } from '../jobs/authors'
import { endingOfJob } from '../jobs/ending'
import { whyWaiting } from '../jobs/waits'
import type { Lab } from '../lab'
import { jobUse } from '../use/views'
import { discreetly, liveState, taskViews } from './tasks'

/** A search reads this many jobs in a turn, so that a long history holds nothing else up. */
const SEARCHED_AT_ONCE = 10_000

/** A job is as alive as its liveliest task. One whose tasks are all out of reach may have ended in any way. */
function stateOf(lab: Lab, job: Job): JobState {
  if (job.state !== 'running') return job.state
  let state: JobState = 'unknown'
  for (const attempt of lab.jobs.live.get(job.id)?.attempts ?? []) {
    if (liveState(attempt) === 'running') return 'running'
    if (liveState(attempt) === 'paused') state = 'paused'
  }
  return state
}

function warningOf(lab: Lab, job: Job): Notice | null {
  for (const { gpus } of lab.jobs.live.get(job.id)?.attempts ?? [])
    if (gpus?.warnings[0]) return gpus.warnings[0]
  return null
}

function summaryOf({ lab, caller }: Call, job: Job): JobSummary {
  const { id, queue, member, priority, taskCount, succeededTasks, failedTasks, held, files, spec } = job
  const { cancelRequested, submittedAt, startedAt, endedAt } = job
  const [live, isInsider] = [lab.jobs.live.get(id), maySeeInside(caller, job)]
  const progress = job.steering?.progress
  return {
    ...{ id, queue, member, priority, taskCount, succeededTasks, failedTasks, held, files },
    ...{ cancelRequested, submittedAt, startedAt, endedAt },
    name: isInsider ? job.name : '',
    runsAs: authorName(lab, spec),
    state: stateOf(lab, job),
    request: spec.request,
    gpuMemoryMiB: spec.gpuMemoryMiB,
    warning: warningOf(lab, job),
    restartable: spec.restartable,
    nodes: startedAt === null ? [] : lab.context.store.attempts.nodeNamesOf(id),
    waiting: discreetly(live ? whyWaiting(lab, live) : null, isInsider),
    ending: discreetly(endingOfJob(lab, job), isInsider),
    progress: progress ? { ...progress, message: isInsider ? progress.message : '' } : null,
  }
}

export function jobDetail(
  call: Call,
  { id, task, from = 0, limit = Infinity }: ValidInput<'jobs.show'>,
): JobDetail {
  const { lab, caller } = call
  const job = lab.jobs.record(id)
  const outline = lab.jobs.outlineOf(job)
  const { first, count } = task === undefined ? { first: 0, count: job.taskCount } : outline.span(task)
  const failure = job.failedTasks > 0 ? lab.context.store.attempts.firstFailureOf(id) : undefined
  const tasks = taskViews(call, job, {
    first: first + from,
    count: Math.max(0, Math.min(count - from, limit)),
  })
  const seen = (spec: JobSpec) => (maySeeInside(caller, job) ? spec : null)
  const stages = [...new Set(tasks.flatMap(({ stage }) => stage ?? []))].map((name) => {
    const { spec } = known(outline.named(name))
    return { name, request: spec.request, spec: seen(spec) }
  })
  return {
    ...summaryOf(call, job),
    ...{ spec: seen(job.spec), tasks, stages },
    firstFailure: failure ? outline.nameAt(failure.position) : null,
    use: jobUse(lab, id),
  }
}

async function search(call: Call, input: ValidInput<'jobs.list'>, states: JobState[]): Promise<Job[]> {
  const { lab, caller } = call
  const { store, clock, scheduler } = lab.context
  const { queues } = scheduler.ledger
  // A queue that has been deleted can still be named in full.
  const queue =
    !input.queue || input.queue.startsWith('root.') ? input.queue : findQueue(queues, input.queue).path
  const stored = states.some((state) => state === 'paused' || state === 'unknown')
    ? [...states, 'running' as const]
    : states
  const found: Job[] = []
  for (
    let before = Math.min(input.before ?? Infinity, store.jobs.lastId() + 1);
    before > 1 && found.length < input.limit;
  ) {
    const from = before - SEARCHED_AT_ONCE
    const among = {
      states: stored,
      from,
      before,
      limit: input.limit,
      seer: caller.admin ? null : caller.name,
    }
    const page = store.jobs.matching({ ...input, queue }, among)
    found.push(...page.filter((job) => states.includes(stateOf(lab, job))))
    before = page[input.limit - 1]?.id ?? from
    await new Promise<void>((resolve) => clock.soon(resolve))
  }
  return found.map(({ id }) => lab.jobs.record(id))
}

function newest(
  { lab }: Call,
  { before = Number.MAX_SAFE_INTEGER, limit }: ValidInput<'jobs.list'>,
  states: JobState[],
): Job[] {
  const live = states.every(hasEnded) ? [] : [...lab.jobs.live.values()].map(({ record }) => record)
  const unfinished = live.filter((job) => job.id < before && states.includes(stateOf(lab, job)))
  const ended = lab.context.store.jobs.newest(
    ENDED_STATES.filter((state) => states.includes(state)),
    before,
    limit,
  )
  return [...unfinished, ...ended].sort((a, b) => b.id - a.id)
}

export async function jobList(call: Call, input: ValidInput<'jobs.list'>): Promise<JobSummary[]> {
  const { states = [...JOB_STATES], text, member, queue, node, files } = input
  const jobs = [text, member, queue, node, files].some(Boolean)
    ? await search(call, input, states)
    : newest(call, input, states)
  return jobs.slice(0, input.limit).map((job) => summaryOf(call, job))
}
