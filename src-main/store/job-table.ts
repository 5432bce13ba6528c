import type { Attempt, Job, JobSpec, JobState } from '../model/job'
import type { Connection } from './connection'

type JobRow = Omit<Job, 'spec' | 'cancelRequested'> & { spec: string; cancelRequested: number }
type AttemptRow = Omit<Attempt, 'confirmed'> & { confirmed: number }

const toJob = (row: JobRow): Job => ({
  ...row,
  spec: JSON.parse(row.spec) as JobSpec,
  cancelRequested: row.cancelRequested === 1,
})
const toAttempt = (row: AttemptRow): Attempt => ({ ...row, confirmed: row.confirmed === 1 })
const attemptRow = (attempt: Attempt): AttemptRow => ({ ...attempt, confirmed: Number(attempt.confirmed) })

const THE_ATTEMPT = 'jobId = :jobId AND taskIndex = :taskIndex AND id = :id'

export class JobTable {
  constructor(private readonly connection: Connection) {}

  insert(job: Omit<Job, 'id'>): Job {
    const { lastInsertRowid } = this.connection.write(
      `INSERT INTO jobs (name, member, queue, spec, taskCount, state, cancelRequested, submittedAt)
       VALUES (:name, :member, :queue, :spec, :taskCount, :state, 0, :submittedAt)`,
      { ...job, spec: JSON.stringify(job.spec) },
    )
    return { ...job, id: Number(lastInsertRowid) }
  }

  update(job: Job): void {
    this.connection.write(
      `UPDATE jobs SET state = :state, cancelRequested = :cancelRequested, startedAt = :startedAt, endedAt = :endedAt
       WHERE id = :id`,
      { ...job, cancelRequested: Number(job.cancelRequested) },
    )
  }

  find(id: number): Job | undefined {
    return this.connection.all<JobRow>('SELECT * FROM jobs WHERE id = ?', id).map(toJob)[0]
  }

  unfinished(): Job[] {
    const sql = `SELECT * FROM jobs WHERE state IN ('waiting', 'running') ORDER BY id`
    return this.connection.all<JobRow>(sql).map(toJob)
  }

  /** Newest first. Each state is read from its index on its own, so no query sorts a long history. */
  newest(states: readonly JobState[], before: number, limit: number): Job[] {
    const sql = 'SELECT * FROM jobs WHERE state = ? AND id < ? ORDER BY id DESC LIMIT ?'
    const rows = states.flatMap((state) => this.connection.all<JobRow>(sql, state, before, limit))
    return rows
      .sort((a, b) => b.id - a.id)
      .slice(0, limit)
      .map(toJob)
  }

  isEmpty(): boolean {
    return this.connection.all('SELECT 1 FROM jobs LIMIT 1').length === 0
  }

  insertAttempt(attempt: Attempt): void {
    this.connection.write(
      `INSERT INTO attempts (id, jobId, taskIndex, nodeId, nodeName, root, bootId, confirmed, startedAt)
       VALUES (:id, :jobId, :taskIndex, :nodeId, :nodeName, :root, :bootId, :confirmed, :startedAt)`,
      attemptRow(attempt),
    )
  }

  updateAttempt(attempt: Attempt): void {
    this.connection.write(
      `UPDATE attempts SET confirmed = :confirmed, startedAt = :startedAt, endedAt = :endedAt, cause = :cause,
         exitCode = :exitCode, peakMemoryMiB = :peakMemoryMiB, cpuSeconds = :cpuSeconds
       WHERE ${THE_ATTEMPT}`,
      attemptRow(attempt),
    )
  }

  deleteAttempt(attempt: Attempt): void {
    this.connection.write(`DELETE FROM attempts WHERE ${THE_ATTEMPT}`, attemptRow(attempt))
  }

  /** Oldest first. */
  attemptsOf(jobId: number): Attempt[] {
    const sql = 'SELECT * FROM attempts WHERE jobId = ? ORDER BY rowid'
    return this.connection.all<AttemptRow>(sql, jobId).map(toAttempt)
  }

  latestAttempt(jobId: number, taskIndex: number): Attempt | undefined {
    const sql = 'SELECT * FROM attempts WHERE jobId = ? AND taskIndex = ? ORDER BY rowid DESC LIMIT 1'
    return this.connection.all<AttemptRow>(sql, jobId, taskIndex).map(toAttempt)[0]
  }

  /** The nodes of a job's first tasks, which is as many as a list can show. */
  nodeNamesOf(jobId: number): string[] {
    const sql = 'SELECT DISTINCT nodeName FROM (SELECT nodeName FROM attempts WHERE jobId = ? LIMIT 50)'
    return this.connection.all<{ nodeName: string }>(sql, jobId).map(({ nodeName }) => nodeName)
  }

  hasAttemptsOn(nodeId: string): boolean {
    return this.connection.all('SELECT 1 FROM attempts WHERE nodeId = ? LIMIT 1', nodeId).length > 0
  }

  wasLost(nodeId: string, attemptId: string): boolean {
    const sql = `SELECT 1 FROM attempts WHERE nodeId = ? AND cause = 'lost' AND id = ?`
    return this.connection.all(sql, nodeId, attemptId).length > 0
  }
}
