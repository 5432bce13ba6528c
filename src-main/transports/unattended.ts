import { existsSync } from 'node:fs'
import type { DataMethod, DataResults } from '../contract/data'
import { validInput } from '../contract/validate'
import { Refusal } from '../model/notices'
import { databaseIn } from '../store/backup-shelf'
import { accountName } from './account-name'
import { claimDataFolder, systemClock } from './host'
import { Keeper } from './keeper'

/** Answers one call without a controller. Whoever can enter the data folder is the admin. */
export async function answerUnattended(
  dataFolder: string,
  method: DataMethod,
  input: unknown,
): Promise<DataResults[DataMethod]> {
  const unlock = claimDataFolder(dataFolder)
  const keeper = new Keeper(dataFolder, { clock: systemClock })
  try {
    await keeper.tidy()
    switch (method) {
      case 'backups.list':
        return keeper.view()
      case 'backups.make':
        if (!existsSync(databaseIn(dataFolder))) throw new Refusal('noController', { folder: dataFolder })
        return await keeper.backUp()
      case 'backups.restore': {
        const { name, dryRun } = validInput(method, input)
        return await (dryRun ? keeper.plan(name) : keeper.restore(name, accountName()))
      }
      case 'diagnostics.collect':
        return await keeper.diagnostics(null)
    }
  } finally {
    keeper.close()
    unlock()
  }
}
