import type { Outcome, Transport } from './api'

/** Every IPC channel between the window and the main process. */
export const CHANNELS = {
  request: 'labyard:request',
  event: 'labyard:event',
  chooseFile: 'labyard:choose-file',
  saveFile: 'labyard:save-file',
} as const

/** All that the window can reach, as `window.labyard`. */
export interface Bridge extends Transport {
  chooseKeyFile(): Promise<string | null>
  /** Asks where to. The result is whether it was saved. */
  saveText(suggestedName: string, text: string): Promise<Outcome>
}
