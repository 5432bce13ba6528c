import { z } from 'zod'
import type { Notice } from '../model/notices'
import type { Table } from '../model/sweep'
import { description, type JobDescription } from './submission'

const content = z.strictObject({ text: z.string() })

export const formatInputs = {
  /** `files` holds the texts of those that the job file names. The answer lists any that it still `needs`. */
  'formats.readJob': content.extend({ files: z.record(z.string(), z.string()).default({}) }),
  /** Gives only what its #SBATCH lines say. */
  'formats.readScript': content,
  'formats.readTable': content,
  'formats.writeJob': z.strictObject({ job: description }),
}

export interface Described {
  job: JobDescription
  notices: Notice[]
}

export interface FormatResults {
  'formats.readJob': Described | { needs: string[] }
  'formats.readScript': Described
  'formats.readTable': { table: Table; notices: Notice[] }
  'formats.writeJob': string
}
