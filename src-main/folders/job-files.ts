// Opens the files on this computer that describe a job.
import { dirname } from 'node:path'
import type { Client } from '../contract/api'
import type { Described } from '../contract/formats'
import { openJobFile, openScript, openTable, type Texts } from '../contract/opening'
import type { JobDescription } from '../contract/submission'
import { isSlurmScript } from '../model/command'
import { notice, type Notice } from '../model/notices'
import { localPath } from './paths'
import { readText } from './text-file'

export const localTexts: Texts = {
  read: readText,
  locate: (path, namedIn) => localPath(path, namedIn && dirname(namedIn)),
}

/** By its name, since a script can hold anything. A script's #SBATCH lines are left to be read at submission. */
export async function openAny(
  client: Client,
  file: string,
  isTable = /\.(csv|tsv|xlsx?|ods)$/i.test(file),
): Promise<Described & { isPart: boolean }> {
  if (isTable) return { ...(await openTable(client, localTexts, file)), isPart: true }
  if (/\.(ya?ml|json)$/i.test(file))
    return { ...(await openJobFile(client, localTexts, file)), isPart: false }
  return {
    job: { command: (await openScript(client, localTexts, file)).job.command },
    notices: [],
    isPart: true,
  }
}

/** A Slurm script that is run as a program of the attached folder, where its lines are only comments. */
export async function unreadScripts({ folder, command }: JobDescription): Promise<Notice[]> {
  const words = folder && command && 'argv' in command ? command.argv.slice(0, 2) : []
  for (const file of words.filter((word) => /\.(sh|sbatch|slurm)$/.test(word))) {
    const shell = await readText(localPath(file, folder), 1).catch(() => '')
    if (isSlurmScript({ shell })) return [notice('slurmLinesUnread', { file })]
  }
  return []
}
