import { hash } from 'node:crypto'
import { commandLine } from '../model/command'
import { type Job, type JobSpec } from '../model/job'
import { figuresOf, type UseSums } from '../model/use'
import { kindOf, type UseKind } from '../model/use-kind'
import type { Connection } from './connection'
import { JOB_COLUMNS } from './use-columns'

type Work = Pick<JobSpec, 'command' | 'workdir'>

/** One task of an earlier run. */
export interface PastUse {
  /** Average. */
  cpuMilli: number
  /** Peak. */
  memoryMiB: number
  /** Average bytes a second, read and written. */
  diskRate: number
  kind: UseKind
}

/** By the line as it would be typed, so that the form knows a command that came from the command line. */
const workKey = ({ command, workdir }: Work): number =>
  parseInt(hash('sha256', JSON.stringify([commandLine(command).trim(), workdir])).slice(0, 12), 16)

const ADD = `INSERT INTO jobUse (jobId, longestMs, ${JOB_COLUMNS.names}) VALUES (?, ?, ${JOB_COLUMNS.placeholders})
  ON CONFLICT DO UPDATE SET longestMs = max(longestMs, excluded.longestMs), ${JOB_COLUMNS.additions}`

/** What each job has asked for and used, and how far each running attempt has been counted. */
export class UseTable {
  constructor(private readonly connection: Connection) {}

  add(jobId: number, sums: UseSums): void {
    this.connection.write(ADD, jobId, sums.longestMs, JOB_COLUMNS.valuesOf(sums))
  }

  ofJob(jobId: number): UseSums | undefined {
    const [row] = this.connection.all<Record<string, number>>('SELECT * FROM jobUse WHERE jobId = ?', jobId)
    return row && JOB_COLUMNS.sumsOf(row)
  }

  /** A job that no reading saw says nothing of its memory, so it is left out. */
  noteSuccess({ id, member, spec }: Job): void {
    const sql =
      'INSERT OR IGNORE INTO pastRuns SELECT ?, ?, jobId FROM jobUse WHERE jobId = ? AND memoryMiB_measuredMs > 0'
    this.connection.write(sql, member, workKey(spec), id)
  }

  /** The member's successful, measured jobs with this command and folder. Newest first. */
  pastRuns(member: string, work: Work, limit: number): UseSums[] {
    const sql = `SELECT jobUse.* FROM pastRuns JOIN jobUse USING (jobId) WHERE member = ? AND work = ?
      ORDER BY pastRuns.jobId DESC LIMIT ${limit}`
    const rows = this.connection.all<Record<string, number>>(sql, member, workKey(work))
    return rows.map((row) => JOB_COLUMNS.sumsOf(row))
  }

  pastUse(member: string, work: Work): PastUse | undefined {
    const [run] = this.pastRuns(member, work, 1)
    if (!run) return undefined
    return {
      cpuMilli: Math.round(figuresOf(run, 'cpuMilli')?.average ?? 0),
      memoryMiB: run.memoryMiB.peak,
      diskRate: Math.round(figuresOf(run, 'diskRate')?.average ?? 0),
      kind: kindOf(run) ?? 'light',
    }
  }

  renameMember(from: string, to: string): void {
    this.connection.write('UPDATE pastRuns SET member = ? WHERE member = ?', to, from)
  }

  meters<State>(): Map<string, State> {
    const rows = this.connection.all<{ attemptId: string; state: string }>('SELECT * FROM meters')
    return new Map(rows.map(({ attemptId, state }) => [attemptId, JSON.parse(state) as State]))
  }

  saveMeter(attemptId: string, state: object): void {
    this.connection.write('INSERT OR REPLACE INTO meters VALUES (?, ?)', attemptId, JSON.stringify(state))
  }

  deleteMeter(attemptId: string): void {
    this.connection.write('DELETE FROM meters WHERE attemptId = ?', attemptId)
  }
}
