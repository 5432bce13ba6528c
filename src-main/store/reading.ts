// Looking into a database file without changing it.
import { execFile } from 'node:child_process'
import type * as fs from 'node:fs'
import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { promisify } from 'node:util'
import Sqlite, { type Database } from 'better-sqlite3'
import { damage } from './failures'

const SMALLEST_PAGE = 512

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0

/** SQLite would take such a file for a new database, and delete the log beside it. */
export function checkPresent(file: string): void {
  if (sizeOf(file) < SMALLEST_PAGE) throw damage('the file is missing or empty')
}

/** A connection that only reads does not fold the log into the file when it closes. */
export function reading<T>(file: string, look: (database: Database) => T): T {
  checkPresent(file)
  const database = new Sqlite(file, { readonly: true })
  try {
    return look(database)
  } finally {
    database.close()
  }
}

export interface Tools {
  Sqlite: typeof Sqlite
  fs: typeof fs
}

/**
 * Like `reading`, in a process of its own: SQLite blocks for seconds on a large file, and a thread could not be
 * stopped meanwhile. `look` travels as text, so it may use nothing but its arguments.
 */
export async function readingAside<Input, Result>(
  file: string,
  look: (database: Database, input: Input, tools: Tools) => Result | Promise<Result>,
  input: Input,
  signal: AbortSignal,
): Promise<Result> {
  checkPresent(file)
  const program = `
    const [driver, file, input] = JSON.parse(process.argv[1])
    const tools = { Sqlite: require(driver), fs: require('node:fs') }
    Promise.resolve()
      .then(() => (${look.toString()})(new tools.Sqlite(file, { readonly: true }), input, tools))
      .then((result) => ({ result }), ({ code, message }) => ({ error: { code, message } }))
      .then((outcome) => process.stdout.write(JSON.stringify(outcome)))`
  const driver = createRequire(import.meta.url).resolve('better-sqlite3')
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['-e', program, JSON.stringify([driver, file, input])],
    { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' }, signal, windowsHide: true, maxBuffer: Infinity },
  ).catch((error: { code?: unknown; signal?: string }) => {
    signal.throwIfAborted()
    // Node.js's own message quotes the whole program.
    throw new Error(`the process that reads the database ended with ${error.signal ?? String(error.code)}`)
  })
  const { result, error } = JSON.parse(stdout) as {
    result: Result
    error?: { code: string; message: string }
  }
  if (error) throw Object.assign(new Error(error.message), { code: error.code })
  return result
}

/** Reads every page and index, and throws if any is damaged. */
export async function checkWhole(file: string, signal: AbortSignal): Promise<void> {
  checkVerdict(await readingAside(file, verdictOn, null, signal))
}

export const verdictOn = (database: Database): string =>
  database.pragma('integrity_check(1)', { simple: true }) as string

export function checkVerdict(verdict: string): void {
  if (verdict !== 'ok') throw damage(verdict.split('\n').at(-1) ?? verdict)
}

/** Undefined if the file is too damaged to say. */
export function columnIn(file: string, sql: string): unknown[] | undefined {
  try {
    return reading(file, (database) => database.prepare(sql).pluck().all())
  } catch {
    return undefined
  }
}
