import type { Job } from '../../model/job'
import { Refusal } from '../../model/notices'
import { bareEnd, type AttemptEnd, type Executor, type Launch } from '../../nodes/executor'
import type { Lab } from '../lab'
import type { Account } from '../nodes/account'

const ASKED_AT_ONCE = 5000
/** Far more than one member starts on one node between two backups. */
const MOST_MEMBERS_LAUNCHES = 1_000_000

/** What one account has run of the jobs in the record, as far as that may lack it. */
export interface Survey {
  account: Account
  executor: Executor
  launches: Launch[]
  /** By attempt. One that is not here was still running. */
  ends: Map<string, AttemptEnd>
  /** The ids of jobs that the lab has no record of. */
  unknownJobs: Set<number>
}

/** A member writes their account's record as they like, so it counts only as far as the controller could have made it. */
function believed(lab: Lab, { node, member }: Account, job: Job, launch: Launch): Launch | undefined {
  if (member === null) return launch
  const { attemptId, position, grant, startedAt } = launch
  const isAnothers = node.accounts.all.some(
    (other) => other.member !== member && lab.attempts.in(other).has(attemptId),
  )
  if (job.spec.author !== member || isAnothers || position >= job.taskCount) return undefined
  const { request, gpuMemoryMiB } = lab.jobs.outlineOf(job).stageAt(position).spec
  const { cards, cores } = node.record.machine
  return {
    ...launch,
    startedAt: Math.min(lab.context.clock.now(), Math.max(job.submittedAt, startedAt)),
    grant: {
      cards: cards
        .map(({ uuid }) => uuid)
        .filter((uuid) => grant.cards.includes(uuid))
        .slice(0, gpuMemoryMiB ? 1 : request.gpus),
      cores: grant.cores.slice(0, cores),
    },
  }
}

export async function survey(lab: Lab, account: Account, executor: Executor, since: number): Promise<Survey> {
  const { store } = lab.context
  const [launches, unknownJobs] = [new Map<string, Launch>(), new Set<number>()]
  const unfinished = lab.attempts.in(account)
  let left = account.member === null ? Infinity : MOST_MEMBERS_LAUNCHES
  for await (const said of executor.files.launches(since)) {
    if (left-- === 0) throw new Refusal('sentGarbage', { kind: 'flood' })
    const { attemptId: id, jobId, position } = said
    const job = lab.jobs.live.get(jobId)?.record ?? store.jobs.find(jobId)
    if (job?.submittedAt !== said.submittedAt) unknownJobs.add(jobId)
    else if (unfinished.has(id) || !store.attempts.has({ jobId, position, id })) {
      const launch = believed(lab, account, job, said)
      if (launch) launches.set(id, launch)
    }
  }

  const ends = new Map<string, AttemptEnd>()
  const ids = [...new Set([...launches.keys(), ...unfinished.keys()])]
  for (let at = 0; at < ids.length; at += ASKED_AT_ONCE) {
    const asked = new Set(ids.slice(at, at + ASKED_AT_ONCE))
    const { ended, absent } = await executor.reconcile([...asked])
    for (const end of ended) if (asked.has(end.attemptId)) ends.set(end.attemptId, end)
    for (const id of absent) if (launches.has(id)) ends.set(id, bareEnd(id, 'forgotten'))
  }
  return { account, executor, launches: [...launches.values()], ends, unknownJobs }
}
