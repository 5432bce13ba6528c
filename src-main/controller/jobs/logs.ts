import type { ValidInput } from '../../contract/inputs'
import type { LogChunk } from '../../contract/views'
import { hasEnded } from '../../model/job'
import { Refusal } from '../../model/notices'
import type { Lab } from '../lab'

/** Logs stay on their node, and are read a chunk at a time. */
export async function readLog(lab: Lab, input: ValidInput<'jobs.log'>): Promise<LogChunk> {
  const { id, task, offset } = input
  const job = lab.jobs.record(id)
  if (task < 0 || task >= job.taskCount) throw new Refusal('unknownTask', { id, index: task }, 'task')
  const attempts = lab.context.store.jobs.attemptsOfTask(id, task)
  const number = input.attempt ?? Math.max(1, attempts.length)
  const attempt = attempts[number - 1]
  const complete = attempt ? attempt.cause !== null : hasEnded(job.state)
  const nothingYet = {
    data: '',
    offset: 0,
    nextOffset: 0,
    skipped: 0,
    size: 0,
    attempt: number,
    complete,
    continued: attempt?.cause === 'preempted',
  }
  if (!attempt) return nothingYet

  const executor = await lab.fleet.byId(attempt.nodeId)?.connected()
  const log = await executor?.readLog(attempt, offset)
  if (!log && !complete) return nothingYet
  if (!log) throw new Refusal('logGone', { node: attempt.nodeName })
  return {
    ...nothingYet,
    data: log.bytes.toString('base64'),
    offset: log.offset,
    nextOffset: log.offset + log.bytes.length,
    skipped: offset < 0 ? 0 : log.offset - offset,
    size: log.size,
  }
}
