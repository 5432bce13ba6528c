import type { Command } from 'commander'
import { retentionInWords } from '../../contract/words/en/files'
import { count } from '../../contract/words/en/jobs'
import { formatBytes } from '../../model/units'
import { each, forEachJob, runsWithController, table, when, wholeNumber } from '../run'

const days = (text: string): number | 'never' => (text === 'never' ? text : wholeNumber(text))

export function addFileCommands(program: Command): void {
  const files = program
    .command('files')
    .description('list a task’s working folder')
    .argument('<id>', 'a job', wholeNumber)
    .argument('[path]', 'a folder inside it')
    .option('--attempt <number>', 'default: the latest', wholeNumber)
    .option('--task <name>', 'default: the first')
  runsWithController(
    files,
    async (
      client,
      id: number,
      path: string | undefined,
      { task, attempt }: { task?: string; attempt?: number },
    ) => {
      const listing = await client.call('files.list', { id, task, attempt, path })
      const rows = listing.entries.map(({ name, isFolder, size, modifiedAt }) => [
        when(modifiedAt),
        isFolder ? '' : formatBytes(size),
        isFolder ? `${name}/` : name,
      ])
      return {
        json: listing,
        text: table(listing.more > 0 ? [...rows, ['', '', `and ${listing.more} more`]] : rows),
      }
    },
  )

  const clean = program
    .command('clean')
    .description('delete ended jobs’ working folders and logs from the nodes')
    .argument('<ids...>', 'jobs', each(wholeNumber))
    .option('--even-uncollected', 'also outputs that nobody has downloaded')
  runsWithController(
    clean,
    async (client, ids: number[], { evenUncollected }: { evenUncollected?: boolean }) => ({
      json: {
        ids: await forEachJob(ids, (id) =>
          client.call('files.delete', { id, evenUncollected }).then(() => id),
        ),
      },
      text: '',
    }),
  )

  const retention = program
    .command('retention')
    .description('show or change how long jobs’ files are kept')
    .option('--folders <days>', 'delete working folders after so many, or "never"', days)
    .option('--logs <days>', 'and logs', days)
  runsWithController(
    retention,
    async (client, options: Partial<Record<'folders' | 'logs', number | 'never'>>) => {
      const { uncollectedJobs, ...before } = await client.call('retention.get', {})
      const chosen = (given: number | 'never' | undefined, was: number | null) =>
        given === 'never' ? null : (given ?? was)
      const rule = {
        folderDays: chosen(options.folders, before.folderDays),
        logDays: chosen(options.logs, before.logDays),
      }
      if ((options.folders ?? options.logs) !== undefined) await client.call('retention.set', rule)
      const kept =
        uncollectedJobs > 0
          ? `\nThat keeps the files of ${count(uncollectedJobs, 'job')}. See "labyard list --uncollected".`
          : ''
      return { json: { ...rule, uncollectedJobs }, text: retentionInWords(rule) + kept }
    },
  )

  runsWithController(
    program.command('environments').description('list the conda environments on the nodes'),
    async (client) => {
      const environments = await client.call('environments.list', {})
      return {
        json: environments,
        text: table([['NAME', 'NODES'], ...environments.map(({ name, nodes }) => [name, nodes.join(', ')])]),
      }
    },
  )
}
