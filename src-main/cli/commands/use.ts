import { Option, type Command } from 'commander'
import type { Grouping, JobUse, UsageReport, UsageRow } from '../../contract/use'
import { kindWords } from '../../contract/words/en/use'
import { RESOURCE_KINDS } from '../../model/resources'
import { GROUPINGS, MEASURES, type Measure } from '../../model/use'
import { formatDay, parseDay } from '../../model/use-days'
import { formatHours, formatMeasure, formatWholePercent } from '../../model/use-units'
import { parsedBy, runsWithController, table, wantsJson } from '../run'

const MEASURE_NAMES: Record<Measure, string> = {
  cpuMilli: 'CPU use',
  memoryMiB: 'Memory use',
  gpus: 'GPU use',
  gpuMemoryMiB: 'GPU memory',
  diskRate: 'Disk I/O',
}

/** Rows for `labyard show`. */
export function describeUse(use: JobUse): string[][] {
  const rows = MEASURES.flatMap((measure) => {
    const figures = use[measure]
    if (!figures) return []
    const part = (name: string, amount: number | null, percent: number | null) =>
      amount === null
        ? []
        : `${name} ${formatMeasure(measure, amount)}${percent === null ? '' : ` (${formatWholePercent(percent)} of the request)`}`
    const { average, averagePercent, peak, peakPercent } = figures
    const parts = [part('average', average, averagePercent), part('peak', peak, peakPercent)]
    return [[MEASURE_NAMES[measure], parts.flat().join(', ')]]
  })
  return [['Kind', use.kind ? kindWords[use.kind] : ''], ...rows]
}

function describeReport({ from, to, by, rows, total }: UsageReport): string {
  if (rows.length === 0) return `Nothing ran from ${from} to ${to}.`
  const names = by === 'both' ? (['member', 'queue'] as const) : [by]
  const figures = (row: UsageRow) =>
    RESOURCE_KINDS.flatMap((kind) => {
      const { booked, used, averagePercent, peakPercent } = row[kind]
      return [
        formatHours(booked),
        formatHours(used),
        ...[averagePercent, peakPercent].map(formatWholePercent),
      ]
    })
  const lines = table([
    [
      ...names.map((name) => name.toUpperCase()),
      ...['CPU·H', 'GIB·H', 'GPU·H'].flatMap((unit) => [unit, 'USED', 'AVG', 'PEAK']),
    ],
    ...rows.map((row) => [...names.map((name) => row[name] ?? ''), ...figures(row)]),
    [...names.map((_, index) => (index === 0 ? 'Total' : '')), ...figures(total)],
  ])
  return `Hours booked and used from ${from} to ${to}. AVG and PEAK are of the request.\n${lines}`
}

export function addUseCommands(program: Command): void {
  const date = parsedBy((text) => formatDay(parseDay(text)))
  const usage = program
    .command('usage')
    .description('report CPU, memory and GPU hours by member and queue')
    .option('--from <date>', 'the first day, like 2026-03-01 (default: the first of the month)', date)
    .option('--to <date>', 'the last day (default: today)', date)
    .addOption(new Option('--by <grouping>', 'a row for each').choices(GROUPINGS).default('both'))
    .option('--csv', 'print CSV for a spreadsheet')
  // Before connecting, and not with `conflicts`, which would miss a --json in front of the command.
  usage.hook('preAction', () => {
    if (usage.opts().csv && wantsJson(usage)) usage.error('error: give --csv or --json, not both')
  })
  runsWithController(
    usage,
    async (client, options: { from?: string; to?: string; by: Grouping; csv?: boolean }) => {
      const period = { from: options.from, to: options.to, by: options.by }
      if (options.csv) {
        process.stdout.write(await client.call('use.csv', period))
        return { json: null, text: '' }
      }
      const report = await client.call('use.report', period)
      return { json: report, text: describeReport(report) }
    },
  )
}
