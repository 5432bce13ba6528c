import type { Backup, BackupKind, RestorePlan } from '../../../model/backups'
import type { DataAuditEntries, DataNotices } from '../../../model/data-notices'
import { LAUNCH_RECORD_DAYS } from '../../../model/recovery'
import { DAY_MS } from '../../../model/retention'
import { formatBytes, formatDuration } from '../../../model/units'
import type { Words } from '../catalogue'
import { count } from './jobs'

export const damageInWords = ({ file, detail }: DataNotices['databaseDamaged']): string =>
  `The database ${file} is damaged (${detail}). It is kept as it is, and running tasks carry on.`

export const dataNotices: Words<DataNotices> = {
  databaseDamaged: (damage) =>
    `${damageInWords(damage)} Run "labyard backup restore" to go back to the newest backup, or "labyard backup list" to see them all.`,
  dataDiskFilling: ({ folder, freeBytes }) =>
    `The disk that holds ${folder} has only ${formatBytes(freeBytes)} free. Make room there, or Labyard will have to refuse new jobs.`,
  dataDiskLow: ({ folder, freeBytes }) =>
    `The disk that holds ${folder} is nearly full, with ${formatBytes(freeBytes)} free. Labyard takes no new jobs or files until there is room. Accepted jobs carry on.`,
  dataDiskFull: ({ folder }) =>
    `The disk that holds ${folder} is full. No accepted job is lost, and running tasks carry on. Make room there, then start Labyard again.`,
  noRoomForBackup: ({ folder, neededBytes, freeBytes }) =>
    `A copy of the database needs ${formatBytes(neededBytes)} free on the disk that holds ${folder}, which has ${formatBytes(freeBytes)}. Make room there.`,
  backupFailed: ({ folder, detail }) =>
    `The backup could not be made (${detail}). Check that Labyard can write to ${folder}.`,
  migrationNeedsBackup: ({ why }) =>
    `This Labyard must upgrade the database, and will not without a backup. ${why} Then start Labyard again.`,
  noBackups: ({ folder }) =>
    `There is no backup to go back to. To start an empty lab instead, move ${folder} elsewhere.`,
  unknownBackup: ({ name }) => `There is no backup named ${name}. "labyard backup list" shows them.`,
  backupDamaged: ({ name, detail }) =>
    `The backup ${name} is damaged (${detail}). Nothing was changed. Choose another.`,
  restoreFailed: ({ detail }) =>
    `The backup could not be restored (${detail}). Check the disk, then try again.`,
  restoreUnconfirmed: () => 'Nothing was changed. To restore without being asked, add --yes.',
}

export const dataAuditEntries: Words<DataAuditEntries> = {
  backupRestored: ({ name }) => `Restored the backup ${name}.`,
}

export const backupKindWords: Record<BackupKind, string> = {
  automatic: 'Automatic',
  manual: 'Made on request',
  migration: 'Before an upgrade',
  replaced: 'Replaced by a restore',
  damaged: 'Damaged, kept as found',
}

export const ageInWords = ({ at }: Backup, now: number): string =>
  formatDuration(Math.max(1, (now - at) / 1000))

/** What an admin is told before a restore, a paragraph each. */
export function restoreInWords({ backup, dropped, jobsWithoutFiles }: RestorePlan, now: number): string[] {
  const made = new Date(backup.at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
  const losses = dropped
    ? `${count(dropped.jobs, 'job')} (${dropped.unfinishedJobs} unfinished) and ${count(dropped.changes, 'change')} in the audit log`
    : 'every job submitted and every change made since'
  return [
    `This backup is ${ageInWords(backup, now)} old, from ${made}.`,
    `Going back to it drops ${losses}. Tasks of dropped jobs that are running carry on, and their nodes’ pages can stop them.`,
    jobsWithoutFiles > 0 &&
      `The attached folders of ${count(jobsWithoutFiles, 'unfinished job')} in it are no longer kept, so no more of their tasks can start.`,
    now - backup.at > LAUNCH_RECORD_DAYS * DAY_MS
      ? 'It is older than the nodes’ record of what they ran, so its unfinished jobs are put on hold for you to judge.'
      : dropped
        ? 'Its unfinished jobs wait until every node has said what it ran since. Those that were cancelled, held or edited since come back on hold.'
        : 'Its unfinished jobs wait until every node has said what it ran since. One that was cancelled before it started may then run.',
    'You confirm the members again. Nodes that were added since stay, and those that were removed come back drained.',
    'The present database is kept. Unless it is damaged, you can return to it in the same way.',
  ].filter((paragraph) => paragraph !== false)
}
