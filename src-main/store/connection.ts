import { closeSync, openSync } from 'node:fs'
import Sqlite, { type Database, type RunResult, type Statement } from 'better-sqlite3'
import { messageOf, Refusal } from '../model/notices'
import { migrate } from './migrations'

export interface ConnectionOptions {
  /** Decides when a batch of writes is committed. */
  defer(commit: () => void): void
  /** Memory is now ahead of the disk, so the controller must stop. */
  onFailure(refusal: Refusal): void
}

const storageFailure = (error: unknown): Refusal =>
  error instanceof Refusal
    ? Refusal.of(error.problem)
    : new Refusal('storageFailed', { detail: messageOf(error) })

/** Gathers writes into one transaction, so that many events share one synced commit. */
export class Connection {
  private readonly database: Database
  private readonly statements = new Map<string, Statement>()
  private waiters: { resolve(): void; reject(error: Refusal): void }[] = []
  private failure: Refusal | undefined

  constructor(
    file: string,
    private readonly options: ConnectionOptions,
  ) {
    try {
      // Jobs' environments may hold secrets, and SQLite gives its other files this one's permissions.
      closeSync(openSync(file, 'a', 0o600))
      this.database = new Sqlite(file)
      this.database.pragma('journal_mode = WAL')
      this.database.pragma('synchronous = FULL')
      // Without this, macOS leaves a commit in the drive's cache.
      this.database.pragma('fullfsync = ON')
      migrate(this.database)
    } catch (error) {
      throw storageFailure(error)
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).all(...values) as Row[]
  }

  write(sql: string, ...values: unknown[]): RunResult {
    const statement = this.prepared(sql)
    try {
      if (!this.database.inTransaction) {
        this.prepared('BEGIN').run()
        this.options.defer(() => this.commit())
      }
      return statement.run(...values)
    } catch (error) {
      throw this.fail(error)
    }
  }

  /** Resolves once everything written so far is on disk. */
  committed(): Promise<void> {
    if (this.failure) return Promise.reject(this.failure)
    if (!this.database.inTransaction) return Promise.resolve()
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }))
  }

  close(): void {
    this.commit()
    this.failure ??= new Refusal('controllerGone', {})
    this.database.close()
  }

  private prepared(sql: string): Statement {
    if (this.failure) throw this.failure
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private commit(): void {
    if (this.failure || !this.database.inTransaction) return
    try {
      this.prepared('COMMIT').run()
      for (const waiter of this.waiters.splice(0)) waiter.resolve()
    } catch (error) {
      this.fail(error)
    }
  }

  private fail(error: unknown): Refusal {
    const failure = (this.failure = storageFailure(error))
    for (const waiter of this.waiters.splice(0)) waiter.reject(failure)
    this.options.onFailure(failure)
    return failure
  }
}
