// Commands run on a person's own computer, and also at the gate, under the controller's account. So they are
// handed their connection and their files, and import neither.
import type { Command } from 'commander'
import type { Client } from '../contract/api'
import type { Texts } from '../contract/opening'
import type { JobDescription, Submission } from '../contract/submission'
import { known } from '../model/known'
import { textWithin } from '../model/limited-text'
import type { Notice } from '../model/notices'

export interface Files extends Texts {
  /** Says how much a folder holds, and copies it to the controller. */
  snapshot(client: Client, folder: string, isDryRun?: boolean): Promise<Submission['upload']>
  unreadScripts(job: JobDescription): Promise<Notice[]>
}

export interface Place {
  connect(): Promise<Client & { close(): void }>
  files: Files
}

const places = new WeakMap<Command, Place>()

export const setPlace = (program: Command, place: Place): void => void places.set(program, place)

export const placeOf = (command: Command): Place => places.get(command) ?? placeOf(known(command.parent))

/** The name `-` is standard input. */
export function filesOf(command: Command): Files {
  const { files } = placeOf(command)
  return {
    ...files,
    read: (file, megabytes) =>
      file === '-' ? textWithin(megabytes, process.stdin) : files.read(file, megabytes),
  }
}
