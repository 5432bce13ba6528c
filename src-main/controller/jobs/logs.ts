import type { ValidInput } from '../../contract/inputs'
import type { LogChunk } from '../../contract/views'
import { hasEnded } from '../../model/job'
import { Refusal } from '../../model/notices'
import type { Lab } from '../lab'

/** Logs stay on their node, and are read a chunk at a time. */
export async function readLog(lab: Lab, { id, task, offset }: ValidInput<'jobs.log'>): Promise<LogChunk> {
  const job = lab.jobs.record(id)
  if (task < 0 || task >= job.taskCount) throw new Refusal('unknownTask', { id, index: task }, 'task')
  const attempt = lab.context.store.jobs.latestAttempt(id, task)
  const complete = attempt ? attempt.cause !== null : hasEnded(job.state)
  const nothingYet = { data: '', offset: 0, nextOffset: 0, size: 0, complete }
  if (!attempt) return nothingYet

  const executor = await lab.fleet.byId(attempt.nodeId)?.connected()
  const log = await executor?.readLog(attempt, offset)
  if (!log && !complete) return nothingYet
  if (!log) throw new Refusal('logGone', { node: attempt.nodeName })
  const { bytes, size } = log
  return {
    data: bytes.toString('base64'),
    offset: log.offset,
    nextOffset: log.offset + bytes.length,
    size,
    complete,
  }
}
