import type { ValidInput } from '../../contract/inputs'
import { checkJobSpec, defaultJobName, type Job } from '../../model/job'
import type { Lab } from '../lab'

export type JobRequest = Pick<Job, 'name' | 'member' | 'queue' | 'spec' | 'taskCount'>

export function requestFrom(lab: Lab, input: ValidInput<'jobs.submit'>, submitter: string): JobRequest {
  const { command, workdir, env, cpuMilli, memoryMiB, gpus, timeLimitSeconds, node } = input
  return {
    name: input.name?.trim() || defaultJobName(command),
    member: input.member ?? submitter,
    queue: input.queue ?? lab.queues.plan.defaultQueue,
    spec: { command, workdir, env, request: { cpuMilli, memoryMiB, gpus }, timeLimitSeconds, node },
    taskCount: input.taskCount,
  }
}

export function submit(lab: Lab, { name, spec, taskCount, ...request }: JobRequest): { id: number } {
  const { scheduler, store, clock } = lab.context
  checkJobSpec(spec)
  const member = lab.members.named(request.member)
  const queue = lab.queues.leaf(request.queue).path
  if (spec.node !== undefined) lab.fleet.named(spec.node, 'node')
  scheduler.checkCouldStart({ queue, request: spec.request, node: spec.node })

  const fresh = { state: 'waiting', cancelRequested: false, startedAt: null, endedAt: null } as const
  const record = store.jobs.insert({
    name,
    member,
    queue,
    spec,
    taskCount,
    submittedAt: clock.now(),
    ...fresh,
  })
  lab.jobs.track(record)
  return { id: record.id }
}
