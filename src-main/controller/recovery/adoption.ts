// Writes into the record what nodes have run without its knowledge.
import { groupBy } from '../../model/group-by'
import { endedState, hasEnded, newAttempt, UNSTARTED, type Attempt, type Job } from '../../model/job'
import { notice } from '../../model/notices'
import { bareEnd, type AttemptEnd, type Launch } from '../../nodes/executor'
import { placeIn, placeOf } from '../jobs/authors'
import { applyEnd } from '../jobs/ending'
import { stopForGood } from '../jobs/orders'
import type { Outline } from '../jobs/outline'
import type { Lab } from '../lab'
import type { Survey } from './survey'

type Found = Launch & { on: Survey }
/** Only the account that an attempt ran in can say how it ended. */
type Ends = (attempt: Attempt) => AttemptEnd | undefined

function attemptOf({ attemptId: id, jobId, position, grant, startedAt, on }: Found): Attempt {
  const place = placeIn(on.account, on.executor)
  return { ...newAttempt({ id, jobId, position, grant, startedAt, ...place }), confirmed: true }
}

/** Ends one task's attempts, oldest first, as their nodes say. Each that has a successor must have led to it. */
function close(attempts: Attempt[], retries: number, ends: Ends, now: number): void {
  let spent = 0
  for (const attempt of attempts) {
    const isLast = attempt === attempts.at(-1)
    const end = ends(attempt) ?? (isLast ? undefined : bareEnd(attempt.id, 'lost'))
    if (end && !attempt.cause) {
      if (!isLast && attempt.intent !== 'cancel') attempt.intent = 'preempt'
      applyEnd(attempt, end, now, spent < retries)
    }
    if (!isLast && endedState(attempt) !== 'waiting') attempt.sequel = 'rerun'
    spent = attempt.sequel === 'rerun' ? 0 : spent + Number(attempt.sequel === 'retry')
  }
}

function write(
  { context: { store, clock } }: Lab,
  job: Job,
  outline: Outline,
  fresh: Found[],
  ends: Ends,
): void {
  const recorded = groupBy(store.attempts.of(job.id), ({ position }) => position)
  const byTask = groupBy(
    fresh.map(attemptOf).sort((a, b) => a.startedAt - b.startedAt),
    ({ position }) => position,
  )
  for (const { first, count, spec } of outline.stages) {
    let succeeded = 0
    for (let position = first; position < first + count; position++) {
      const [known, added] = [recorded.get(position) ?? [], byTask.get(position) ?? []]
      // One that never reached its node, and was followed by another, has been withdrawn.
      const last = known.at(-1)
      if (added.length > 0 && last && !last.confirmed && !last.cause && !ends(last))
        store.attempts.delete(known.pop() ?? last)
      const attempts = [...known, ...added]
      const changing = attempts.filter((attempt) => !attempt.cause || added.length > 0)
      close(attempts, spec.retries ?? 0, ends, clock.now())
      for (const attempt of added) store.attempts.insert(attempt)
      for (const attempt of changing) store.attempts.update(attempt)
      if (attempts.some((attempt) => endedState(attempt) === 'succeeded')) succeeded++
      job.startedAt ??= attempts[0]?.startedAt ?? null
    }
    // A stage cannot have begun while a part of the one before is unaccounted for.
    if (succeeded < count && !job.spec.driver) return
  }
}

/** Returns how many attempts were new. */
function adoptInto(lab: Lab, job: Job, found: Found[], ends: Ends): number {
  const { store, scheduler } = lab.context
  const [live, { editedAt = 0 }] = [lab.jobs.live.get(job.id), job.spec]
  const versions = new Set(found.map((launch) => launch.editedAt))
  if (live && job.startedAt === null && !versions.has(editedAt) && Math.max(...versions) > editedAt)
    lab.jobs.end(live, notice('ranAsEdited', {}))

  const recorded = groupBy(store.attempts.of(job.id), ({ position }) => position)
  const fresh = found.filter((launch) => {
    const { attemptId, position, startedAt, on } = launch
    const known = recorded.get(position) ?? []
    if (launch.editedAt !== editedAt || position >= job.taskCount || known.some(({ id }) => id === attemptId))
      return false
    // Jobs were released without this node, and the task has been started anew.
    const isDouble = known.some((attempt) => attempt.startedAt > startedAt)
    if (isDouble && !on.ends.has(attemptId)) stopForGood(on.executor, attemptId)
    return !isDouble
  })
  const hasQueue = scheduler.ledger.queues.get(job.queue)?.children.length === 0
  if (fresh.length === 0 || !hasQueue) return 0

  const outline = lab.jobs.outlineOf(job)
  lab.reload(job, () => {
    // It had ended, so it was either rerun, or cancelled while it seemed to be waiting.
    const isRerun = hasEnded(job.state) && fresh.some(({ startedAt }) => startedAt >= (job.endedAt ?? 0))
    if (isRerun) store.attempts.markForRerun(job.id, true)
    Object.assign(job, isRerun ? UNSTARTED : { endedAt: null, filesAt: null })
    write(lab, job, outline, fresh, ends)
  })
  return fresh.length
}

export function adopt(lab: Lab, surveys: Survey[]): { attempts: number; jobs: number } {
  const byPlace = new Map(surveys.map((each) => [placeOf(placeIn(each.account, each.executor)), each.ends]))
  const ends: Ends = (attempt) => byPlace.get(placeOf(attempt))?.get(attempt.id)
  const found = surveys.flatMap((on) => on.launches.map((launch) => ({ ...launch, on })))
  // Newest first, so that a job which has run is known to have before those that it waited for end.
  const counts = [...groupBy(found, ({ jobId }) => jobId)]
    .sort(([a], [b]) => b - a)
    .map(([id, ofJob]) => adoptInto(lab, lab.jobs.record(id), ofJob, ends))
  for (const { account, ends } of surveys) for (const end of ends.values()) lab.attempts.onEnded(account, end)
  return { attempts: counts.reduce((sum, count) => sum + count, 0), jobs: counts.filter(Boolean).length }
}
