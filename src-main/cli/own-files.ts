// The files of the computer that the command is installed on.
import type { Client } from '../contract/api'
import type { Submission } from '../contract/submission'
import { amountInWords } from '../contract/words/en/files'
import { localTexts, unreadScripts } from '../folders/job-files'
import { formatBytes } from '../model/units'
import type { Files } from './place'
import { watching } from './progress'
import { printable } from './run'

/** Says how much it is before it copies anything. */
async function snapshot(client: Client, folder: string, isDryRun = false): Promise<Submission['upload']> {
  const [{ summaryOf, survey }, { upload }] = await Promise.all([
    import('../folders/survey'),
    import('../folders/upload'),
  ])
  const surveyed = await survey(folder)
  const { largest, ignored, outwardLinks } = summaryOf(surveyed)
  const named = isDryRun ? surveyed.ignored : ignored.first
  const lines = [
    `${surveyed.folder}: ${amountInWords(surveyed)}`,
    ...(ignored.count > 0
      ? [
          `Ignored: ${named.join(', ')}${ignored.count > named.length ? ` and ${ignored.count - named.length} more` : ''}`,
        ]
      : []),
    ...(isDryRun || surveyed.bytes > 100 * 1024 ** 2 ? largest : []).map(
      ({ path, bytes }) => `  ${formatBytes(bytes).padStart(9)}  ${path}`,
    ),
    ...outwardLinks.map(
      (link) => `note: ${link} is a link that leads out of the folder. What it leads to is not sent.`,
    ),
  ]
  for (const line of lines) console.error(printable(line))
  return isDryRun ? undefined : watching('Copied', (watch) => upload(client, surveyed, watch))
}

export const ownFiles: Files = { ...localTexts, snapshot, unreadScripts }
