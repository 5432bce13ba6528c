import { z } from 'zod'
import type { Archive } from '../model/job'
import type { Notice } from '../model/notices'
import { LATEST_MODIFIED, PARCEL_ENTRIES, type Amount, type Parcel } from '../model/parcels'
import { MAX_RETENTION_DAYS, type Retention } from '../model/retention'
import { between, jobId, nothing, path, taskName, text } from './schemas'

const transfer = z.strictObject({ transfer: z.number().int() })
const days = between(0, MAX_RETENTION_DAYS).nullable()
const entry = z.strictObject({
  path: text,
  kind: z.enum(['file', 'folder', 'link', 'copy']),
  size: z.number().int().min(0),
  modified: z.number().int().min(0).max(LATEST_MODIFIED),
  executable: z.boolean().optional(),
  target: text.optional(),
})

/** A client may be on another machine, so files cross as parcels and never as paths. */
export const fileInputs = {
  'uploads.open': nothing,
  'uploads.write': transfer.extend({
    entries: z.array(entry).max(PARCEL_ENTRIES),
    chunks: z.array(z.custom<Uint8Array>((value) => value instanceof Uint8Array)),
  }),
  'uploads.finish': transfer,
  /** `task` may also name a stage. `only` takes the place of the declared outputs. */
  'downloads.open': z.strictObject({
    id: jobId,
    task: taskName.optional(),
    /** Counted from 1, and only with `only`. Without it, the latest. */
    attempt: z.number().int().min(1).optional(),
    only: z.array(path).min(1).max(100).optional(),
  }),
  'downloads.read': transfer,
  'transfers.end': transfer.extend({ saved: z.boolean().default(false) }),
  'files.list': z.strictObject({
    id: jobId,
    task: taskName.optional(),
    attempt: z.number().int().min(1).optional(),
    path: text.default(''),
  }),
  'files.delete': z.strictObject({ id: jobId, evenUncollected: z.boolean().default(false) }),
  'retention.get': nothing,
  'retention.set': z.strictObject({ folderDays: days, logDays: days }),
}

export interface DownloadPlan extends Amount {
  transfer: number
  emptyTasks: number
  /** Why some outputs are not part of it. */
  gaps: Notice[]
  unmatched: Notice[]
  unfinished: boolean
}

export interface FolderListing {
  entries: { name: string; isFolder: boolean; size: number; modifiedAt: number }[]
  /** How many were left out. */
  more: number
}

export interface FileResults {
  'uploads.open': { transfer: number }
  'uploads.finish': Archive
  'downloads.open': DownloadPlan
  'downloads.read': Parcel | null
  'files.list': FolderListing
  'retention.get': Retention & { uncollectedJobs: number }
}
