import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { fileErrorOf, Refusal } from '../model/notices'

/** Reads one byte past the limit and no more, whatever the file is. */
export async function readText(file: string, megabytes: number): Promise<string> {
  const stream = createReadStream(file, { end: megabytes * 1024 ** 2 })
  const content = await text(stream).catch((error: unknown) => {
    throw fileErrorOf(file, error)
  })
  if (stream.bytesRead > megabytes * 1024 ** 2) throw new Refusal('fileTooLarge', { megabytes })
  return content
}
