import { problemOf, type NoticeCode } from '../model/notices'
import type { Client } from './api'
import type { Input } from './inputs'
import type { LogChunk } from './views'

const QUICKEST_POLL_MS = 50
const SLOWEST_POLL_MS = 500
const OUTAGES: NoticeCode[] = ['nodeNotConnected', 'connectionLost']

/**
 * A log's chunks, up to its present end or, with `follow`, its last. A follower waits out an outage of the
 * node while the job is unfinished, and is handed empty chunks meanwhile so that it can stop. Unless one
 * attempt was asked for, it goes on to the next after a preemption.
 */
export async function* followLog(
  client: Client,
  start: Input<'jobs.log'>,
  follow: boolean,
): AsyncGenerator<LogChunk> {
  let { offset = 0, attempt } = start
  let end = Infinity
  for (let pause = QUICKEST_POLL_MS; ;) {
    const chunk = await client
      .call('jobs.log', { ...start, offset, attempt })
      .catch(async (error: unknown) => {
        const isOutage = follow && OUTAGES.includes(problemOf(error).code)
        if (!isOutage || (await client.call('jobs.show', { id: start.id })).endedAt !== null) throw error
        return {
          data: '',
          offset: 0,
          nextOffset: 0,
          size: 0,
          attempt: attempt ?? 0,
          complete: false,
          continued: false,
        }
      })
    yield chunk
    attempt = chunk.attempt || undefined
    // Without `follow`, a log that grows faster than it is read would never end.
    end = follow ? chunk.size : Math.min(end, chunk.size)
    if (chunk.data) [offset, pause] = [chunk.nextOffset, QUICKEST_POLL_MS]
    if (chunk.data && offset < end) continue
    if (chunk.continued && follow && start.attempt === undefined) [attempt, offset] = [chunk.attempt + 1, 0]
    else if (chunk.complete || !follow) return
    await new Promise((resolve) => setTimeout(resolve, pause))
    pause = Math.min(SLOWEST_POLL_MS, pause * 2)
  }
}
