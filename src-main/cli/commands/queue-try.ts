import { Option, type Command } from 'commander'
import type { Figures, MachineChange, Trial } from '../../contract/replay'
import { sideBySide } from '../../contract/side-by-side'
import { inWords } from '../../contract/words'
import { MAX_MEGABYTES } from '../../model/file-size'
import { filesOf } from '../place'
import { printable, runsWithController, table, when, worded } from '../run'
import { FIGURE_COLUMNS, figureCells } from './figures'

function describe(trial: Trial): string {
  const pair = ({ name, today, tried }: { name: string; today?: Figures; tried?: Figures }) => [
    [name, 'today', ...(today ? figureCells(today) : [])],
    ['', 'tried', ...(tried ? figureCells(tried) : [])],
  ]
  return [
    `Jobs submitted since ${when(trial.from)}, replayed on empty nodes by their requests and real lengths.`,
    `Left out: outside use, real use, outages, working hours, holds, and ${trial.tasksLeftOut} tasks that never started.\n`,
    table([
      ...[['QUEUE', '', ...FIGURE_COLUMNS], ...sideBySide(trial, 'queues').flatMap(pair), []],
      ...[['MEMBER', '', ...FIGURE_COLUMNS], ...sideBySide(trial, 'members').flatMap(pair), []],
      ...pair({ name: 'Total', today: trial.today.total, tried: trial.tried.total }),
    ]),
    ...trial.reasons.map(({ why, jobs }) => `Not run (${jobs}): ${printable(inWords(why))}`),
  ].join('\n')
}

export function addTryCommand(queue: Command): void {
  const command = queue
    .command('try')
    .description('replay the last seven days under other queues or machines, and change nothing')
    .argument('[file]', 'a Hadoop scheduler file (default: today’s queues)')
    .option('--without <node>', 'take this node away')
    .addOption(new Option('--another <node>', 'add a copy of this node').conflicts('without'))
  runsWithController(
    command,
    async (
      client,
      file: string | undefined,
      { without, another }: { without?: string; another?: string },
    ) => {
      const text = file === undefined ? undefined : await filesOf(command).read(file, MAX_MEGABYTES)
      const plan = text === undefined ? undefined : (await client.call('queues.readHadoop', { text })).plan
      const node = without ?? another
      const machine: MachineChange | undefined =
        node === undefined ? undefined : { kind: without === undefined ? 'copy' : 'remove', node }
      const trial = await client.call('queues.try', { plan, machine })
      const reasons = trial.reasons.map(({ why, jobs }) => ({ ...worded(why), jobs }))
      return { json: { ...trial, reasons }, text: describe(trial) }
    },
  )
}
