import { RESOURCE_KINDS } from '../model/resources'
import { noUse, type Measure, type Tally, type UseSums } from '../model/use'

const OF_USE = ['measuredMs', 'used', 'peak'] as const
const OF_REQUEST = ['asked', 'peakPercent'] as const

/** How a table holds tallies: a column for each part, so that SQL can add them up. */
class TallyColumns {
  private readonly parts: { name: string; measure: Measure; part: keyof Tally; isPeak: boolean }[]
  readonly names: string
  readonly placeholders: string
  /** For an upsert. */
  readonly additions: string
  /** For a query with groups. */
  readonly totals: string

  constructor(unrequested: Measure[], ofRequest: readonly (keyof Tally)[]) {
    this.parts = [...RESOURCE_KINDS, ...unrequested].flatMap((measure) =>
      [...OF_USE, ...(unrequested.includes(measure) ? [] : ofRequest)].map((part) => ({
        name: `${measure}_${part}`,
        measure,
        part,
        isPeak: part.startsWith('peak'),
      })),
    )
    const list = (sql: (name: string, isPeak: boolean) => string) =>
      this.parts.map(({ name, isPeak }) => sql(name, isPeak)).join(', ')
    this.names = list((name) => name)
    this.placeholders = list(() => '?')
    this.additions = list((name, isPeak) =>
      isPeak ? `${name} = max(${name}, excluded.${name})` : `${name} = ${name} + excluded.${name}`,
    )
    this.totals = list((name, isPeak) => `${isPeak ? 'max' : 'total'}(${name}) AS ${name}`)
  }

  valuesOf(sums: UseSums): number[] {
    return this.parts.map(({ measure, part }) => sums[measure][part])
  }

  sumsOf(row: Record<string, unknown>): UseSums {
    const sums = noUse()
    for (const { name, measure, part } of this.parts) sums[measure][part] = row[name] as number
    sums.longestMs = (row.longestMs as number | undefined) ?? 0
    return sums
  }
}

/** Without `booked`, which only the report shows, because a million jobs would spend 17 MB on it. */
export const JOB_COLUMNS = new TallyColumns(['gpuMemoryMiB', 'diskRate'], OF_REQUEST)
export const REPORT_COLUMNS = new TallyColumns([], [...OF_REQUEST, 'booked'])
