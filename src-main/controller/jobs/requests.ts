import type { ValidInput } from '../../contract/inputs'
import { checkJobSpec, defaultJobName, type Expected, type Job, type Placement } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import { findLeaf, route } from '../../model/queues/routing'
import { stoppedBy, type Queue } from '../../model/queues/tree'
import { checkMaySubmit } from '../access'
import type { Call } from '../call'
import type { Lab } from '../lab'
import { expectedOf } from './expected'
import type { LiveJob } from './live-job'

type JobRequest = Pick<Job, 'name' | 'member' | 'priority' | 'spec' | 'taskCount'> & {
  queue: string | undefined
}

export function requestFrom(input: ValidInput<'jobs.submit'>, { caller }: Call): JobRequest {
  const {
    command,
    workdir,
    env,
    cpuMilli,
    memoryMiB,
    gpus,
    timeLimitSeconds,
    restartable,
    node,
    rack,
    preferred,
    label,
    exclude,
  } = input
  const { gpuMemoryMiB, gpuModel, diskRate, networkRate } = input
  const placement = { node, rack: rack || undefined, preferred, label, exclude }
  return {
    name: input.name?.trim() || defaultJobName(command),
    member: input.member ?? caller.name,
    queue: input.queue,
    priority: input.priority,
    spec: {
      command,
      workdir,
      env,
      // One GPU and an amount of its memory is a share of one.
      request: { cpuMilli, memoryMiB, gpus: gpuMemoryMiB && gpus === 1 ? 0 : gpus },
      ...{ gpuMemoryMiB, gpuModel: gpuModel || undefined, diskRate, networkRate },
      timeLimitSeconds,
      placement,
      restartable,
    },
    taskCount: input.taskCount,
  }
}

function checkOpen(queue: Queue): void {
  const stopped = stoppedBy(queue)
  if (stopped) throw new Refusal('queueStopped', { queue: stopped.path }, 'queue')
}

function checkPriorities({ settings, path }: Queue, priority: number): void {
  if (priority !== 0 && !settings.priorities) throw new Refusal('prioritiesOff', { queue: path }, 'priority')
}

/** A name that matches nothing is a slip of the keyboard. A lab without nodes has nothing to judge a label by. */
function checkPlacement({ fleet }: Lab, placement: Placement): void {
  const { node, exclude = [] } = placement
  if (node !== undefined) fleet.named(node, 'node')
  for (const excluded of exclude) fleet.named(excluded, 'exclude')
  for (const kind of ['label', 'rack'] as const) {
    const name = placement[kind]
    if (!name) continue
    const nodes = fleet.all()
    if (nodes.length > 0 && nodes.every(({ record }) => record.settings[kind] !== name))
      throw new Refusal('noNodeHas', { kind, name }, kind)
  }
}

export function submit(
  { lab, caller, audit }: Call,
  { name, spec, taskCount, priority, ...request }: JobRequest,
): { id: number } {
  const { scheduler, store, clock } = lab.context
  checkJobSpec(spec)
  const member = lab.members.named(request.member)
  const queue = route(scheduler.ledger.plan, scheduler.ledger.queues, member, request.queue)
  checkMaySubmit(member, queue, priority)
  checkOpen(queue)
  checkPriorities(queue, priority)
  checkPlacement(lab, spec.placement)

  const fresh = { state: 'waiting', cancelRequested: false, startedAt: null, endedAt: null } as const
  const job = {
    name,
    member: member.name,
    queue: queue.path,
    priority,
    spec: { ...spec, expected: undefined as Expected | undefined },
    taskCount,
    submittedAt: clock.now(),
    ...fresh,
  }
  scheduler.checkAdmissible(lab.jobs.demandOf({ ...job, id: 0 }))
  job.spec.expected = expectedOf(lab, { ...job, id: 0 })
  const { id } = lab.jobs.track(store.jobs.insert(job)).record
  if (member !== caller) audit(notice('submittedFor', { id, member: member.name }))
  return { id }
}

function unfinished({ lab }: Call, id: number): LiveJob {
  const job = lab.jobs.live.get(id)
  if (!job) throw new Refusal('jobHasEnded', { id })
  return job
}

export function move(call: Call, { id, queue: name }: ValidInput<'jobs.move'>): void {
  const job = unfinished(call, id)
  const [from, queue] = [job.record.queue, findLeaf(call.lab.context.scheduler.ledger.queues, name)]
  if (queue.path === from) return
  checkOpen(queue)
  call.lab.jobs.change(job, { queue: queue.path })
  call.audit(notice('jobMoved', { id, from, to: queue.path }))
}

export function prioritise(call: Call, { id, priority }: ValidInput<'jobs.prioritise'>): void {
  const job = unfinished(call, id)
  const from = job.record.priority
  if (priority === from) return
  checkPriorities(findLeaf(call.lab.context.scheduler.ledger.queues, job.record.queue), priority)
  call.lab.jobs.change(job, { priority })
  call.audit(notice('jobReprioritised', { id, from, to: priority }))
}

export function cancel({ lab, caller, audit }: Call, ids: number[]): void {
  for (const id of ids) {
    const job = lab.jobs.live.get(id)
    if (!job || job.record.cancelRequested) continue
    lab.attempts.cancel(job)
    if (job.record.member !== caller.name) audit(notice('cancelledFor', { id, member: job.record.member }))
  }
}
