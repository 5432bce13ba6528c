import type { Readable } from 'node:stream'

const LONGEST_LINE = 4096

/** Leaves the stream paused, with the rest unread. Resolves to nothing if no short line comes. */
export function firstLine(stream: Readable): Promise<string | undefined> {
  let seen = Buffer.alloc(0)
  return new Promise((resolve) => {
    const onData = (chunk: Buffer) => {
      seen = Buffer.concat([seen, chunk])
      const end = seen.indexOf('\n')
      if (end < 0 && seen.length < LONGEST_LINE) return
      stream.pause().off('data', onData)
      stream.unshift(seen.subarray(end + 1))
      resolve(end < 0 ? undefined : seen.toString('utf8', 0, end))
    }
    stream.on('data', onData).once('close', () => resolve(undefined))
  })
}
