export interface DataNotices {
  noRoomForBackup: { folder: string; neededBytes: number; freeBytes: number }
  backupFailed: { folder: string; detail: string }
  databaseDamaged: { file: string; detail: string }
  dataDiskFilling: { folder: string; freeBytes: number }
  dataDiskLow: { folder: string; freeBytes: number }
  dataDiskFull: { folder: string }
  /** `why` is in words already. */
  migrationNeedsBackup: { why: string }
  noBackups: { folder: string }
  unknownBackup: { name: string }
  backupDamaged: { name: string; detail: string }
  restoreFailed: { detail: string }
  restoreUnconfirmed: Record<string, never>
}

export interface DataAuditEntries {
  backupRestored: { name: string }
}
