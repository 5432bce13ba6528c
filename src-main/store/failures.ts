import { dirname } from 'node:path'
import { messageOf, Refusal } from '../model/notices'
import { roomIn } from './room'

const NEXT_TO_NOTHING = 1024 ** 2

export const codeOf = (error: unknown): string => String((error as { code?: string } | null)?.code ?? '')

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))

/** Damage that Labyard finds by itself, in the form that SQLite reports its own. */
export const damage = (detail: string): Error => Object.assign(new Error(detail), { code: 'SQLITE_CORRUPT' })

function isFull(error: unknown, folder: string): boolean {
  if (['SQLITE_FULL', 'ENOSPC', 'EDQUOT'].includes(codeOf(error))) return true
  try {
    // SQLite has other names for a full disk when it is the index of its log that cannot grow.
    return /^SQLITE_(IOERR|CANTOPEN)/.test(codeOf(error)) && roomIn(folder).freeBytes < NEXT_TO_NOTHING
  } catch {
    return false
  }
}

/** Names the cause of an error in using the database `file`. */
export function storageFailure(error: unknown, file: string): Refusal {
  if (error instanceof Refusal) return Refusal.of(error.problem)
  const [detail, folder] = [messageOf(error), dirname(file)]
  if (isDamage(error)) return new Refusal('databaseDamaged', { file, detail })
  return isFull(error, folder)
    ? new Refusal('dataDiskFull', { folder })
    : new Refusal('storageFailed', { detail })
}
