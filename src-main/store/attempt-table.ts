import type { Attempt, Grant } from '../model/job'
import type { Connection } from './connection'

type AttemptRow = Omit<Attempt, 'confirmed' | 'grant'> & { confirmed: number; grant: string | null }
export type Outcome = Pick<Attempt, 'position' | 'cause' | 'exitCode' | 'sequel' | 'endedAt' | 'nodeName'>

const toAttempt = (row: AttemptRow): Attempt => ({
  ...row,
  confirmed: row.confirmed === 1,
  grant: row.grant ? (JSON.parse(row.grant) as Grant) : { cards: [], cores: [] },
})

function attemptRow(attempt: Attempt): AttemptRow {
  const { cards, cores, size } = attempt.grant
  const isPlain = cards.length + cores.length === 0 && !size
  return {
    ...attempt,
    confirmed: Number(attempt.confirmed),
    grant: isPlain ? null : JSON.stringify(attempt.grant),
  }
}

const THE_ATTEMPT = 'jobId = :jobId AND position = :position AND id = :id'
const HAS_FAILED = `cause != 'preempted' AND sequel IS NULL AND NOT (cause = 'exited' AND exitCode = 0)`

export class AttemptTable {
  constructor(private readonly connection: Connection) {}

  insert(attempt: Attempt): void {
    this.connection.write(
      `INSERT INTO attempts (id, jobId, position, nodeId, nodeName, account, root, bootId, confirmed, intent, grant, startedAt)
       VALUES (:id, :jobId, :position, :nodeId, :nodeName, :account, :root, :bootId, :confirmed, :intent, :grant, :startedAt)`,
      attemptRow(attempt),
    )
  }

  update(attempt: Attempt): void {
    this.connection.write(
      `UPDATE attempts SET confirmed = :confirmed, intent = :intent, sequel = :sequel, startedAt = :startedAt, endedAt = :endedAt,
         cause = :cause, exitCode = :exitCode, peakMemoryMiB = :peakMemoryMiB, cpuSeconds = :cpuSeconds,
         stoppedAtMiB = :stoppedAtMiB, grant = :grant
       WHERE ${THE_ATTEMPT}`,
      attemptRow(attempt),
    )
  }

  delete(attempt: Attempt): void {
    this.connection.write(`DELETE FROM attempts WHERE ${THE_ATTEMPT}`, attemptRow(attempt))
  }

  /** Lets the job's failed and cancelled tasks run again, but for those that its driver released. */
  markForRerun(jobId: number, hasEnded: boolean): void {
    // In a job that was cancelled, a task may have been between two tries.
    const sql = `UPDATE attempts SET sequel = 'rerun' WHERE jobId = :jobId AND (${HAS_FAILED} OR :hasEnded AND sequel = 'retry')
      AND position NOT IN (SELECT position FROM releasedTasks WHERE jobId = :jobId)`
    this.connection.write(sql, { jobId, hasEnded: Number(hasEnded) })
  }

  /** Those of `count` tasks from the position `first` on. Oldest first. */
  of(jobId: number, first = 0, count = Number.MAX_SAFE_INTEGER): Attempt[] {
    const sql = 'SELECT * FROM attempts WHERE jobId = ? AND position >= ? AND position < ? ORDER BY rowid'
    return this.connection.all<AttemptRow>(sql, jobId, first, first + count).map(toAttempt)
  }

  /** Just enough of each to tell how far a job has come. Oldest first. */
  outcomesOf(jobId: number): Outcome[] {
    const sql =
      'SELECT position, cause, exitCode, sequel, endedAt, nodeName FROM attempts WHERE jobId = ? ORDER BY rowid'
    return this.connection.all(sql, jobId)
  }

  unfinishedOf(jobId: number): Attempt[] {
    const sql = 'SELECT * FROM attempts WHERE jobId = ? AND cause IS NULL'
    return this.connection.all<AttemptRow>(sql, jobId).map(toAttempt)
  }

  firstFailureOf(jobId: number): Attempt | undefined {
    const sql = `SELECT * FROM attempts WHERE jobId = ? AND ${HAS_FAILED} AND cause != 'cancelled' ORDER BY position LIMIT 1`
    return this.connection.all<AttemptRow>(sql, jobId).map(toAttempt)[0]
  }

  /** The nodes of a job's first tasks, which is as many as a list can show. */
  nodeNamesOf(jobId: number): string[] {
    const sql = 'SELECT DISTINCT nodeName FROM (SELECT nodeName FROM attempts WHERE jobId = ? LIMIT 50)'
    return this.connection.all<{ nodeName: string }>(sql, jobId).map(({ nodeName }) => nodeName)
  }

  has({ jobId, position, id }: Pick<Attempt, 'jobId' | 'position' | 'id'>): boolean {
    return (
      this.connection.all(`SELECT 1 FROM attempts WHERE ${THE_ATTEMPT}`, { jobId, position, id }).length > 0
    )
  }

  latestStart(): number | undefined {
    const sql = 'SELECT startedAt FROM attempts ORDER BY rowid DESC LIMIT 1'
    return this.connection.all<{ startedAt: number }>(sql)[0]?.startedAt
  }

  hasAnyOn(nodeId: string): boolean {
    return this.connection.all('SELECT 1 FROM attempts WHERE nodeId = ? LIMIT 1', nodeId).length > 0
  }

  /** Members' tasks that have not ended, under the node's own account. */
  hasGuestsOn(nodeId: string): boolean {
    const sql = `SELECT 1 FROM attempts JOIN jobs ON jobs.id = jobId
      WHERE nodeId = ? AND cause IS NULL AND account IS NULL AND spec ->> '$.author' IS NOT NULL LIMIT 1`
    return this.connection.all(sql, nodeId).length > 0
  }

  wasLost(nodeId: string, attemptId: string): boolean {
    const sql = `SELECT 1 FROM attempts WHERE nodeId = ? AND cause = 'lost' AND id = ?`
    return this.connection.all(sql, nodeId, attemptId).length > 0
  }
}
