import type { ValidInput } from '../../contract/inputs'
import type { JobDetail, JobSummary, TaskView } from '../../contract/views'
import {
  endedState,
  ENDED_STATES,
  hasEnded,
  JOB_STATES,
  type Attempt,
  type Job,
  type JobState,
} from '../../model/job'
import { attemptFolder, nodePath } from '../../model/node'
import { notice, type Notice } from '../../model/notices'
import type { Lab } from '../lab'

/** A job whose running tasks are all out of reach may have ended in any way. */
function stateOf(lab: Lab, job: Job): JobState {
  if (job.state !== 'running') return job.state
  for (const { node } of lab.jobs.live.get(job.id)?.attempts ?? []) if (node.executor) return 'running'
  return 'unknown'
}

function summaryOf(lab: Lab, job: Job): JobSummary {
  const { id, name, queue, member, taskCount, cancelRequested, submittedAt, startedAt, endedAt } = job
  return {
    ...{ id, name, queue, member, taskCount, cancelRequested, submittedAt, startedAt, endedAt },
    state: stateOf(lab, job),
    request: job.spec.request,
    nodes: startedAt === null ? [] : lab.context.store.jobs.nodeNamesOf(id),
    waiting: lab.context.scheduler.whyWaiting(id),
  }
}

function endingOf({ cause, exitCode, nodeName: node }: Attempt, { spec }: Job): Notice | null {
  switch (cause) {
    case null:
      return null
    case 'exited':
      return notice(cause, { code: exitCode ?? 0 })
    case 'cancelled':
      return notice(cause, {})
    case 'timeLimit':
      return notice(cause, { seconds: spec.timeLimitSeconds ?? 0 })
    case 'noFolder':
      return notice(cause, { folder: spec.workdir ?? '', node })
    case 'rebooted':
    case 'vanished':
    case 'lost':
      return notice(cause, { node })
  }
}

function taskOf(lab: Lab, job: Job, index: number, attempt: Attempt | undefined): TaskView {
  const node = attempt && lab.fleet.byId(attempt.nodeId)
  const live = node && lab.attempts.on(node).get(attempt.id)
  const { workdir } = job.spec
  let state: JobState = job.cancelRequested ? 'cancelled' : 'waiting'
  if (attempt) state = attempt.cause ? endedState(attempt) : node?.executor ? 'running' : 'unknown'
  return {
    index,
    state,
    node: attempt?.nodeName ?? null,
    folder: attempt ? nodePath(workdir ?? `${attemptFolder(attempt)}/work`, node?.record.home ?? '~') : null,
    exitCode: attempt?.exitCode ?? null,
    ending: attempt ? endingOf(attempt, job) : null,
    startedAt: attempt?.startedAt ?? null,
    endedAt: attempt?.endedAt ?? null,
    unknownSince: live?.node.unreachableSince ?? null,
    usage: live?.usage ?? null,
    peakMemoryMiB: attempt?.peakMemoryMiB ?? null,
    cpuSeconds: attempt?.cpuSeconds ?? null,
  }
}

export function jobDetail(lab: Lab, id: number): JobDetail {
  const job = lab.jobs.record(id)
  const latest = new Map(lab.context.store.jobs.attemptsOf(id).map((attempt) => [attempt.taskIndex, attempt]))
  const tasks = Array.from({ length: job.taskCount }, (_, index) =>
    taskOf(lab, job, index, latest.get(index)),
  )
  return { ...summaryOf(lab, job), spec: job.spec, tasks }
}

export function jobList(lab: Lab, input: ValidInput<'jobs.list'>): JobSummary[] {
  const { states = [...JOB_STATES], before = Number.MAX_SAFE_INTEGER, limit } = input
  const live = states.every(hasEnded) ? [] : [...lab.jobs.live.values()].map(({ record }) => record)
  const unfinished = live.filter((job) => job.id < before && states.includes(stateOf(lab, job))).slice(-limit)
  const ended = lab.context.store.jobs.newest(
    ENDED_STATES.filter((state) => states.includes(state)),
    before,
    limit,
  )
  return [...unfinished, ...ended]
    .sort((a, b) => b.id - a.id)
    .slice(0, limit)
    .map((job) => summaryOf(lab, job))
}
