import { z } from 'zod'
import type { Backup, RestorePlan } from '../model/backups'
import type { Notice } from '../model/notices'
import { nothing, text } from './schemas'

export const dataInputs = {
  'backups.list': nothing,
  'backups.make': nothing,
  /** Without a name, the newest. A dry run only says what it would do. */
  'backups.restore': z.strictObject({ name: text.optional(), dryRun: z.boolean().default(false) }),
  'diagnostics.collect': nothing,
}
export type DataMethod = keyof typeof dataInputs

export interface BackupsView {
  /** Newest first. */
  backups: Backup[]
  /** Why the last try failed. */
  failure: Notice | null
  /** Set while the controller's disk is short of room. */
  disk: Notice | null
}

export interface DataResults {
  'backups.list': BackupsView
  'backups.make': Backup
  'backups.restore': RestorePlan
  /** The text of a JSON file. */
  'diagnostics.collect': string
}
