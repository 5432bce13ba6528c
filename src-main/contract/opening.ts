// Opens the files that describe a job. The controller does the reading of their text.
import { withUnixLines } from '../model/command'
import type { Client } from './api'
import type { Described } from './formats'

/** Where a client's files come from. */
export interface Texts {
  read(file: string, megabytes: number): Promise<string>
  /** The whole of a path that is given in the file `namedIn`, or else typed. */
  locate(path: string, namedIn?: string): string
}

/** Past every format's own limit, so that the format's message is the one that is heard. */
const MAX_MEGABYTES = 11

export async function openScript(client: Client, texts: Texts, file: string): Promise<Described> {
  const text = await texts.read(file, MAX_MEGABYTES)
  const { job, notices } = await client.call('formats.readScript', { text })
  return { job: { ...job, command: { shell: withUnixLines(text) } }, notices }
}

export async function openTable(client: Client, texts: Texts, file: string): Promise<Described> {
  const { table, notices } = await client.call('formats.readTable', {
    text: await texts.read(file, MAX_MEGABYTES),
  })
  return { job: { sweep: { table } }, notices }
}

/** Paths in it start at its own folder. */
export async function openJobFile(client: Client, texts: Texts, file: string): Promise<Described> {
  const [text, files] = [await texts.read(file, MAX_MEGABYTES), new Map<string, string>()]
  for (;;) {
    const answer = await client.call('formats.readJob', { text, files: Object.fromEntries(files) })
    if ('job' in answer) {
      const { folder } = answer.job
      return { ...answer, job: { ...answer.job, ...(folder && { folder: texts.locate(folder, file) }) } }
    }
    for (const name of answer.needs)
      files.set(name, await texts.read(texts.locate(name, file), MAX_MEGABYTES))
  }
}
