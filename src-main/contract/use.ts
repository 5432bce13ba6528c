import { z } from 'zod'
import type { ResourceKind } from '../model/resources'
import { GROUPINGS, type Measure, type UseFigures } from '../model/use'
import type { UseKind } from '../model/use-kind'
import { RANGES, type Line } from '../model/use-series'
import type { SuggestedRequest } from '../model/use-suggestion'

export type Grouping = (typeof GROUPINGS)[number]

const text = z.string().max(4096)
/** Both days count. Without `to` it is today, and without `from` the first of that month. */
const period = z.strictObject({
  from: text.optional(),
  to: text.optional(),
  by: z.enum(GROUPINGS).default('both'),
})

export const useInputs = {
  'use.report': period,
  'use.csv': period,
  'use.history': z.strictObject({
    of: z.union([
      z.strictObject({ node: text }),
      z.strictObject({ queue: text }),
      z.strictObject({ job: z.number().int() }),
    ]),
    /** For a job it counts back from its end, and stops at its start. */
    range: z.enum(RANGES),
  }),
  'use.pastRuns': z.strictObject({ command: z.string().max(200_000), workdir: text.optional() }),
}

/** For one task of a job. A measure is null if it was never measured. */
export interface JobUse extends Record<Measure, UseFigures | null> {
  kind: UseKind | null
}

/** Hours of one CPU, GiB or GPU. Percentages are of the request, in the time that was measured. */
export interface ResourceHours {
  booked: number
  used: number | null
  averagePercent: number | null
  peakPercent: number | null
}

export interface UsageRow extends Record<ResourceKind, ResourceHours> {
  /** Null where the row is for all of them. */
  member: string | null
  queue: string | null
}

export interface UsageReport {
  from: string
  to: string
  by: Grouping
  rows: UsageRow[]
  total: UsageRow
}

export interface History {
  /** When each step starts. */
  times: number[]
  stepMs: number
  /** A value for each time, which is null where nothing is known. */
  lines: Partial<Record<Line, (number | null)[]>>
}

export interface PastRuns {
  runs: number
  use: JobUse
  longestSeconds: number
  suggestion: SuggestedRequest
}

export interface UseResults {
  'use.report': UsageReport
  'use.csv': string
  'use.history': History
  'use.pastRuns': PastRuns | null
}
