import { hash } from 'node:crypto'
import { defaultJobName, type Attempt, type Grant, type Job, type JobSpec, type JobState } from '../model/job'
import type { Connection } from './connection'

type JobRow = Omit<Job, 'spec' | 'cancelRequested'> & { spec: string; cancelRequested: number }
type AttemptRow = Omit<Attempt, 'confirmed' | 'grant'> & { confirmed: number; grant: string | null }

function toJob(row: JobRow): Job {
  const spec = JSON.parse(row.spec) as JobSpec
  return {
    ...row,
    spec,
    name: row.name || defaultJobName(spec.command),
    cancelRequested: row.cancelRequested === 1,
  }
}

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

const commandHash = ({ command, workdir }: JobSpec): string =>
  hash('sha256', JSON.stringify([command, workdir])).slice(0, 16)

const THE_ATTEMPT = 'jobId = :jobId AND taskIndex = :taskIndex AND id = :id'

export class JobTable {
  constructor(private readonly connection: Connection) {}

  insert(job: Omit<Job, 'id'>): Job {
    // Most names only repeat the command.
    const name = job.name === defaultJobName(job.spec.command) ? '' : job.name
    const { lastInsertRowid } = this.connection.write(
      `INSERT INTO jobs (name, member, queue, priority, spec, commandHash, taskCount, state, cancelRequested, submittedAt)
       VALUES (:name, :member, :queue, :priority, :spec, :commandHash, :taskCount, :state, 0, :submittedAt)`,
      { ...job, name, spec: JSON.stringify(job.spec), commandHash: commandHash(job.spec) },
    )
    return { ...job, id: Number(lastInsertRowid) }
  }

  update(job: Job): void {
    this.connection.write(
      `UPDATE jobs SET queue = :queue, priority = :priority, state = :state,
         cancelRequested = :cancelRequested, startedAt = :startedAt, endedAt = :endedAt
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

  /** How long a task took on average in the last five successful jobs with this command and folder. */
  pastSeconds(spec: JobSpec): number | undefined {
    const sql = `SELECT avg(endedAt - startedAt) / 1000 AS seconds FROM attempts WHERE taskIndex = 0 AND cause = 'exited'
      AND jobId IN (SELECT id FROM jobs INDEXED BY successesByCommand WHERE commandHash = ? AND state = 'succeeded' ORDER BY id DESC LIMIT 5)`
    return this.connection.all<{ seconds: number | null }>(sql, commandHash(spec))[0]?.seconds ?? undefined
  }

  renameMember(from: string, to: string): void {
    this.connection.write('UPDATE jobs SET member = ? WHERE member = ?', to, from)
  }

  isEmpty(): boolean {
    return this.connection.all('SELECT 1 FROM jobs LIMIT 1').length === 0
  }

  insertAttempt(attempt: Attempt): void {
    this.connection.write(
      `INSERT INTO attempts (id, jobId, taskIndex, nodeId, nodeName, root, bootId, confirmed, intent, grant, startedAt)
       VALUES (:id, :jobId, :taskIndex, :nodeId, :nodeName, :root, :bootId, :confirmed, :intent, :grant, :startedAt)`,
      attemptRow(attempt),
    )
  }

  updateAttempt(attempt: Attempt): void {
    this.connection.write(
      `UPDATE attempts SET confirmed = :confirmed, intent = :intent, startedAt = :startedAt, endedAt = :endedAt, cause = :cause,
         exitCode = :exitCode, peakMemoryMiB = :peakMemoryMiB, cpuSeconds = :cpuSeconds, stoppedAtMiB = :stoppedAtMiB, grant = :grant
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

  /** Oldest first. */
  attemptsOfTask(jobId: number, taskIndex: number): Attempt[] {
    const sql = 'SELECT * FROM attempts WHERE jobId = ? AND taskIndex = ? ORDER BY rowid'
    return this.connection.all<AttemptRow>(sql, jobId, taskIndex).map(toAttempt)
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
