import { isSlurmScript } from '../model/command'
import { DEFAULT_REQUEST } from '../model/job'
import type { Client } from './api'
import type { Described } from './formats'
import type { JobDescription, Submission } from './submission'

/** A field that is given takes away those of the lower layer that it would contradict. */
const REPLACES: Partial<Record<keyof JobDescription, (keyof JobDescription)[]>> = {
  gpus: ['gpuMemoryMiB'],
  gpuMemoryMiB: ['gpus'],
  folder: ['workdir'],
  workdir: ['folder'],
}

/** What `upper` gives wins. Variables are added together. */
export function layered(lower: JobDescription, upper: JobDescription): JobDescription {
  const given = Object.entries(upper).filter(([, value]) => value !== undefined)
  const gone: string[] = given.flatMap(([key]) => REPLACES[key as keyof JobDescription] ?? [])
  if (upper.gpus === 0 && !upper.gpuMemoryMiB) gone.push('gpuModel')
  const kept = Object.entries(lower).filter(([key]) => !gone.includes(key))
  return {
    ...Object.fromEntries([...kept, ...given]),
    ...(lower.env && upper.env && { env: { ...lower.env, ...upper.env } }),
  }
}

/** Puts what the #SBATCH lines of its command say under the job's own fields. */
export async function withSlurmLines(client: Client, job: JobDescription): Promise<Described> {
  const { command } = job
  if (!command || !('shell' in command) || !isSlurmScript(command)) return { job, notices: [] }
  const scripted = await client.call('formats.readScript', { text: command.shell })
  return { job: layered(scripted.job, job), notices: scripted.notices }
}

/** For a copy or a template, which takes a fresh snapshot of the folder. */
export const descriptionOf = ({ upload, ...job }: Submission): JobDescription => ({
  ...job,
  ...(upload && { folder: upload.folder }),
})

/** Leaves to a script's #SBATCH lines what they say anyway, so that editing them has an effect. */
export async function leftToSlurmLines(client: Client, job: JobDescription): Promise<JobDescription> {
  if (!job.command || !isSlurmScript(job.command)) return job
  const { job: said } = await withSlurmLines(client, { command: job.command })
  const implied: Record<string, unknown> = { ...DEFAULT_REQUEST, ...said, command: undefined }
  if (said.queue && job.queue?.endsWith(`.${said.queue}`)) implied.queue = job.queue
  return Object.fromEntries(
    Object.entries(job).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(implied[key])),
  )
}
