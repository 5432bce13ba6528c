// From a job's options, and the files that they name, to its description.
import type { Client } from '../../contract/api'
import { layered, withSlurmLines } from '../../contract/describing'
import type { Described } from '../../contract/formats'
import { openJobFile, openScript, openTable, type Texts } from '../../contract/opening'
import type { JobDescription } from '../../contract/submission'
import { FIELDS, type JobOptions } from './job-options'

function fieldsFrom(options: JobOptions): JobDescription {
  const { env, conda, venv, setup, array, grid, after, afterAny } = options
  const given = Object.entries(FIELDS).filter(([option]) => options[option as keyof JobOptions] !== undefined)
  return {
    ...array,
    ...(Object.fromEntries(
      given.map(([option, field]) => [field, options[option as keyof JobOptions]]),
    ) as JobDescription),
    ...(grid && { sweep: { grid } }),
    env: env && Object.fromEntries(env.flatMap((each) => Object.entries(each))),
    environment: conda ? { kind: 'conda', name: conda } : venv ? { kind: 'venv', name: venv } : undefined,
    setup: setup?.join('\n'),
    after: (after ?? afterAny) && [
      ...(after ?? []).map((id) => ({ id, on: 'success' }) as const),
      ...(afterAny ?? []).map((id) => ({ id, on: 'end' }) as const),
    ],
  }
}

async function commandFrom(
  client: Client,
  texts: Texts,
  argv: string[],
  { shell, script }: JobOptions,
): Promise<Described> {
  if (shell !== undefined) return withSlurmLines(client, { command: { shell } })
  if (script === undefined) return { job: argv.length > 0 ? { command: { argv } } : {}, notices: [] }
  const { job, notices } = await openScript(client, texts, script)
  return {
    notices,
    job: job.command && argv.length > 0 ? { ...job, command: { ...job.command, args: argv } } : job,
  }
}

/** Each wins over those before it: `base`, a file or template, a script, a table, and the options. */
export async function describedBy(
  client: Client,
  texts: Texts,
  argv: string[],
  options: JobOptions,
  base: JobDescription = {},
): Promise<Described> {
  const { file, template, csv } = options
  const layers: Described[] = []
  if (file !== undefined) layers.push(await openJobFile(client, texts, file))
  if (template !== undefined)
    layers.push({ job: await client.call('templates.get', { name: template }), notices: [] })
  layers.push(await commandFrom(client, texts, argv, options))
  if (csv !== undefined) layers.push(await openTable(client, texts, csv))
  const own = fieldsFrom(options)
  const job = [...layers.map((layer) => layer.job), own].reduce(layered, base)
  // An option is for the whole job, so it also wins over what a stage says.
  const overrides = Object.entries(own).filter(
    ([key, value]) => value !== undefined && !['name', 'env'].includes(key),
  )
  const stages = job.stages?.map((stage) => {
    const kept = Object.entries(stage).filter(([key]) => !overrides.some(([other]) => other === key))
    return {
      ...Object.fromEntries(kept),
      name: stage.name,
      ...(stage.env && { env: { ...stage.env, ...own.env } }),
    }
  })
  return { job: { ...job, stages }, notices: layers.flatMap(({ notices }) => notices) }
}
