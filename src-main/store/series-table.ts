import { blend, bucketOf, type Point, type Tier } from '../model/use-series'
import type { Connection } from './connection'

const VALUE_BYTES = 4
const ROWS_PER_THINNING = 500
const THE_POINT = 'step = ? AND bucket = ? AND subject = ?'

interface PointRow {
  samples: number
  packed: Buffer
}

/** Unknown values at the end, which are usually those of GPUs, take no room. */
function pack(values: Point['values']): Buffer {
  const kept = values.slice(0, values.findLastIndex((value) => value !== null) + 1)
  const packed = Buffer.allocUnsafe(kept.length * VALUE_BYTES)
  kept.forEach((value, index) => packed.writeFloatLE(value ?? NaN, index * VALUE_BYTES))
  return packed
}

function toPoint({ samples, packed }: PointRow): Point {
  const values = []
  for (let offset = 0; offset < packed.length; offset += VALUE_BYTES) {
    const value = packed.readFloatLE(offset)
    values.push(Number.isNaN(value) ? null : value)
  }
  return { samples, values }
}

/** The points of the history charts. They lie in order of time, so writing and thinning each touch few pages. */
export class SeriesTable {
  constructor(private readonly connection: Connection) {}

  point(tier: Tier, bucket: number, subject: string): Point | undefined {
    const sql = `SELECT samples, packed FROM points WHERE ${THE_POINT}`
    return this.connection.all<PointRow>(sql, tier.step, bucket, subject).map(toPoint)[0]
  }

  add(tier: Tier, bucket: number, subject: string, point: Point): void {
    const { samples, values } = blend(this.point(tier, bucket, subject), point)
    const sql = 'INSERT OR REPLACE INTO points VALUES (?, ?, ?, ?, ?)'
    this.connection.write(sql, tier.step, bucket, subject, samples, pack(values))
  }

  delete(tier: Tier, bucket: number, subject: string): void {
    this.connection.write(`DELETE FROM points WHERE ${THE_POINT}`, tier.step, bucket, subject)
  }

  /** Deletes some of the points that are too old for their tier, and says whether there were any. */
  thin(tier: Tier, nowMinute: number): boolean {
    const old = 'SELECT step, bucket, subject FROM points WHERE step = ? AND bucket < ?'
    const bounds = [tier.step, bucketOf(nowMinute - tier.kept, tier)]
    if (this.connection.all(`${old} LIMIT 1`, bounds).length === 0) return false
    const sql = `DELETE FROM points WHERE (step, bucket, subject) IN (${old} LIMIT ${ROWS_PER_THINNING})`
    this.connection.write(sql, bounds)
    return true
  }
}
