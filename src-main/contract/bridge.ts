import type { Transport } from './api'

/** Every IPC channel between the window and the main process. */
export const CHANNELS = {
  request: 'labyard:request',
  event: 'labyard:event',
  chooseFile: 'labyard:choose-file',
} as const

/** All that the window can reach, as `window.labyard`. */
export interface Bridge extends Transport {
  chooseKeyFile(): Promise<string | null>
}
