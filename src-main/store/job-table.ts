import { hash } from 'node:crypto'
import { defaultJobName } from '../model/command'
import type { Job, JobSpec, JobState } from '../model/job'
import { known } from '../model/known'
import { FILE_STATES, type FileState } from '../model/retention'
import type { Connection } from './connection'

type Encoded = 'spec' | 'cancelRequested' | 'held' | 'ending' | 'steering' | 'files'
type JobRow = Omit<Job, Encoded> & { spec: string } & Record<'cancelRequested' | 'held' | 'files', number> &
  Record<'ending' | 'steering', string | null>

export interface JobFilter {
  /** In its name, command, folder or variables. */
  text?: string
  member?: string
  queue?: string
  node?: string
  files?: FileState
}

/** These are not stored, which saves a million jobs 45 MB. */
const usualSpec = () => ({ env: {}, placement: {}, restartable: false })

function specText(spec: JobSpec): string {
  const usual = Object.entries(usualSpec()).filter(
    ([key, value]) => JSON.stringify(spec[key as keyof JobSpec]) === JSON.stringify(value),
  )
  return JSON.stringify({ ...spec, ...Object.fromEntries(usual.map(([key]) => [key, undefined])) })
}

function toJob(row: JobRow): Job {
  const spec = { ...usualSpec(), ...(JSON.parse(row.spec) as JobSpec) }
  return {
    ...row,
    spec,
    name: row.name || defaultJobName(spec.command),
    cancelRequested: row.cancelRequested === 1,
    held: row.held === 1,
    ending: JSON.parse(row.ending ?? 'null') as Job['ending'],
    steering: JSON.parse(row.steering ?? 'null') as Job['steering'],
    files: known(FILE_STATES[row.files]),
  }
}

const progressRow = (job: Omit<Job, 'id'>) => ({
  ...job,
  cancelRequested: Number(job.cancelRequested),
  held: Number(job.held),
  ending: job.ending && JSON.stringify(job.ending),
  steering: job.steering && JSON.stringify(job.steering),
  files: FILE_STATES.indexOf(job.files),
})

const wholeRow = (job: Omit<Job, 'id'>) => ({
  ...progressRow(job),
  // Most names only repeat the command.
  name: job.name === defaultJobName(job.spec.command) ? '' : job.name,
  spec: specText(job.spec),
  commandHash: commandHash(job.spec),
})

const commandHash = ({ command, workdir }: JobSpec): string =>
  hash('sha256', JSON.stringify([command, workdir])).slice(0, 16)

const PROGRESS = [
  ...['queue', 'priority', 'taskCount', 'state', 'succeededTasks', 'failedTasks', 'cancelRequested', 'held'],
  ...['ending', 'steering', 'files', 'filesAt', 'startedAt', 'endedAt'],
]
const WHOLE = [...PROGRESS, 'name', 'member', 'spec', 'commandHash', 'submittedAt']
const updateOf = (columns: string[]): string =>
  `UPDATE jobs SET ${columns.map((column) => `${column} = :${column}`).join()} WHERE id = :id`
const SQL = {
  insert: `INSERT INTO jobs (${WHOLE.join()}) VALUES (${WHOLE.map((column) => `:${column}`).join()})`,
  update: updateOf(PROGRESS),
  replace: updateOf(WHOLE),
}

/** Keys of the stored spec are not searched, and the first test spares most rows the second. */
const MATCHING = `SELECT * FROM jobs NOT INDEXED WHERE id < :before AND id >= :from
  AND (:member IS NULL OR member = :member)
  AND (:queue IS NULL OR queue = :queue OR substr(queue, 1, length(:queue) + 1) = :queue || '.')
  AND (:files IS NULL OR files = :files)
  AND instr(:states, state)
  AND (:text IS NULL OR (:seer IS NULL OR member = :seer) AND (instr(lower(name), lower(:text))
    OR instr(lower(spec), lower(:escaped)) AND EXISTS (
      SELECT 1 FROM json_tree(spec) WHERE type = 'text' AND key IS NOT 'id' AND instr(lower(atom), lower(:text)))))
  AND (:node IS NULL OR EXISTS (SELECT 1 FROM attempts WHERE jobId = jobs.id AND nodeName = :node))
  ORDER BY id DESC LIMIT :limit`

