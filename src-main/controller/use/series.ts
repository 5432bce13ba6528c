import type { History } from '../../contract/use'
import {
  blend,
  bucketOf,
  LINES,
  MINUTE_MS,
  minuteOf,
  tierFrom,
  TIERS,
  type Line,
  type Point,
  type Sample,
  type SubjectKind,
} from '../../model/use-series'
import type { Surroundings } from '../context'
import { COST_PER_TURN, type Chore } from './chores'

interface Unsaved {
  point: Point
  /** A tier is skipped until its step fits in this, or a million short jobs would each leave a point in every tier. */
  ageMinutes: number
}

const subjectOf = (kind: SubjectKind, id: string | number): string => `${kind.charAt(0)}${id}`

/** Gathers samples for a minute, then blends them into each tier of the history. */
export class Series {
  private readonly byMinute = new Map<number, Map<string, Unsaved>>()

  constructor(private readonly context: Pick<Surroundings, 'store' | 'clock'>) {}

  add<Kind extends SubjectKind>(
    kind: Kind,
    id: string | number,
    sample: Sample<Kind>,
    since = -Infinity,
  ): void {
    const now = this.context.clock.now()
    const subjects = this.byMinute.get(minuteOf(now)) ?? new Map<string, Unsaved>()
    this.byMinute.set(minuteOf(now), subjects)
    const subject = subjectOf(kind, id)
    const values = LINES[kind].map((line: Line<Kind>) => sample[line])
    const point = blend(subjects.get(subject)?.point, { samples: 1, values })
    subjects.set(subject, { point, ageMinutes: (now - since) / MINUTE_MS })
  }

  *save(exceptMinute?: number): Chore {
    for (const [minute, subjects] of this.byMinute) {
      if (minute === exceptMinute) continue
      for (const [subject, { point, ageMinutes }] of subjects) {
        for (const tier of TIERS)
          if (tier === TIERS[0] || tier.step <= ageMinutes)
            this.context.store.series.add(tier, bucketOf(minute, tier), subject, point)
        subjects.delete(subject)
        yield 1
      }
      this.byMinute.delete(minute)
    }
  }

  *thin(isStopping: () => boolean): Chore {
    const { store, clock } = this.context
    for (const tier of TIERS)
      while (!isStopping() && store.series.thin(tier, minuteOf(clock.now()))) yield COST_PER_TURN
  }

  /** Older points than these are left to thinning. */
  *delete(kind: SubjectKind, id: string): Chore {
    const [subject, now] = [subjectOf(kind, id), minuteOf(this.context.clock.now())]
    for (const subjects of this.byMinute.values()) subjects.delete(subject)
    for (const tier of TIERS) {
      for (let bucket = bucketOf(now - tier.kept, tier); bucket <= bucketOf(now, tier); bucket++) {
        this.context.store.series.delete(tier, bucket, subject)
        yield 1
      }
    }
  }

  between(kind: SubjectKind, id: string | number, from: number, to: number): History {
    const { store, clock } = this.context
    const subject = subjectOf(kind, id)
    const tier = tierFrom(minuteOf(from), minuteOf(clock.now()))
    const [first, last] = [bucketOf(minuteOf(from), tier), bucketOf(minuteOf(to), tier)]
    const buckets = Array.from({ length: last - first + 1 }, (_, index) => first + index)
    const points = buckets.map((bucket) => store.series.point(tier, bucket, subject))
    for (const [minute, subjects] of this.byMinute) {
      const [index, unsaved] = [bucketOf(minute, tier) - first, subjects.get(subject)]
      if (unsaved && index in points) points[index] = blend(points[index], unsaved.point)
    }
    const stepMs = tier.step * MINUTE_MS
    const lines = LINES[kind].map(
      (line, index) => [line, points.map((point) => point?.values[index] ?? null)] as const,
    )
    return { times: buckets.map((bucket) => bucket * stepMs), stepMs, lines: Object.fromEntries(lines) }
  }
}
