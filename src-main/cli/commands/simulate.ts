import { dirname, resolve } from 'node:path'
import type { Command } from 'commander'
import { inWords } from '../../contract/words'
import { MAX_MEGABYTES } from '../../model/file-size'
import { groupBy } from '../../model/group-by'
import { messageOf, Refusal } from '../../model/notices'
import { formatWait } from '../../model/use-units'
import type { ScenarioResult } from '../../simulator/scenario'
import { filesOf, type Files } from '../place'
import { printable, table, tell, wantsJson, worded } from '../run'
import { FIGURE_COLUMNS, figureCells } from './figures'

const MOST_REASONS = 10

/** A scenario's `queues` may name a Hadoop file, from the scenario's own folder. */
async function readScenario(files: Files, file: string): Promise<unknown> {
  const { SCENARIO_LIMITS } = await import('../../simulator/scenario-schema')
  const text = await files.read(file, SCENARIO_LIMITS.megabytes)
  // What PowerShell saves as UTF-16 has a zero after each letter.
  if (text.includes('\0')) throw new Refusal('scenarioNotUtf8', { file })
  let scenario: { queues?: unknown } | null
  try {
    scenario = JSON.parse(text) as typeof scenario
  } catch (error) {
    throw new Refusal('scenarioNotJson', { file, detail: printable(messageOf(error)) })
  }
  if (typeof scenario?.queues !== 'string') return scenario
  const { importHadoop } = await import('../../formats/hadoop')
  const { plan } = importHadoop(await files.read(resolve(dirname(file), scenario.queues), MAX_MEGABYTES))
  return { ...scenario, queues: plan }
}

function describe({ tasks, unplaced, summary }: ScenarioResult): string {
  const lastEnd = tasks.reduce((last, { end }) => Math.max(last, end), 0)
  const reasons = [...groupBy(unplaced, ({ why }) => (why ? inWords(why) : 'It was dropped on arrival.'))]
  return [
    tasks.length > 0 ? `The last task ends after ${formatWait(lastEnd)}.\n` : 'No task runs.\n',
    table([
      ['QUEUE', ...FIGURE_COLUMNS],
      ...summary.queues.map((row) => [row.name, ...figureCells(row)]),
      [],
      ['MEMBER', ...FIGURE_COLUMNS],
      ...summary.members.map((row) => [row.name, ...figureCells(row)]),
      [],
      ['Total', ...figureCells(summary.total)],
    ]),
    ...reasons.slice(0, MOST_REASONS).map(([reason, [first, ...others]], index) => {
      const more = others.length > 0 ? ` and ${others.length} more` : ''
      return `${index === 0 ? '\n' : ''}Job ${first?.job}${more} did not run. ${printable(reason)}`
    }),
    ...(reasons.length > MOST_REASONS ? ['Add --json to see every reason.'] : []),
  ].join('\n')
}

export function addSimulateCommand(program: Command): void {
  const command = program
    .command('simulate')
    .description('run a scenario of nodes and jobs through the scheduler, without a controller')
    .argument('<file>', 'a JSON file, or - for standard input')
    .option('--json', 'print one JSON value')
  command.action(async (file: string) => {
    const { runScenario } = await import('../../simulator/scenario')
    const result = runScenario(await readScenario(filesOf(command), file))
    const notices = tell(result.notices)
    const unplaced = result.unplaced.map(({ job, why }) => ({ job, why: worded(why) }))
    console.log(wantsJson(command) ? JSON.stringify({ ...result, unplaced, notices }) : describe(result))
  })
}