export class JobTable {
  constructor(private readonly connection: Connection) {}

  insert(job: Omit<Job, 'id'>): Job {
    return { ...job, id: Number(this.connection.write(SQL.insert, wholeRow(job)).lastInsertRowid) }
  }

  update(job: Job): void {
    this.connection.write(SQL.update, progressRow(job))
  }

  /** Also its name, member and spec. */
  replace(job: Job): void {
    this.connection.write(SQL.replace, wholeRow(job))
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

  /** Newest first, among the ids `from` up to `before`. With a `seer`, text is found only in that member's jobs. */
  matching(
    { text, member, queue, node, files }: JobFilter,
    among: { states: readonly JobState[]; from: number; before: number; limit: number; seer: string | null },
  ): Job[] {
    const filter = {
      ...{ member: member ?? null, queue: queue ?? null, node: node ?? null, text: text || null },
      escaped: JSON.stringify(text ?? '').slice(1, -1),
      files: files ? FILE_STATES.indexOf(files) : null,
    }
    return this.connection
      .all<JobRow>(MATCHING, { ...filter, ...among, states: among.states.join() })
      .map(toJob)
  }

  lastId(): number {
    return this.connection.all<{ id: number | null }>('SELECT max(id) AS id FROM jobs')[0]?.id ?? 0
  }

  /** No new job gets this id, or one below it. */
  passOver(id: number): void {
    const { changes } = this.connection.write(
      `UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'jobs'`,
      BigInt(id),
    )
    if (changes === 0) this.connection.write(`INSERT INTO sqlite_sequence VALUES ('jobs', ?)`, BigInt(id))
  }

  /** The job whose files have been in this state longest, of those after `last` and older than `before`. */
  nextWithFiles(state: FileState, before: number, last?: Job): Job | undefined {
    const sql = `SELECT * FROM jobs WHERE files = ? AND filesAt < ? AND (filesAt, id) > (?, ?) ORDER BY filesAt, id LIMIT 1`
    const values = [FILE_STATES.indexOf(state), before, last?.filesAt ?? 0, last?.id ?? 0]
    return this.connection.all<JobRow>(sql, values).map(toJob)[0]
  }

  countWithFiles(state: FileState): number {
    const sql = 'SELECT count(*) AS jobs FROM jobs WHERE files = ? AND filesAt IS NOT NULL'
    return this.connection.all<{ jobs: number }>(sql, FILE_STATES.indexOf(state))[0]?.jobs ?? 0
  }

  /** The snapshots of ended jobs that still have their working folders. */
  snapshotsInFolders(): Set<string> {
    const sql = `SELECT DISTINCT spec ->> '$.upload.id' AS id FROM jobs WHERE files < ? AND filesAt IS NOT NULL`
    return new Set(
      this.connection.all<{ id: string }>(sql, FILE_STATES.indexOf('logsOnly')).map(({ id }) => id),
    )
  }

  /** How long a task took on average in the last five successful jobs with this command and folder. */
  pastSeconds(spec: JobSpec): number | undefined {
    const sql = `SELECT avg(endedAt - startedAt) / 1000 AS seconds FROM attempts
      WHERE position = 0 AND cause = 'exited' AND sequel IS NULL
      AND jobId IN (SELECT id FROM jobs INDEXED BY successesByCommand WHERE commandHash = ? AND state = 'succeeded' ORDER BY id DESC LIMIT 5)`
    return this.connection.all<{ seconds: number | null }>(sql, commandHash(spec))[0]?.seconds ?? undefined
  }

  renameMember(from: string, to: string): void {
    this.connection.write('UPDATE jobs SET member = ? WHERE member = ?', to, from)
  }
}
