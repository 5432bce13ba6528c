import { statfsSync } from 'node:fs'
import { notice, Refusal, type Notice } from '../model/notices'

const MOST_RESERVED = 256 * 1024 ** 2

export interface Room {
  freeBytes: number
  /** Left for recording the work that is already accepted. */
  reserveBytes: number
}

export function roomIn(folder: string): Room {
  const { bavail, blocks, bsize } = statfsSync(folder)
  // Some network file systems give no figures.
  if (blocks === 0) return { freeBytes: Number.MAX_SAFE_INTEGER, reserveBytes: 0 }
  return { freeBytes: bavail * bsize, reserveBytes: Math.min(MOST_RESERVED, (blocks * bsize) / 8) }
}

export function shortageIn(folder: string): Notice | null {
  const { freeBytes, reserveBytes } = roomIn(folder)
  if (freeBytes < reserveBytes) return notice('dataDiskLow', { folder, freeBytes })
  return freeBytes < 2 * reserveBytes ? notice('dataDiskFilling', { folder, freeBytes }) : null
}

/** Refuses what would take the reserve. */
export function checkRoom(folder: string): void {
  const shortage = shortageIn(folder)
  if (shortage?.code === 'dataDiskLow') throw Refusal.of(shortage)
}
