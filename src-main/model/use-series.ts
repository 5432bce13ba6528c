export const MINUTE_MS = 60_000
const HOUR = 60
const DAY = 24 * HOUR

/** Every sample goes into each tier, so thinning has only to delete. Lengths are minutes, finest first. */
export const TIERS = [
  { step: 1, kept: 6 * HOUR },
  { step: 10, kept: 2 * DAY },
  { step: HOUR, kept: 14 * DAY },
  { step: DAY, kept: 370 * DAY },
] as const
export type Tier = (typeof TIERS)[number]

export const RANGES = ['hour', 'day', 'week', 'year'] as const
export type Range = (typeof RANGES)[number]
export const RANGE_MINUTES: Record<Range, number> = { hour: HOUR, day: DAY, week: 7 * DAY, year: 365 * DAY }

/** Points are stored by position, so a new line goes at the end of its list. */
export const LINES = {
  node: [
    'tasksCpu',
    'outsideCpu',
    'tasksMemory',
    'outsideMemory',
    'diskRead',
    'diskWrite',
    'received',
    'sent',
    'gpuBusy',
    'gpuMemory',
  ],
  job: ['usedCpu', 'askedCpu', 'usedMemory', 'askedMemory', 'disk', 'gpuBusy', 'gpuMemory'],
  queue: [
    'heldCpu',
    'usedCpu',
    'waitingCpu',
    'heldMemory',
    'usedMemory',
    'waitingMemory',
    'runningTasks',
    'waitingTasks',
    'heldGpus',
    'usedGpus',
    'waitingGpus',
  ],
} as const
export type SubjectKind = keyof typeof LINES
export type Line<Kind extends SubjectKind = SubjectKind> = (typeof LINES)[Kind][number]
export type Sample<Kind extends SubjectKind> = Record<Line<Kind>, number | null>

/** The average of `samples` samples, with a value for each line. Null is unknown. */
export interface Point {
  samples: number
  values: (number | null)[]
}

export function blend(earlier: Point | undefined, later: Point): Point {
  if (!earlier) return later
  const samples = earlier.samples + later.samples
  const values = later.values.map((value, index) => {
    const before = earlier.values[index] ?? null
    if (value === null || before === null) return value ?? before
    return before + ((value - before) * later.samples) / samples
  })
  return { samples, values }
}

export const minuteOf = (time: number): number => Math.floor(time / MINUTE_MS)
export const bucketOf = (minute: number, { step }: Tier): number => Math.floor(minute / step)

/** The finest tier that still reaches back to `minute`. */
export const tierFrom = (minute: number, now: number): Tier =>
  TIERS.find(({ kept }) => now - minute <= kept) ?? TIERS[3]
