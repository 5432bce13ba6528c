import { DAY_MS } from '../../model/retention'
import { bareEnd, type AttemptEnd, type Executor, type Launch } from '../../nodes/executor'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

const ASKED_AT_ONCE = 5000

/** What one node has run of the lab's unfinished and cancelled jobs. */
export interface Survey {
  node: LiveNode
  bootId: string
  launches: Launch[]
  /** By attempt. One that is not here was still running. */
  ends: Map<string, AttemptEnd>
  /** The ids of jobs that the lab has no record of. */
  unknownJobs: Set<number>
}

export async function survey(lab: Lab, node: LiveNode, executor: Executor): Promise<Survey> {
  const { jobs, attempts, context } = lab
  let since = context.clock.now()
  for (const { record } of jobs.live.values()) since = Math.min(since, record.submittedAt)

  const [launches, unknownJobs] = [new Map<string, Launch>(), new Set<number>()]
  // The day is for a clock that has been set back.
  for await (const launch of executor.files.launches(since - DAY_MS)) {
    const job = jobs.live.get(launch.jobId)?.record ?? context.store.jobs.find(launch.jobId)
    if (job?.submittedAt !== launch.submittedAt) unknownJobs.add(launch.jobId)
    else if (jobs.live.has(job.id) || job.cancelRequested) launches.set(launch.attemptId, launch)
  }

  const ends = new Map<string, AttemptEnd>()
  const ids = [...new Set([...launches.keys(), ...attempts.on(node).keys()])]
  for (let at = 0; at < ids.length; at += ASKED_AT_ONCE) {
    const { ended, absent } = await executor.reconcile(ids.slice(at, at + ASKED_AT_ONCE))
    for (const end of ended) ends.set(end.attemptId, end)
    for (const id of absent) if (launches.has(id)) ends.set(id, bareEnd(id, 'forgotten'))
  }
  return { node, bootId: executor.bootId, launches: [...launches.values()], ends, unknownJobs }
}
