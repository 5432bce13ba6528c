import type { ValidInput } from '../../contract/inputs'
import type { JobDetail, JobSummary, TaskView } from '../../contract/views'
import type { Card } from '../../model/gpu'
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
import { maySeeInside } from '../access'
import type { Call } from '../call'
import type { LiveAttempt } from '../jobs/live-job'
import type { Lab } from '../lab'
import { jobUse } from '../use/views'

const liveState = ({ node, record }: LiveAttempt): JobState =>
  !node.executor ? 'unknown' : record.intent === 'pause' ? 'paused' : 'running'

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
  const { id, queue, member, priority, taskCount, cancelRequested, submittedAt, startedAt, endedAt, spec } =
    job
  const { store, scheduler, clock } = lab.context
  return {
    ...{ id, queue, member, priority, taskCount, cancelRequested, submittedAt, startedAt, endedAt },
    name: maySeeInside(caller, job) ? job.name : '',
    state: stateOf(lab, job),
    request: spec.request,
    gpuMemoryMiB: spec.gpuMemoryMiB,
    warning: warningOf(lab, job),
    restartable: spec.restartable,
    nodes: startedAt === null ? [] : store.jobs.nodeNamesOf(id),
    waiting: scheduler.whyWaiting(id, clock.now()),
  }
}

function endingOf(
  { cause, exitCode, nodeName: node, grant, stoppedAtMiB }: Attempt,
  { spec }: Job,
): Notice | null {
  const memory = { heldMiB: stoppedAtMiB, askedMiB: (grant.size ?? spec.request).memoryMiB }
  switch (cause) {
    case null:
      return null
    case 'exited':
      return notice(cause, { code: exitCode ?? 0 })
    case 'cancelled':
      return notice(cause, {})
    case 'timeLimit':
      return notice(cause, { seconds: spec.timeLimitSeconds ?? 0 })
    case 'outOfMemory':
      return notice(cause, { ...memory, node })
    case 'memoryLimit':
    case 'virtualLimit':
      return notice(cause, memory)
    case 'noFolder':
      return notice(cause, { folder: spec.workdir ?? '', node })
    case 'preempted':
    case 'rebooted':
    case 'vanished':
    case 'lost':
      return notice(cause, { node })
  }
}

function grantOf(
  { grant: { size, cards, cores } }: Attempt,
  { spec }: Job,
  known: Card[] = [],
): TaskView['grant'] {
  const { cpuMilli, memoryMiB } = size ?? spec.request
  return {
    cpuMilli,
    memoryMiB,
    cards,
    cores,
    gpus: known.filter(({ uuid }) => cards.includes(uuid)).map(({ index }) => index),
  }
}

function taskOf({ lab, caller }: Call, job: Job, index: number, attempts: Attempt[]): TaskView {
  const attempt = attempts.at(-1)
  const node = attempt && lab.fleet.byId(attempt.nodeId)
  const live = node && lab.attempts.on(node).get(attempt.id)
  const { workdir } = job.spec
  const isInsider = maySeeInside(caller, job)
  const state = live ? liveState(live) : attempt ? endedState(attempt) : 'waiting'
  return {
    index,
    state: state === 'waiting' && job.cancelRequested ? 'cancelled' : state,
    attempts: attempts.length,
    node: attempt?.nodeName ?? null,
    folder:
      attempt && isInsider
        ? nodePath(workdir ?? `${attemptFolder(attempt)}/work`, node?.record.home ?? '~')
        : null,
    exitCode: attempt?.exitCode ?? null,
    ending: attempt && (isInsider || attempt.cause !== 'noFolder') ? endingOf(attempt, job) : null,
    startedAt: attempt?.startedAt ?? null,
    endedAt: attempt?.endedAt ?? null,
    unknownSince: live?.node.unreachableSince ?? null,
    grant: attempt ? grantOf(attempt, job, node?.record.machine.cards) : null,
    warnings: live?.gpus?.warnings ?? [],
    usage: live?.usage ?? null,
    peakMemoryMiB: attempt?.peakMemoryMiB ?? null,
    cpuSeconds: attempt?.cpuSeconds ?? null,
  }
}

export function jobDetail(call: Call, id: number): JobDetail {
  const job = call.lab.jobs.record(id)
  const byTask = Array.from({ length: job.taskCount }, (): Attempt[] => [])
  for (const attempt of call.lab.context.store.jobs.attemptsOf(id)) byTask[attempt.taskIndex]?.push(attempt)
  const tasks = byTask.map((attempts, index) => taskOf(call, job, index, attempts))
  return {
    ...summaryOf(call, job),
    spec: maySeeInside(call.caller, job) ? job.spec : null,
    tasks,
    use: jobUse(call.lab, id),
  }
}

export function jobList(call: Call, input: ValidInput<'jobs.list'>): JobSummary[] {
  const { lab } = call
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
    .map((job) => summaryOf(call, job))
}
