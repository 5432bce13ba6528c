import { attemptFolder } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { LogBytes, LogSearch, LogSlice } from '../executor'

/** Answers null if the folder is not there. */
type RequestFile = (name: string, ...fields: (string | number)[]) => Promise<Buffer | null>
type Attempt = { root: string; id: string }

const logOf = (attempt: Attempt): string => `${attemptFolder(attempt)}/log`

/** Both replies start with the line "SIZE FROM TO": see resources/node/files.sh. */
function parse(body: Buffer) {
  const header = /^(\d{1,16}) (\d{1,16}) (\d{1,16})\n/.exec(body.toString('latin1', 0, 64))
  if (!header) throw new Refusal('sentGarbage', { kind: 'nonsense' })
  const [size = 0, from = 0, to = 0] = header.slice(1).map(Number)
  return { size, from, to, rest: body.subarray(header[0].length) }
}

export async function readLog(
  request: RequestFile,
  attempt: Attempt,
  offset: number,
  length: number,
): Promise<LogBytes | null> {
  const body = await request('log', logOf(attempt), offset, length)
  if (!body) return null
  const { size, from, rest } = parse(body)
  return { bytes: rest.subarray(0, Math.abs(length)), offset: from, size }
}

export async function searchLog(
  request: RequestFile,
  attempt: Attempt,
  { text, offset, length, limit }: LogSearch,
): Promise<LogSlice | null> {
  const body = await request('search', logOf(attempt), offset, length, limit, text)
  if (!body) return null
  const { rest, ...slice } = parse(body)
  const matches =
    rest
      .toString('latin1')
      .match(/^\d{1,15}$/gm)
      ?.slice(0, limit) ?? []
  return { ...slice, matches: matches.map((match) => slice.from + Number(match)) }
}
