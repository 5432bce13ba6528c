// Writes into the record what nodes have run without its knowledge.
import { groupBy } from '../../model/group-by'
import { endedState, newAttempt, type Attempt } from '../../model/job'
import { bareEnd, type AttemptEnd } from '../../nodes/executor'
import { rootOf } from '../../model/node'
import { applyEnd } from '../jobs/ending'
import type { LiveJob } from '../jobs/live-job'
import { stopForGood } from '../jobs/orders'
import type { Lab } from '../lab'
import type { Survey } from './survey'

type Ends = (attemptId: string) => AttemptEnd | undefined

function attemptsIn({ node: { record }, bootId, launches }: Survey): Attempt[] {
  const place = { nodeId: record.id, nodeName: record.name, root: rootOf(record), bootId }
  return launches.map(({ attemptId: id, jobId, position, startedAt }) => ({
    ...newAttempt({ id, jobId, position, startedAt, ...place, grant: { cards: [], cores: [] } }),
    confirmed: true,
  }))
}

/** Ends one task's attempts, oldest first, as their nodes say. Each that has a successor must have led to it. */
function close(attempts: Attempt[], retries: number, ends: Ends, now: number): void {
  let spent = 0
  for (const attempt of attempts) {
    const isLast = attempt === attempts.at(-1)
    const end = ends(attempt.id) ?? (isLast ? undefined : bareEnd(attempt.id, 'lost'))
    if (end && !attempt.cause) {
      if (!isLast && attempt.intent !== 'cancel') attempt.intent = 'preempt'
      applyEnd(attempt, end, now, spent < retries)
    }
    if (!isLast && endedState(attempt) !== 'waiting') attempt.sequel = 'rerun'
    spent = attempt.sequel === 'rerun' ? 0 : spent + Number(attempt.sequel === 'retry')
  }
}

/** Returns how many attempts were new. */
function adoptInto(lab: Lab, job: LiveJob, found: Attempt[], ends: Ends): number {
  const { store, clock } = lab.context
  const recorded = groupBy(store.attempts.of(job.record.id), ({ position }) => position)
  const fresh = found.filter(({ id, position, startedAt }) => {
    const earlier = recorded.get(position) ?? []
    // A task that has been started anew since jobs were released goes by that attempt.
    return (
      position < job.record.taskCount &&
      earlier.every((each) => each.id !== id && each.startedAt <= startedAt)
    )
  })
  if (fresh.length === 0) return 0

  const byTask = groupBy(
    fresh.sort((a, b) => a.startedAt - b.startedAt),
    ({ position }) => position,
  )
  let adopted = 0
  lab.reload(job, () => {
    for (const { first, count, spec } of job.outline.stages) {
      let succeeded = 0
      for (let position = first; position < first + count; position++) {
        const added = byTask.get(position) ?? []
        const known = recorded.get(position) ?? []
        // One that never reached its node, and was followed by another, has been withdrawn.
        const last = known.at(-1)
        if (added.length > 0 && last && !last.confirmed && !last.cause && !ends(last.id))
          store.attempts.delete(known.pop() ?? last)
        const attempts = [...known, ...added]
        const changing = attempts.filter((attempt) => !attempt.cause || added.length > 0)
        close(attempts, spec.retries ?? 0, ends, clock.now())
        for (const attempt of added) store.attempts.insert(attempt)
        for (const attempt of changing) store.attempts.update(attempt)
        adopted += added.length
        if (attempts.some((attempt) => endedState(attempt) === 'succeeded')) succeeded++
        job.record.startedAt ??= attempts[0]?.startedAt ?? null
      }
      // A stage cannot have begun while a part of the one before is unaccounted for.
      if (succeeded < count && !job.record.spec.driver) break
    }
  })
  return adopted
}

export function adopt(lab: Lab, surveys: Survey[]): { attempts: number; jobs: number } {
  const ends = new Map(surveys.flatMap((survey) => [...survey.ends]))
  const byJob = groupBy(surveys.flatMap(attemptsIn), ({ jobId }) => jobId)
  // A job may have been cancelled while it seemed to be waiting.
  for (const { node, launches } of surveys)
    for (const { attemptId, jobId } of launches)
      if (node.executor && !ends.has(attemptId) && !lab.jobs.live.has(jobId))
        stopForGood(node.executor, attemptId)
  // Newest first, so that a job which has run is known to have before those that it waited for end.
  const counts = [...byJob]
    .sort(([a], [b]) => b - a)
    .map(([id, found]) => {
      const job = lab.jobs.live.get(id)
      return job ? adoptInto(lab, job, found, (attemptId) => ends.get(attemptId)) : 0
    })
  for (const { node, ends } of surveys) for (const end of ends.values()) lab.attempts.onEnded(node, end)
  return { attempts: counts.reduce((sum, count) => sum + count, 0), jobs: counts.filter(Boolean).length }
}
