import { Option, type Command } from 'commander'
import type { QueueShares } from '../../contract/views'
import { MAX_MEGABYTES } from '../../model/file-size'
import type { Notice } from '../../model/notices'
import { closeRoot } from '../../model/queues/edits'
import { findLeaf } from '../../model/queues/routing'
import { resolveQueues } from '../../model/queues/tree'
import { formatPercentage } from '../../model/units'
import { filesOf } from '../place'
import { runsWithController, table, tell, wantsJson, worded } from '../run'

export const SHARE_COLUMNS = ['QUEUE', 'STATE', 'GUARANTEE', 'MAXIMUM', 'WEIGHT']

export const shareCells = (view: QueueShares): string[] => [
  ...[view.path, view.isDefault ? `${view.state}, default` : view.state],
  ...[
    formatPercentage(view.guaranteedPercent),
    formatPercentage(view.maximumPercent),
    String(view.weight ?? ''),
  ],
]

export function addHadoopCommands(queue: Command): void {
  const told = (notices: Notice[]) =>
    wantsJson(importing) || wantsJson(exporting) ? notices.map(worded) : tell(notices)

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
      const { plan, ...preview } = await client.call('queues.readHadoop', {
        text: await filesOf(importing).read(file, MAX_MEGABYTES),
      })
      if (options.closeRoot) closeRoot(plan)
      if (options.defaultQueue)
        plan.defaultQueue = findLeaf(resolveQueues(plan.root), options.defaultQueue).path
      if (!options.dryRun) await client.call('queues.apply', { plan })

      const queues = preview.queues.map((view) => ({ ...view, isDefault: view.path === plan.defaultQueue }))
      const isSettled = ({ code }: Notice) =>
        code === 'rootOpen' ? options.closeRoot : code.startsWith('defaultQueue') && options.defaultQueue
      const notices = told(preview.notices.filter((notice) => !isSettled(notice)))
      return { json: { queues, notices }, text: table([SHARE_COLUMNS, ...queues.map(shareCells)]) }
    },
  )

  const exporting = queue
    .command('export')
    .description('print the queues as a Hadoop file')
    .addOption(new Option('--format <name>').choices(['capacity', 'fair']).makeOptionMandatory())
  runsWithController(exporting, async (client, { format }: { format: 'capacity' | 'fair' }) => {
    const { xml, notices } = await client.call('queues.writeHadoop', { format })
    return { json: { xml, notices: told(notices) }, text: xml.trimEnd() }
  })
}
