/** The lab's record is older than what its nodes have done. */
export interface Recovery {
  /** Of the backup that was restored. Null after a takeover from another controller. */
  backupAt: number | null
}
