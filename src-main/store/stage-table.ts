import type { Archive, Job, JobSpec, Stage } from '../model/job'
import { sizeOf } from '../model/sweep'
import type { Connection } from './connection'

/** Enough to store 100,000 rows in a few hundred writes, and few enough to read for one task. */
const ROWS_PER_CHUNK = 250

/** Null stands for what `spec` lacks. */
function changesFrom(base: JobSpec, spec: JobSpec): object {
  const keys = Object.keys({ ...base, ...spec }) as (keyof JobSpec)[]
  const changed = keys.filter((key) => JSON.stringify(base[key]) !== JSON.stringify(spec[key]))
  return Object.fromEntries(changed.map((key) => [key, spec[key] ?? null]))
}

/** What a job has besides its first stage: later stages, the rows of its tables, and the tasks that its driver released. */
export class StageTable {
  constructor(private readonly connection: Connection) {}

  /** For any stage but the first. */
  save(job: Job, { first, spec, inputs, request }: Stage): void {
    const values = [
      job.id,
      first,
      JSON.stringify(changesFrom(job.spec, spec)),
      inputs && JSON.stringify(inputs),
      request,
    ]
    this.connection.write(
      'INSERT OR REPLACE INTO stages VALUES (?, ?, ?, ?, ?)',
      values.map((value) => value ?? null),
    )
  }

  of({ id, spec: base }: Job): Stage[] {
    const sql = 'SELECT * FROM stages WHERE jobId = ? ORDER BY first'
    type Row = { first: number; changes: string; inputs: string | null; request: string | null }
    const later = (base.stage === undefined ? [] : this.connection.all<Row>(sql, id)).map((row) => {
      const merged = Object.entries({ ...base, ...(JSON.parse(row.changes) as object) })
      const spec = Object.fromEntries(merged.filter(([, value]) => value !== null)) as unknown as JobSpec
      const inputs = row.inputs ? (JSON.parse(row.inputs) as Archive) : undefined
      return { first: row.first, count: sizeOf(spec.sweep), spec, inputs, request: row.request ?? undefined }
    })
    return [{ first: 0, count: sizeOf(base.sweep), spec: base }, ...later]
  }

  /** The first row is for the task at the position `first`. */
  addRows(jobId: number, first: number, rows: string[][]): void {
    for (let offset = 0; offset < rows.length; offset += ROWS_PER_CHUNK) {
      const cells = JSON.stringify(rows.slice(offset, offset + ROWS_PER_CHUNK))
      this.connection.write('INSERT INTO sweepRows VALUES (?, ?, ?)', jobId, first + offset, cells)
    }
  }

  /** The chunk of rows that holds the task at `position`. */
  rowsAround(jobId: number, position: number): { first: number; rows: string[][] } {
    const sql =
      'SELECT first, cells FROM sweepRows WHERE jobId = ? AND first <= ? ORDER BY first DESC LIMIT 1'
    const [chunk] = this.connection.all<{ first: number; cells: string }>(sql, jobId, position)
    return { first: chunk?.first ?? 0, rows: JSON.parse(chunk?.cells ?? '[]') as string[][] }
  }

  release(jobId: number, position: number): void {
    this.connection.write('INSERT OR IGNORE INTO releasedTasks VALUES (?, ?)', jobId, position)
  }

  releasedOf(jobId: number): number[] {
    const sql = 'SELECT position FROM releasedTasks WHERE jobId = ?'
    return this.connection.all<{ position: number }>(sql, jobId).map(({ position }) => position)
  }

  clear(jobId: number): void {
    this.connection.write('DELETE FROM stages WHERE jobId = ?', jobId)
    this.connection.write('DELETE FROM sweepRows WHERE jobId = ?', jobId)
  }
}
