import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { fileErrorOf } from '../../model/notices'

export const expandHome = (path: string): string => path.replace(/^(~|%d)(?=[\\/]|$)/, () => homedir())

/** For files that ssh, too, does without. */
export const readIfPresent = (file: string): Promise<string | undefined> =>
  readFile(file, 'utf8').catch(() => undefined)

export async function readNamedFile(file: string, field?: string): Promise<string> {
  try {
    return new TextDecoder().decode(await readFile(file))
  } catch (error) {
    throw fileErrorOf(file, error, field)
  }
}
