import type { dataInputs } from '../contract/data'
import type { Handlers } from './call'

export interface DataKeeper {
  dataFolder: string
}

export const dataHandlers: Pick<Handlers, keyof typeof dataInputs> = {
  'backups.list'() {},
  'backups.make'() {},
  'backups.restore'() {},
  'diagnostics.collect'() {},
}
