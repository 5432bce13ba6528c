import type { Command } from 'commander'
import type { Client } from '../../contract/api'
import { adviceOn } from '../../contract/advice'
import { descriptionOf } from '../../contract/describing'
import type { JobDescription } from '../../contract/submission'
import { notice, type Notice } from '../../model/notices'
import { filesOf } from '../place'
import { runsWithController, tell, wholeNumber } from '../run'
import { describedBy } from './job-description'
import { checkWhatToRun, fieldsNamed, withJobOptions, type JobOptions } from './job-options'

async function whoseAccount(client: Client, { member }: JobDescription): Promise<Notice[]> {
  if (member === undefined) return []
  const { you } = await client.call('lab.status', {})
  return you.admin && you.name !== member ? [notice('runsAsSubmitter', { member })] : []
}

function addTemplateCommands(program: Command): void {
  const template = program.command('template').description('save, list, show and remove your templates')
  const named = (name: string, description: string) =>
    template.command(name).description(description).argument('<name>')

  const save = withJobOptions(named('save', 'save a job for "submit --template"'))
    .option('--job <id>', 'start from this job', wholeNumber)
    .option('--replace', 'if there is one of that name')
    .hook('preAction', (self) => checkWhatToRun(self, self.args.slice(1), self.opts().job === undefined))
  runsWithController(
    save,
    async (
      client,
      name: string,
      argv: string[],
      options: JobOptions & { job?: number; replace?: boolean },
    ) => {
      const base =
        options.job === undefined
          ? {}
          : descriptionOf(await client.call('jobs.describe', { id: options.job }))
      const { job, notices } = await describedBy(client, filesOf(save), argv, options, base)
      await client.call('templates.save', { name, job, replace: options.replace })
      return { json: { name, notices: tell(notices) }, text: '' }
    },
  )
  runsWithController(template.command('list').description('list your templates'), async (client) => {
    const names = await client.call('templates.list', {})
    return { json: names, text: names.join('\n') }
  })
  runsWithController(named('show', 'print it as a job file'), async (client, name: string) => {
    const job = await client.call('templates.get', { name })
    return { json: job, text: (await client.call('formats.writeJob', { job })).trimEnd() }
  })
  runsWithController(named('remove', 'remove a template'), async (client, name: string) => {
    await client.call('templates.remove', { name })
    return { json: { name }, text: '' }
  })
}

export function addSubmitCommands(program: Command): void {
  const files = filesOf(program)
  const submit = withJobOptions(program.command('submit'))
    .description('queue a job and print its id')
    .usage("[options] -- PROGRAM ARG…  or  [options] --shell 'LINE'")
    .passThroughOptions()
    .option('--dry-run', 'only print it as a job file, with the size of its folder')
    .hook('preAction', (self) => checkWhatToRun(self, self.args, true))
  runsWithController(submit, async (client, argv: string[], options: JobOptions & { dryRun?: boolean }) => {
    const described = await describedBy(client, files, argv, options)
    const notices = tell([
      ...described.notices,
      ...adviceOn(described.job),
      ...(await files.unreadScripts(described.job)),
    ])
    const { folder, ...job } = described.job
    // A slip in the options is told before a long copy, not after.
    if (folder !== undefined || options.dryRun) await client.call('jobs.check', job)
    const upload = folder === undefined ? undefined : await files.snapshot(client, folder, options.dryRun)
    if (options.dryRun)
      return {
        json: { job: described.job, notices },
        text: (await client.call('formats.writeJob', { job: described.job })).trimEnd(),
      }
    const { id } = await client.call('jobs.submit', { ...job, upload })
    notices.push(...tell(await whoseAccount(client, job)))
    return { json: { id, ...(notices.length > 0 && { notices }) }, text: String(id) }
  })

  const edit = withJobOptions(program.command('edit').argument('<id>', 'a job', wholeNumber))
    .description('change a job that has not started; it keeps its place in line')
    .option('--unset <options>', 'take these away, like time,node', fieldsNamed)
    .option('--as-me', 'agree that a member’s job runs under your account once you change what it runs')
    .hook('preAction', (self) => checkWhatToRun(self, self.args.slice(1), false))
  runsWithController(
    edit,
    async (
      client,
      id: number,
      argv: string[],
      options: JobOptions & { unset?: string[]; asMe?: boolean },
    ) => {
      const { upload: kept, ...base } = await client.call('jobs.describe', { id })
      for (const field of options.unset ?? [])
        for (const work of [base, ...(base.stages ?? [])]) Reflect.deleteProperty(work, field)
      const described = await describedBy(
        client,
        files,
        argv,
        options,
        (options.file ?? options.template) ? { held: base.held } : base,
      )
      const { folder, ...job } = described.job
      const upload =
        folder !== undefined
          ? await files.snapshot(client, folder)
          : job.workdir || options.unset?.includes('folder')
            ? undefined
            : kept
      await client.call('jobs.edit', { id, job: { ...job, upload }, asMe: options.asMe })
      return { json: { id, notices: tell(described.notices) }, text: '' }
    },
  )

  const exporting = program
    .command('export')
    .description('print a job as a job file')
    .argument('<id>', 'a job', wholeNumber)
  runsWithController(exporting, async (client, id: number) => {
    const job = descriptionOf(await client.call('jobs.describe', { id }))
    return { json: job, text: (await client.call('formats.writeJob', { job })).trimEnd() }
  })

  program
    .command('schema')
    .description('print the JSON Schema of job files')
    .option('--json', 'as it always is')
    .action(async () =>
      console.log(JSON.stringify((await import('../../formats/jobs/job-keys')).jobFileSchema(), null, 2)),
    )
  addTemplateCommands(program)
}
