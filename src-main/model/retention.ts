/** What is left of an ended job on the nodes. `uncollected` is past its time, and kept for its outputs' sake. */
export const FILE_STATES = ['kept', 'collected', 'uncollected', 'logsOnly', 'deleted'] as const
export type FileState = (typeof FILE_STATES)[number]
export const hasFolders = (state: FileState): boolean => state !== 'logsOnly' && state !== 'deleted'

/** Days after a job's end, or after its outputs were collected. Null is for ever. */
export interface Retention {
  folderDays: number | null
  logDays: number | null
}

export const USUAL_RETENTION: Retention = { folderDays: 30, logDays: 365 }
export const MAX_RETENTION_DAYS = 36_500
/** How long a snapshot outlasts its last use, on the controller and on each node. */
export const SNAPSHOT_DAYS = 7
export const DAY_MS = 86_400_000
