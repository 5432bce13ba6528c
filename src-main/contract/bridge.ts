import type { Amount } from '../model/parcels'
import type { Outcome, Transport } from './api'
import type { DownloadPlan } from './files'
import type { Described } from './formats'
import type { Input } from './inputs'
import type { Submission } from './submission'

/** Every IPC channel between the window and the main process. */
export const CHANNELS = {
  request: 'labyard:request',
  event: 'labyard:event',
  local: 'labyard:local',
  progress: 'labyard:progress',
} as const

/** In bytes. */
export interface Progress {
  done: number
  total: number
}

export interface FolderSummary extends Amount {
  folder: string
  ignored: { count: number; first: string[] }
  /** Of what lies directly in it. */
  largest: { path: string; bytes: number }[]
  /** Links that lead out of the folder, and so work only where a node has the same path. */
  outwardLinks: string[]
}

export type DownloadRequest = Input<'downloads.open'> & { folder: string; overwrite?: boolean }
export type Saved = Omit<DownloadPlan, 'transfer'> & { folder: string }

/** What the window may do on its own computer. Null is a dialog that was closed. Long work goes by a `ticket`. */
export interface Local {
  chooseKeyFile(): Promise<string | null>
  chooseFolder(): Promise<string | null>
  /** An archive of Node.js. */
  chooseRuntime(): Promise<string | null>
  /** The page is granted no permission, that for the clipboard included. */
  copy(text: string): Promise<void>
  /** A job file, or a script or a table, which `isPart` of a job. */
  openJobFile(only: 'table' | null): Promise<(Described & { isPart: boolean }) | null>
  /** Asks where to. The result is whether it was saved. */
  saveText(suggestedName: string, text: string): Promise<boolean>
  survey(ticket: string, folder: string): Promise<FolderSummary>
  upload(ticket: string, folder: string): Promise<Submission['upload']>
  download(ticket: string, request: DownloadRequest): Promise<Saved>
  stop(ticket: string): Promise<void>
  /** Opens the demo in this window's place or, in the demo, leaves it. */
  switchDemo(): Promise<void>
}

/** All that the window can reach, as `window.labyard`. */
export interface Bridge extends Transport {
  local(name: keyof Local, args: unknown[]): Promise<Outcome>
  onProgress(listener: (ticket: string, progress: Progress) => void): () => void
}
