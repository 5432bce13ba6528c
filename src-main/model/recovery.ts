/** A node keeps its record of launches for this long, which is longer than backups are kept. */
export const LAUNCH_RECORD_DAYS = 90

/** The lab's record is older than what its nodes have done. */
export interface Recovery {
  /** Of the backup that was restored. Null if the cause was another. */
  backupAt: number | null
  /** The marks of the accounts that have yet to say what they ran. Missing until a controller has taken it up. */
  unheard?: string[]
  /** No launch before this time matters. */
  since?: number
  /** No task starts. */
  isHolding?: boolean
}

export interface RecoveryDocuments {
  recovery: Recovery | null
  /** The counter of this controller's latest generation. */
  generation: number
  /** The node on which another controller was met. */
  supersededOn: string | null
  /** By account's mark, the last launch that this record lacks and has already been made to allow for. */
  foreignLaunches: Record<string, string>
}

type None = Record<string, never>

export interface RecoveryWaits {
  recovering: { nodes: string[] }
  askingNodes: None
  keyWithdrawn: { node: string }
  memberUnconfirmed: { name: string }
}

export interface RecoveryNotices {
  superseded: { node: string }
  notSuperseded: None
  cancelWaits: { id: number }
  strayTasks: { tasks: number; folder: string }
}

export interface RecoveryAuditEntries {
  tookOver: None
  holdReleased: { unheard: string[] }
  launchesAdopted: { attempts: number; jobs: number; unknownJobs: number }
  memberConfirmed: { name: string }
  straysStopped: { name: string; tasks: number }
}
