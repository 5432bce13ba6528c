import { Refusal } from './notices'

/** Stops reading as soon as it is past the limit. */
export async function textWithin(megabytes: number, chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder()
  let [text, length] = ['', 0]
  for await (const chunk of chunks) {
    if ((length += chunk.length) > megabytes * 1024 ** 2) throw new Refusal('fileTooLarge', { megabytes })
    text += decoder.decode(chunk, { stream: true })
  }
  return text + decoder.decode()
}
