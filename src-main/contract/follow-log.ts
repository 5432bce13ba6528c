import { LOG_CHUNK_BYTES } from '../model/job'
import { known } from '../model/known'
import { problemOf, type NoticeCode } from '../model/notices'
import type { Client } from './api'
import type { Input } from './inputs'
import type { LogChunk } from './views'

export const QUICKEST_POLL_MS = 50
export const SLOWEST_POLL_MS = 500
const CHUNKS_AHEAD = 4
const OUTAGES: NoticeCode[] = ['nodeNotConnected', 'connectionLost']

/** Whether a read failed only because the node of an unfinished job is away. */
export async function isWorthWaiting(client: Client, id: number, error: unknown): Promise<boolean> {
  return OUTAGES.includes(problemOf(error).code) && (await client.call('jobs.show', { id })).endedAt === null
}

/** Chunks from `input`'s offset to where the log ended at first. Several are asked for at once, to hide the round trips. */
async function* chunksSoFar(client: Client, input: Input<'jobs.log'>): AsyncGenerator<LogChunk, void> {
  let chunk = await client.call('jobs.log', input)
  const { size, attempt } = chunk
  let asked: { offset: number; answer: Promise<LogChunk> }[] = []
  for (yield chunk; chunk.nextOffset > chunk.offset && chunk.nextOffset < size; yield chunk) {
    // A chunk is short where one file of a long log ends, and then those ahead start in the wrong places.
    if (asked[0]?.offset !== chunk.nextOffset) asked = []
    while (asked.length < CHUNKS_AHEAD) {
      const offset = asked[0] ? asked[0].offset + asked.length * LOG_CHUNK_BYTES : chunk.nextOffset
      if (offset >= size) break
      const answer = client.call('jobs.log', { ...input, attempt, offset })
      // One that is never awaited, because an earlier one failed, is no news.
      answer.catch(() => {})
      asked.push({ offset, answer })
    }
    chunk = await known(asked.shift()).answer
  }
}

/**
 * A log's chunks, up to its present end or, with `follow`, its last. A follower waits out an outage of the
 * node while the job is unfinished, and is handed empty chunks meanwhile so that it can stop. Unless one
 * attempt was asked for, it goes on to the next after a preemption.
 */
export async function* followLog(
  client: Client,
  start: Input<'jobs.log'>,
  follow: boolean,
): AsyncGenerator<LogChunk, void> {
  if (!follow) return yield* chunksSoFar(client, start)
  let { offset = 0, attempt } = start
  for (let pause = QUICKEST_POLL_MS; ; pause = Math.min(SLOWEST_POLL_MS, pause * 2)) {
    try {
      for await (const chunk of chunksSoFar(client, { ...start, offset, attempt })) {
        yield chunk
        attempt = chunk.attempt
        if (chunk.bytes.length > 0) [offset, pause] = [chunk.nextOffset, QUICKEST_POLL_MS]
        if (!chunk.complete || chunk.nextOffset < chunk.size) continue
        if (!chunk.continued || start.attempt !== undefined) return
        ;[attempt, offset] = [chunk.attempt + 1, 0]
      }
    } catch (error) {
      if (!(await isWorthWaiting(client, start.id, error))) throw error
      yield {
        bytes: new Uint8Array(),
        offset: 0,
        nextOffset: 0,
        skipped: 0,
        size: 0,
        attempt: attempt ?? 1,
        complete: false,
        continued: false,
      }
    }
    await new Promise((resolve) => setTimeout(resolve, pause))
  }
}
