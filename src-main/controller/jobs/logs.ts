import type { ValidInput } from '../../contract/inputs'
import type { LogMatches, LogTarget } from '../../contract/logs'
import type { LogChunk } from '../../contract/views'
import { hasEnded } from '../../model/job'
import { Refusal } from '../../model/notices'
import type { Executor } from '../../nodes/executor'
import type { Lab } from '../lab'
import { reach } from './authors'

/** Logs stay on their node. `answer` is null while there is no log yet. */
async function askNode<Answer>(
  lab: Lab,
  target: LogTarget,
  ask: (executor: Executor, attempt: { root: string; id: string }) => Promise<Answer | null>,
) {
  const job = lab.jobs.record(target.id)
  const position = lab.jobs.outlineOf(job).positionOf(target.task)
  const attempts = lab.context.store.attempts.of(job.id, position, 1)
  const number = target.attempt ?? Math.max(1, attempts.length)
  const attempt = attempts[number - 1]
  const complete = attempt ? attempt.cause !== null : hasEnded(lab.jobs.tasksOf(job).of(position))
  const facts = {
    attempt: number,
    complete,
    continued: attempt?.cause === 'preempted' || attempt?.sequel === 'retry',
  }
  if (!attempt) return { facts, answer: null }

  const executor = (await reach(lab, job, attempt))?.executor
  const answer = executor ? await ask(executor, attempt) : null
  if (!answer && complete && attempt.cause !== 'noSnapshot')
    throw new Refusal('logGone', { node: attempt.nodeName })
  return { facts, answer }
}

export async function readLog(lab: Lab, input: ValidInput<'jobs.log'>): Promise<LogChunk> {
  const { offset, length, backwards } = input
  const { facts, answer: log } = await askNode(lab, input, (executor, attempt) =>
    executor.readLog(attempt, offset, backwards ? -length : length),
  )
  if (!log) return { ...facts, bytes: new Uint8Array(), offset: 0, nextOffset: 0, skipped: 0, size: 0 }
  const nextOffset = log.offset + log.bytes.length
  const skipped = backwards ? Math.min(offset, log.size) - nextOffset : log.offset - offset
  return {
    ...facts,
    // A copy, since IPC would carry all of the memory that it is a part of.
    bytes: new Uint8Array(log.bytes),
    offset: log.offset,
    nextOffset,
    skipped: offset < 0 ? 0 : skipped,
    size: log.size,
  }
}

export async function searchLog(lab: Lab, input: ValidInput<'jobs.searchLog'>): Promise<LogMatches> {
  const { text, offset, length, limit, backwards } = input
  const { facts, answer: slice } = await askNode(lab, input, (executor, attempt) =>
    executor.searchLog(attempt, { text, offset, limit, length: backwards ? -length : length }),
  )
  if (!slice) return { offsets: [], nextOffset: null, size: 0, attempt: facts.attempt }
  const offsets = backwards ? slice.matches.toReversed() : slice.matches
  // At the limit, the rest of the slice may hold more.
  const last = offsets[limit - 1]
  const next = backwards ? (last ?? slice.from) : last === undefined ? slice.to : last + 1
  const isDone = backwards ? next <= 0 : next >= slice.size
  return { offsets, nextOffset: isDone ? null : next, size: slice.size, attempt: facts.attempt }
}
