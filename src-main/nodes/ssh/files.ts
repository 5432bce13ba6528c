import { rmSync } from 'node:fs'
import { mkdtemp, readFile } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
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

/** Only this account can enter it. */
export const scratchFolder = (): Promise<string> => mkdtemp(join(tmpdir(), 'labyard-'))

/** At once, because Labyard may be about to quit. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true })
  } catch {
    // Windows keeps a file that a process still has open. It holds no secret.
  }
}
