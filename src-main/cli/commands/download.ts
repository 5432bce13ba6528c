import type { Command } from 'commander'
import { inWords } from '../../contract/words'
import { amountInWords } from '../../contract/words/en/files'
import { count } from '../../contract/words/en/jobs'
import { watching } from '../progress'
import { each, EXIT, printable, runsWithController, tell, wholeNumber, worded } from '../run'

export function addDownloadCommand(program: Command): void {
  const downloading = program
    .command('download')
    .description('save a job’s outputs, each task’s in its own folder')
    .argument('<id>', 'a job', wholeNumber)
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
}
