import { Refusal } from './notices'

/** For a Hadoop scheduler file. */
export const MAX_MEGABYTES = 5
export const MAX_FILE_BYTES = MAX_MEGABYTES * 1024 ** 2

export function checkFileSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new Refusal('fileTooLarge', { megabytes: MAX_MEGABYTES })
}
