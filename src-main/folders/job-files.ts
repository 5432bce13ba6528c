// Opens the files on this computer that describe a job. The controller does the reading of their text.
import { dirname } from 'node:path'
import type { Client } from '../contract/api'
import type { Described } from '../contract/formats'
import type { JobDescription } from '../contract/submission'
import { isSlurmScript, withUnixLines } from '../model/command'
import { notice, type Notice } from '../model/notices'
import { localPath } from './paths'
import { readText } from './text-file'

/** Past every format's own limit, so that the format's message is the one that is heard. */
const MAX_MEGABYTES = 11

export async function openScript(client: Client, file: string): Promise<Described> {
  const text = await readText(file, MAX_MEGABYTES)
  const { job, notices } = await client.call('formats.readScript', { text })
  return { job: { ...job, command: { shell: withUnixLines(text) } }, notices }
}

export async function openTable(client: Client, file: string): Promise<Described> {
  const { table, notices } = await client.call('formats.readTable', {
    text: await readText(file, MAX_MEGABYTES),
  })
  return { job: { sweep: { table } }, notices }
}

/** Paths in it start at its own folder. */
export async function openJobFile(client: Client, file: string): Promise<Described> {
  const [text, files] = [await readText(file, MAX_MEGABYTES), new Map<string, string>()]
  for (;;) {
    const answer = await client.call('formats.readJob', { text, files: Object.fromEntries(files) })
    if ('job' in answer) {
      const { folder } = answer.job
      return {
        ...answer,
        job: { ...answer.job, ...(folder && { folder: localPath(folder, dirname(file)) }) },
      }
    }
    for (const name of answer.needs)
      files.set(name, await readText(localPath(name, dirname(file)), MAX_MEGABYTES))
  }
}

/** By its name, since a script can hold anything. A script's #SBATCH lines are left to be read at submission. */
export async function openAny(
  client: Client,
  file: string,
  isTable = /\.(csv|tsv|xlsx?|ods)$/i.test(file),
): Promise<Described & { isPart: boolean }> {
  if (isTable) return { ...(await openTable(client, file)), isPart: true }
  if (/\.(ya?ml|json)$/i.test(file)) return { ...(await openJobFile(client, file)), isPart: false }
  return { job: { command: (await openScript(client, file)).job.command }, notices: [], isPart: true }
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
