import { createReadStream } from 'node:fs'
import { textWithin } from '../model/limited-text'
import { fileErrorOf, Refusal } from '../model/notices'

export function readText(file: string, megabytes: number): Promise<string> {
  return textWithin(megabytes, createReadStream(file)).catch((error: unknown) => {
    throw error instanceof Refusal ? error : fileErrorOf(file, error)
  })
}
