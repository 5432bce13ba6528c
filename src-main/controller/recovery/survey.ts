import { bareEnd, type AttemptEnd, type Executor, type Launch } from '../../nodes/executor'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

const ASKED_AT_ONCE = 5000

/** What one node has run of the jobs in the record, as far as that may lack it. */
export interface Survey {
  node: LiveNode
  executor: Executor
  launches: Launch[]
  /** By attempt. One that is not here was still running. */
  ends: Map<string, AttemptEnd>
  /** The ids of jobs that the lab has no record of. */
  unknownJobs: Set<number>
}

export async function survey(lab: Lab, node: LiveNode, executor: Executor, since: number): Promise<Survey> {
  const {
    jobs,
    attempts,
    context: { store },
  } = lab
  const [launches, unknownJobs] = [new Map<string, Launch>(), new Set<number>()]
  for await (const launch of executor.files.launches(since)) {
    const { attemptId: id, jobId, position } = launch
    const job = jobs.live.get(jobId)?.record ?? store.jobs.find(jobId)
    if (job?.submittedAt !== launch.submittedAt) unknownJobs.add(jobId)
    else if (attempts.on(node).has(id) || !store.attempts.has({ jobId, position, id }))
      launches.set(id, launch)
  }

  const ends = new Map<string, AttemptEnd>()
  const ids = [...new Set([...launches.keys(), ...attempts.on(node).keys()])]
  for (let at = 0; at < ids.length; at += ASKED_AT_ONCE) {
    const { ended, absent } = await executor.reconcile(ids.slice(at, at + ASKED_AT_ONCE))
    for (const end of ended) ends.set(end.attemptId, end)
    for (const id of absent) if (launches.has(id)) ends.set(id, bareEnd(id, 'forgotten'))
  }
  return { node, executor, launches: [...launches.values()], ends, unknownJobs }
}
