import { closeSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite, { type Database, type RunResult, type Statement } from 'better-sqlite3'
import { Refusal } from '../model/notices'
import { isDamage, storageFailure } from './failures'
import { migrate } from './migrations'
import { checkPresent } from './reading'
import { checkRoom } from './room'

export interface ConnectionOptions {
  /** Decides when a batch of writes is committed. */
  defer(commit: () => void): void
  /** Memory is now ahead of the disk, so the controller must stop. */
  onFailure(refusal: Refusal): void
  /** Told of each write that is worth a backup. The charts' points are not: they come even in an idle lab. */
  onChange?(): void
  /** Aborted with a refusal when something else finds the file damaged. Nothing more is written then. */
  signal?: AbortSignal
  migrations?: string[]
}

/** Gathers writes into one transaction, so that many events share one synced commit. */
export class Connection {
  private readonly database: Database
  private readonly statements = new Map<string, Statement>()
  private waiters: { resolve(): void; reject(error: Refusal): void }[] = []
  private failure: Refusal | undefined

  constructor(
    private readonly file: string,
    private readonly options: ConnectionOptions,
  ) {
    try {
      // Jobs' environments may hold secrets, and SQLite gives its other files this one's permissions.
      if (this.isOnDisk) closeSync(openSync(file, 'a', 0o600))
      this.database = new Sqlite(file)
    } catch (error) {
      throw storageFailure(error, file)
    }
    try {
      this.database.pragma('journal_mode = WAL')
      this.database.pragma('synchronous = FULL')
      // Without this, macOS leaves a commit in the drive's cache.
      this.database.pragma('fullfsync = ON')
      migrate(this.database, options.migrations)
    } catch (error) {
      this.closeAsItIs()
      throw storageFailure(error, file)
    }
    const { signal } = options
    signal?.addEventListener('abort', () => this.refuseAll(signal.reason as Refusal))
  }

  get isOnDisk(): boolean {
    return this.file !== ':memory:'
  }

  /** Refuses new work shortly before the disk is full, so that what was accepted can still be recorded. */
  checkRoom(): void {
    if (this.isOnDisk) checkRoom(dirname(this.file))
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    try {
      return this.prepared(sql).all(...values) as Row[]
    } catch (error) {
      throw isDamage(error) ? this.fail(error) : error
    }
  }

  write(sql: string, ...values: unknown[]): RunResult {
    const statement = this.prepared(sql)
    try {
      if (!this.database.inTransaction) {
        this.prepared('BEGIN').run()
        this.options.defer(() => this.commit())
      }
      if (!sql.includes(' points ')) this.options.onChange?.()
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
    if (!this.database.open) return
    this.commit()
    if (this.failure) this.closeAsItIs()
    else this.database.close()
    this.failure ??= new Refusal('controllerGone', {})
  }

  /** The last connection to close folds the log into the file, unless it is one that only reads. */
  private closeAsItIs(): void {
    let reader: Database | undefined
    try {
      checkPresent(this.file)
      reader = new Sqlite(this.file, { readonly: true })
      reader.pragma('user_version')
    } catch {
      // It holds its lock even if it can make nothing of the file.
    }
    this.database.close()
    reader?.close()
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
    const failure = storageFailure(error, this.file)
    this.refuseAll(failure)
    this.options.onFailure(failure)
    return failure
  }

  private refuseAll(failure: Refusal): void {
    this.failure = failure
    for (const waiter of this.waiters.splice(0)) waiter.reject(failure)
  }
}
