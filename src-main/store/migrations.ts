import type { Database } from 'better-sqlite3'
import { Refusal } from '../model/notices'

/** Part of the first step. See `Tally` in model/use.ts. */
const RESOURCE_TALLIES = `
    cpuMilli_measuredMs REAL, cpuMilli_used REAL, cpuMilli_peak REAL,
    cpuMilli_asked REAL, cpuMilli_peakPercent REAL,
    memoryMiB_measuredMs REAL, memoryMiB_used REAL, memoryMiB_peak REAL,
    memoryMiB_asked REAL, memoryMiB_peakPercent REAL,
    gpus_measuredMs REAL, gpus_used REAL, gpus_peak REAL,
    gpus_asked REAL, gpus_peakPercent REAL`

/** A database's `user_version` counts the steps that it has taken. Released steps never change. */
export const MIGRATIONS = [
  `
  CREATE TABLE documents (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE plans (revision INTEGER PRIMARY KEY, at INTEGER NOT NULL, actor TEXT NOT NULL, plan TEXT NOT NULL) STRICT;
  CREATE TABLE audit (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, actor TEXT NOT NULL, change TEXT NOT NULL) STRICT;
  CREATE TABLE nodes (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    member TEXT NOT NULL,
    queue TEXT NOT NULL,
    priority INTEGER NOT NULL,
    spec TEXT NOT NULL,
    commandHash TEXT NOT NULL,
    taskCount INTEGER NOT NULL,
    state TEXT NOT NULL,
    succeededTasks INTEGER NOT NULL,
    failedTasks INTEGER NOT NULL,
    cancelRequested INTEGER NOT NULL,
    held INTEGER NOT NULL,
    ending TEXT,
    steering TEXT,
    files INTEGER NOT NULL,
    filesAt INTEGER,
    submittedAt INTEGER NOT NULL,
    startedAt INTEGER,
    endedAt INTEGER
  ) STRICT;
  CREATE INDEX jobsByState ON jobs (state);
  CREATE INDEX successesByCommand ON jobs (commandHash) WHERE state = 'succeeded';

  CREATE INDEX jobsByFiles ON jobs (files, filesAt) WHERE filesAt IS NOT NULL;

  CREATE TABLE stages (
    jobId INTEGER, first INTEGER, changes TEXT NOT NULL, inputs TEXT, request TEXT, PRIMARY KEY (jobId, first)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE sweepRows (jobId INTEGER, first INTEGER, cells TEXT NOT NULL, PRIMARY KEY (jobId, first)) STRICT;
  CREATE TABLE releasedTasks (jobId INTEGER, position INTEGER, PRIMARY KEY (jobId, position)) STRICT, WITHOUT ROWID;
  CREATE TABLE archives (
    id TEXT PRIMARY KEY, files INTEGER NOT NULL, bytes INTEGER NOT NULL, usedAt INTEGER, stamps BLOB NOT NULL
  ) STRICT;
  CREATE TABLE templates (member TEXT, name TEXT, job TEXT NOT NULL, PRIMARY KEY (member, name)) STRICT;

  CREATE TABLE attempts (
    id TEXT NOT NULL,
    jobId INTEGER NOT NULL REFERENCES jobs,
    position INTEGER NOT NULL,
    nodeId TEXT NOT NULL,
    nodeName TEXT NOT NULL,
    root TEXT NOT NULL,
    bootId TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    intent TEXT NOT NULL,
    sequel TEXT,
    grant TEXT,
    startedAt INTEGER NOT NULL,
    endedAt INTEGER,
    cause TEXT,
    exitCode INTEGER,
    peakMemoryMiB INTEGER,
    cpuSeconds REAL,
    stoppedAtMiB INTEGER,
    UNIQUE (jobId, position, id)
  ) STRICT;
  CREATE INDEX attemptsByNode ON attempts (nodeId, cause);

  CREATE TABLE jobUse (
    jobId INTEGER PRIMARY KEY,
    longestMs REAL,
    gpuMemoryMiB_measuredMs REAL, gpuMemoryMiB_used REAL, gpuMemoryMiB_peak REAL,
    diskRate_measuredMs REAL, diskRate_used REAL, diskRate_peak REAL,
    ${RESOURCE_TALLIES}
  ) STRICT;
  CREATE TABLE meters (attemptId TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE pastRuns (
    member TEXT, work INTEGER, jobId INTEGER, PRIMARY KEY (member, work, jobId)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE holders (id INTEGER PRIMARY KEY, member TEXT NOT NULL, queue TEXT NOT NULL) STRICT;
  CREATE TABLE periodUse (
    days INTEGER,
    firstDay INTEGER,
    holder INTEGER,
    cpuMilli_booked REAL, memoryMiB_booked REAL, gpus_booked REAL,
    ${RESOURCE_TALLIES},
    PRIMARY KEY (days, firstDay, holder)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE points (
    step INTEGER,
    bucket INTEGER,
    subject TEXT,
    samples INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (step, bucket, subject)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  ALTER TABLE attempts ADD COLUMN account TEXT;
  ALTER TABLE archives ADD COLUMN uploader TEXT;
  `,
]

/** Refuses a database that has taken steps unknown here. */
export function versionOf(database: Database, steps = MIGRATIONS): number {
  const version = database.pragma('user_version', { simple: true }) as number
  if (version > steps.length) throw new Refusal('newerDatabase', { file: database.name })
  return version
}

/** `checkBeforeOpening` has made the backup. */
export function migrate(database: Database, steps = MIGRATIONS): void {
  const version = versionOf(database, steps)
  if (version === steps.length) return
  database.transaction(() => {
    for (const step of steps.slice(version)) database.exec(step)
    database.pragma(`user_version = ${steps.length}`)
  })()
}
