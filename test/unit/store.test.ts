import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { Connection } from '../../src-main/store/connection'
import { migrate } from '../../src-main/store/migrations'

function open() {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  const [commits, failures] = [[], []]
  const file = join(folder, 'db')
  const connection = new Connection(file, {
    defer: (commit) => commits.push(commit),
    onFailure: (failure) => failures.push(failure),
  })
  const outsider = new Sqlite(file)
  onTestFinished(() => {
    outsider.close()
    connection.close()
    rmSync(folder, { recursive: true })
  })
  return {
    connection,
    commits,
    failures,
    onDisk: () => outsider.prepare('SELECT count(*) FROM documents').pluck().get(),
  }
}

test('writes share one synced commit, and nobody is told before it', async () => {
  const { connection, commits, onDisk } = open()
  for (const name of ['a', 'b']) connection.write('INSERT INTO documents VALUES (?, 0)', name)
  const seenWhenTold = connection.committed().then(onDisk)
  await new Promise(setImmediate)
  expect([commits.length, onDisk()]).toEqual([1, 0])
  commits[0]()
  expect(await seenWhenTold).toBe(2)
  expect(connection.all('PRAGMA synchronous')).toEqual([{ synchronous: 2 }])
})

test('a full disk fails the whole batch and all that follows', async () => {
  const { connection, failures, onDisk } = open()
  connection.all('PRAGMA max_page_count = 1')
  connection.write(`INSERT INTO documents VALUES ('a', 0)`)
  const told = connection.committed()
  expect(() => connection.write('INSERT INTO documents VALUES (?, 0)', 'x'.repeat(100_000))).toThrow(
    'dataDiskFull',
  )
  await expect(told).rejects.toThrow('dataDiskFull')
  expect(() => connection.write(`INSERT INTO documents VALUES ('b', 0)`)).toThrow('dataDiskFull')
  expect([failures.length, onDisk()]).toEqual([1, 0])
})

test('migrations run once, whole or not at all, and a newer database is refused', () => {
  const database = new Sqlite(':memory:')
  const steps = ['CREATE TABLE t (a); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD b DEFAULT 2']
  migrate(database, steps.slice(0, 1))
  expect(() => migrate(database, [...steps, 'nonsense'])).toThrow()
  migrate(database, steps)
  expect(database.prepare('SELECT * FROM t').all()).toEqual([{ a: 1, b: 2 }])
  expect(() => migrate(database, steps.slice(0, 1))).toThrow('newerDatabase')
})

test('a database in memory leaves no file', () => {
  const connection = new Connection(':memory:', { defer: (commit) => commit, onFailure: expect.fail })
  connection.checkRoom()
  connection.close()
  expect(existsSync(':memory:')).toBe(false)
})
