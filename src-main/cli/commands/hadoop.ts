import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { Option, type Command } from 'commander'
import type { QueueShares } from '../../contract/views'
import { inWords } from '../../contract/words'
import { checkFileSize, MAX_FILE_BYTES } from '../../model/file-size'
import { fileErrorOf, type Notice } from '../../model/notices'
import { closeRoot } from '../../model/queues/edits'
import { findLeaf } from '../../model/queues/routing'
import { resolveQueues } from '../../model/queues/tree'
import { formatPercentage } from '../../model/units'
import { printable, runsWithController, table, wantsJson, worded } from '../run'

export const SHARE_COLUMNS = ['QUEUE', 'STATE', 'GUARANTEE', 'MAXIMUM', 'WEIGHT']

export const shareCells = (view: QueueShares): string[] => [
  ...[view.path, view.isDefault ? `${view.state}, default` : view.state],
  ...[
    formatPercentage(view.guaranteedPercent),
    formatPercentage(view.maximumPercent),
    String(view.weight ?? ''),
  ],
]

/** Reads one byte past the limit and no more, whatever the file is. */
async function readLimited(file: string): Promise<string> {
  const stream = createReadStream(file, { end: MAX_FILE_BYTES })
  const content = await text(stream).catch((error: unknown) => {
    throw fileErrorOf(file, error)
  })
  checkFileSize(stream.bytesRead)
  return content
}

export function addHadoopCommands(queue: Command): void {
  const tell = (notices: Notice[]) => {
    if (!wantsJson(importing) && !wantsJson(exporting))
      for (const notice of notices) console.error(`note: ${printable(inWords(notice))}`)
    return notices.map(worded)
  }

  const importing = queue
    .command('import')
    .description('replace the queues with those of a capacity-scheduler.xml or fair-scheduler.xml')
    .argument('<file>')
    .option('--dry-run', 'only show what it would give')
    .option('--close-root', 'stop root from letting everyone in, so that the other queues’ lists count')
    .option('--default-queue <queue>', 'for jobs that name none')
  runsWithController(
    importing,
    async (client, file: string, options: { dryRun?: true; closeRoot?: true; defaultQueue?: string }) => {
      const { plan, ...preview } = await client.call('queues.readHadoop', { text: await readLimited(file) })
      if (options.closeRoot) closeRoot(plan)
      if (options.defaultQueue)
        plan.defaultQueue = findLeaf(resolveQueues(plan.root), options.defaultQueue).path
      if (!options.dryRun) await client.call('queues.apply', { plan })

      const queues = preview.queues.map((view) => ({ ...view, isDefault: view.path === plan.defaultQueue }))
      const isSettled = ({ code }: Notice) =>
        code === 'rootOpen' ? options.closeRoot : code.startsWith('defaultQueue') && options.defaultQueue
      const notices = tell(preview.notices.filter((notice) => !isSettled(notice)))
      return { json: { queues, notices }, text: table([SHARE_COLUMNS, ...queues.map(shareCells)]) }
    },
  )

  const exporting = queue
    .command('export')
    .description('print the queues as a Hadoop file')
    .addOption(new Option('--format <name>').choices(['capacity', 'fair']).makeOptionMandatory())
  runsWithController(exporting, async (client, { format }: { format: 'capacity' | 'fair' }) => {
    const { xml, notices } = await client.call('queues.writeHadoop', { format })
    return { json: { xml, notices: tell(notices) }, text: xml.trimEnd() }
  })
}
