import { groupBy } from './group-by'
import { DAY_MS } from './retention'

/** The last two are databases that a restore put aside. */
export const BACKUP_KINDS = ['automatic', 'manual', 'migration', 'replaced', 'damaged'] as const
export type BackupKind = (typeof BACKUP_KINDS)[number]

export interface Backup {
  name: string
  kind: BackupKind
  /** It holds everything that was accepted before this. */
  at: number
  bytes: number
}

/** What going back to a backup does. */
export interface RestorePlan {
  backup: Backup
  /** What only the present database holds. Null if that cannot be read. */
  dropped: { jobs: number; unfinishedJobs: number; changes: number } | null
  /** Unfinished jobs in the backup whose attached folders are no longer kept. */
  jobsWithoutFiles: number
}

export const HOUR_MS = 3_600_000
/** Nodes remember their launches for 90 days, which must reach back to a backup that is restored. */
const BACKUP_DAYS = 60
/** The last backup of each of the latest periods that have one, so time asleep costs none. */
const TIERS = [
  { periodMs: HOUR_MS, count: 6 },
  { periodMs: DAY_MS, count: 7 },
  { periodMs: 7 * DAY_MS, count: 8 },
]
const KEPT_OF_OTHER_KINDS = 5

export const isOwnCopy = ({ kind }: Backup): boolean => kind !== 'replaced' && kind !== 'damaged'

/** How soon it would be missed, where 0 is at once. `ofItsKind` is newest first. */
function rankOf(backup: Backup, ofItsKind: Backup[]): number {
  const within = (index: number, count: number) => (index >= 0 && index < count ? index : Infinity)
  if (backup.kind !== 'automatic') return within(ofItsKind.indexOf(backup), KEPT_OF_OTHER_KINDS)
  const ranks = TIERS.map(({ periodMs, count }) => {
    const periods = [...groupBy(ofItsKind, ({ at }) => Math.floor(at / periodMs)).values()]
    return within(
      periods.findIndex(([last]) => last === backup),
      count,
    )
  })
  return Math.min(...ranks)
}

/** Those to delete, of `backups` newest first. Damaged databases stay, and so does what a wrong clock dated ahead. */
export function surplusOf(backups: Backup[], now: number, budgetBytes: number): Backup[] {
  const rotating = backups.filter(({ kind, at }) => kind !== 'damaged' && at <= now)
  const kinds = groupBy(rotating, ({ kind }) => kind)
  const newest = rotating.find(isOwnCopy)
  const hasExpired = (backup: Backup) =>
    ['automatic', 'migration'].includes(backup.kind) &&
    backup !== newest &&
    now - backup.at > BACKUP_DAYS * DAY_MS
  const ranked = rotating
    .map((backup) => ({ backup, rank: rankOf(backup, kinds.get(backup.kind) ?? []) }))
    .filter(({ backup, rank }) => rank < Infinity && !hasExpired(backup))
    .sort((a, b) => a.rank - b.rank)
  let bytes = 0
  const kept = ranked.filter(({ backup, rank }) => (bytes += backup.bytes) <= budgetBytes || rank === 0)
  return rotating.filter((backup) => !kept.some((entry) => entry.backup === backup))
}
