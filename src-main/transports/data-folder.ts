import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

export function dataFolder(): string {
  return resolve(process.env.LABYARD_HOME || envPaths('labyard', { suffix: '' }).data)
}

/** The file in which a running controller leaves the address of its socket or pipe. */
export const endpointFile = (folder: string): string => join(folder, 'endpoint')

/** Beside the first admin's socket lies the one for members, whose first line names a key. */
export const membersAddress = (address: string): string => `${address}-key`

/** Says where the controller is, once it has been anywhere but here. */
export const remotesFile = (folder: string): string => join(folder, 'remote.json')
