import { nothing } from './schemas'

export const dataInputs = {
  'backups.list': nothing,
  'backups.make': nothing,
  'backups.restore': nothing,
  'diagnostics.collect': nothing,
}

export type DataResults = object
