// What has happened on the machines does not go back with a restore, so some of a later record is kept.
import type { Database } from 'better-sqlite3'
import type { Backup } from '../model/backups'
import type { Enrolment } from '../model/enrolment'
import type { LabNode } from '../model/node'
import type { BackupShelf } from './backup-shelf'
import { columnIn, reading } from './reading'

type Row = Record<string, unknown>

/** What a driver's requests are stored in. */
const REQUEST_TABLES = ['stages', 'sweepRows', 'releasedTasks']
const UNFINISHED = `SELECT id FROM jobs WHERE state IN ('waiting', 'running')`
/** An older database has no column for the account, but a member's root ends with their id. */
const IN_FORMER_ACCOUNT = `root LIKE '%-' || (spec ->> '$.author') AND NOT EXISTS (
  SELECT 1 FROM nodes, json_each(record, '$.enrolments') WHERE nodes.id = nodeId AND value ->> 'member' = spec ->> '$.author')`
const JOB = `SELECT id, submittedAt, taskCount, steering, spec ->> '$.editedAt' AS editedAt, spec ->> '$.driver' AS driver,
  cancelRequested OR held OR EXISTS (SELECT 1 FROM attempts WHERE jobId = jobs.id AND (nodeId NOT IN (SELECT id FROM nodes) OR ${IN_FORMER_ACCOUNT})) AS isInDoubt
  FROM jobs WHERE id = ?`

interface LaterRecord {
  nodes: LabNode[]
  /** Those that are unfinished in the backup. */
  jobs: { job: Row; requests: Row[][] }[]
}

export const nodesIn = (database: Database): LabNode[] =>
  (database.prepare('SELECT record FROM nodes').pluck().all() as string[]).map(
    (text) => JSON.parse(text) as LabNode,
  )

function recordIn(database: Database, ids: unknown[]): LaterRecord {
  const [ofJob, ofRequests] = [
    database.prepare(JOB),
    REQUEST_TABLES.map((table) => database.prepare(`SELECT * FROM ${table} WHERE jobId = ?`)),
  ]
  const jobs = ids.flatMap((id) => ofJob.all(id) as Row[])
  return {
    nodes: nodesIn(database),
    jobs: jobs.map((job) => ({
      job,
      requests: job.driver ? ofRequests.map((rows) => rows.all(job.id) as Row[]) : [],
    })),
  }
}

/** From the live database or, if that cannot be read, from the newest backup of this lab that can. */
export function laterRecord(shelf: BackupShelf, backup: Backup, file: string): LaterRecord | undefined {
  const labIdIn = (each: string) => columnIn(each, `SELECT value FROM documents WHERE key = 'labId'`)?.[0]
  const [labId, ids] = [labIdIn(file), columnIn(file, UNFINISHED) ?? []]
  const newer = shelf.list().filter(({ at }) => at > backup.at)
  for (const later of [shelf.database, ...newer.map((each) => shelf.fileOf(each))]) {
    try {
      if (!labId || labIdIn(later) === labId) return reading(later, (database) => recordIn(database, ids))
    } catch {
      // The next may be sound.
    }
  }
  return undefined
}

/** One that has gone since is withdrawn once more, which ends the backup's tasks in it. */
function presentEnrolments(restored: LabNode, enrolments: Enrolment[] = []): Enrolment[] {
  const gone = (restored.enrolments ?? []).filter((each) =>
    enrolments.every(({ member }) => member !== each.member),
  )
  return [...enrolments, ...gone.map((each) => ({ ...each, isLeaving: true }))]
}

/** A node that was added or moved since may have run the backup's jobs, and one that was removed must get no more. */
function presentNodes(restored: LabNode[], latest: LabNode[]): LabNode[] {
  const kept = restored.map((node): LabNode => {
    const now = latest.find(({ id }) => id === node.id)
    if (!now) return { ...node, draining: true, enrolments: presentEnrolments(node) }
    const { ssh, identity, home, formerRoots, sharedAccount } = now
    const settings = { ...node.settings, folder: now.settings.folder }
    const enrolments = presentEnrolments(node, now.enrolments)
    return { ...node, ssh, identity, home, formerRoots, settings, enrolments, sharedAccount }
  })
  const added = latest.filter((node) => restored.every(({ id }) => id !== node.id))
  const nameOf = ({ name, id }: LabNode) =>
    restored.some((node) => node.name === name) ? `${name.slice(0, 50)}-${id}` : name
  return [...kept, ...added.map((node) => ({ ...node, name: nameOf(node) }))]
}

export function carryOver(later: LaterRecord, database: Database): void {
  const run = (sql: string, ...values: unknown[]) => database.prepare(sql).run(...values)
  for (const node of presentNodes(nodesIn(database), later.nodes))
    run('INSERT OR REPLACE INTO nodes VALUES (?, ?)', node.id, JSON.stringify(node))

  const ofJob = database.prepare(JOB)
  for (const { job, requests } of later.jobs) {
    const restored = ofJob.get(job.id) as Row
    if (restored.submittedAt !== job.submittedAt) continue
    const isEdited = restored.editedAt !== job.editedAt
    // Held and not cancelled, because undoing a cancel may be what the restore is for.
    if (isEdited || (job.isInDoubt && !restored.isInDoubt))
      run('UPDATE jobs SET held = 1 WHERE id = ?', job.id)
    if (isEdited || !job.driver || Number(job.taskCount) < Number(restored.taskCount)) continue
    // A running driver goes on from what it has asked for, and does not ask again.
    run('UPDATE jobs SET taskCount = :taskCount, steering = :steering WHERE id = :id', job)
    for (const [at, table] of REQUEST_TABLES.entries())
      for (const row of requests[at] ?? [])
        run(
          `INSERT OR IGNORE INTO ${table} VALUES (${Object.keys(row)
            .map(() => '?')
            .join()})`,
          Object.values(row),
        )
  }
}
