import type { Command } from 'commander'
import { inWords } from '../../contract/words'
import { amountInWords, retentionInWords } from '../../contract/words/en/files'
import { count } from '../../contract/words/en/jobs'
import { formatBytes } from '../../model/units'
import { watching } from '../progress'
import {
  each,
  EXIT,
  forEachJob,
  printable,
  runsWithController,
  table,
  tell,
  when,
  wholeNumber,
  worded,
} from '../run'

const days = (text: string): number | 'never' => (text === 'never' ? text : wholeNumber(text))

export function addFileCommands(program: Command): void {
  const ofOne = (name: string, description: string) =>
    program.command(name).description(description).argument('<id>', 'a job', wholeNumber)

  const downloading = ofOne('download', 'save a job’s outputs, each task’s in its own folder')
    .argument('<folder>')
    .option('--task <name>', 'only this task, like 7 or map/7, or this stage')
    .option('--only <pattern>', 'these files instead of its outputs; may be repeated', each(String))
    .option('--overwrite', 'replace files that are there and differ')
  runsWithController(
    downloading,
    async (
      client,
      id: number,
      folder: string,
      { task, only, overwrite }: { task?: string; only?: string[]; overwrite?: boolean },
    ) => {
      const { download } = await import('../../folders/download')
      const saved = await watching('Saved', (watch) =>
        download(client, { id, folder, task, only, overwrite }, watch),
      )
      for (const gap of saved.gaps) console.error(`labyard: ${printable(inWords(gap))}`)
      if (saved.gaps.length > 0) process.exitCode = EXIT.failed
      const notes = [
        `Saved ${amountInWords(saved)} in ${saved.folder}.`,
        saved.emptyTasks > 0 && `${count(saved.emptyTasks, 'task')} gave none.`,
        saved.unfinished && 'The job has not ended, so more may follow.',
      ]
      return {
        json: { id, ...saved, gaps: saved.gaps.map(worded), unmatched: tell(saved.unmatched) },
        text: notes.filter(Boolean).join(' '),
      }
    },
  )

  const files = ofOne('files', 'list a task’s working folder')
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
