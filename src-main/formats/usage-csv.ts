import type { ResourceHours, UsageReport } from '../contract/use'
import { RESOURCE_KINDS } from '../model/resources'
import { spreadsheetCsv } from './spreadsheet'

const HEADINGS = { cpuMilli: ['cpu', 'hours'], memoryMiB: ['memory', 'gib_hours'], gpus: ['gpu', 'hours'] }
/** A spreadsheet would take these for a number, a date or a truth value, and turn the member 007 into 7. */
const LOOKS_LIKE_A_VALUE =
  /^(\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*-?\d+$)/i

const asText = (name: string): string => (LOOKS_LIKE_A_VALUE.test(name) ? `'${name}` : name)

const cellsOf = ({ booked, used, averagePercent, peakPercent }: ResourceHours) =>
  [booked, used, averagePercent, peakPercent].map((value) => value && Number(value.toFixed(4)))

/** An empty cell is unknown. There is no row for the total, so that a column can be summed. */
export function usageCsv({ from, to, by, rows }: UsageReport): string {
  const names = by === 'both' ? (['member', 'queue'] as const) : [by]
  const headings = RESOURCE_KINDS.flatMap((kind) => {
    const [name, unit] = HEADINGS[kind]
    return [`booked_${unit}`, `used_${unit}`, 'average_percent', 'peak_percent'].map(
      (end) => `${name}_${end}`,
    )
  })
  const records = rows.map((row) => [
    from,
    to,
    ...names.map((name) => asText(row[name] ?? '')),
    ...RESOURCE_KINDS.flatMap((kind) => cellsOf(row[kind])),
  ])
  return spreadsheetCsv([['from', 'to', ...names, ...headings], ...records])
}
