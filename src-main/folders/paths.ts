import { homedir } from 'node:os'
import { resolve } from 'node:path'

export const localPath = (path: string, from = '.'): string =>
  resolve(
    from,
    path.replace(/^~(?=[\\/]|$)/, () => homedir()),
  )
