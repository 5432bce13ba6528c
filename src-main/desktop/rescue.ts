import { app, dialog } from 'electron'
import { inWords } from '../contract/words'
import { damageInWords, restoreInWords } from '../contract/words/en/data'
import { desktopWords } from '../contract/words/en/desktop'
import { notice, problemOf, type Problem } from '../model/notices'
import type { Keeper } from '../transports/keeper'
import { accountName } from '../transports/account-name'

/** The last choice is always to quit, which is also what closing the dialog does. */
async function choose(message: string, paragraphs: string[], choices: string[]): Promise<string | undefined> {
  const { response } = await dialog.showMessageBox({
    type: 'error',
    message,
    detail: paragraphs.join('\n\n'),
    buttons: [...choices, desktopWords.quit],
    cancelId: choices.length,
    noLink: true,
  })
  return choices[response]
}

/** Goes from the newest backup to the oldest, until one is restored or the admin quits. */
async function offerBackups(damage: string, keeper: Keeper): Promise<boolean> {
  const backups = keeper.view().backups.filter(({ kind }) => kind !== 'damaged')
  let setbacks: string[] = []
  for (const backup of backups) {
    try {
      const plan = restoreInWords(await keeper.plan(backup.name), Date.now())
      const choices = [desktopWords.restore, ...(backup === backups.at(-1) ? [] : [desktopWords.olderBackup])]
      const choice = await choose(desktopWords.damaged, [damage, ...setbacks, ...plan], choices)
      setbacks = []
      if (choice === desktopWords.olderBackup) continue
      if (choice) await keeper.restore(backup.name, accountName())
      return choice !== undefined
    } catch (error) {
      setbacks = [inWords(problemOf(error))]
    }
  }
  const none = inWords(notice('noBackups', { folder: keeper.dataFolder }))
  return (
    (await choose(desktopWords.damaged, [damage, ...setbacks, none], [desktopWords.tryAgain])) !== undefined
  )
}

/** Asks the admin what to do about a database that cannot be used. It needs no window. */
export async function offerRescue(problem: Problem, keeper: Keeper): Promise<boolean> {
  console.error(`labyard: ${inWords(problem)}`)
  const goesOn =
    problem.code === 'databaseDamaged'
      ? await offerBackups(damageInWords(problem.params), keeper)
      : (await choose(desktopWords.cannotStart, [inWords(problem)], [desktopWords.tryAgain])) !== undefined
  if (goesOn) return true
  app.exit(1)
  // Exiting takes a moment, in which the same problem must not be shown again.
  return new Promise(() => {})
}
