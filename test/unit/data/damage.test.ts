import { cpSync, rmSync, statSync, truncateSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { DAY_MS } from '../../../src-main/model/retention'
import { answerUnattended } from '../../../src-main/transports/unattended'
import { digestsOf, scribble } from '../../lab/damage'
import { HostedLab } from '../../lab/hosted-lab'

/** From the rename with this number on, nothing more happens to any file. */
const crash = vi.hoisted(() => ({ renamesLeft: Infinity }))
vi.mock('node:fs/promises', async (original) => {
  const fs = await original()
  const unlessCrashed = (name, cost) => (path, other) =>
    (crash.renamesLeft -= cost) < 0 ? Promise.reject(new Error('crash')) : fs[name](path, other)
  return { ...fs, rename: unlessCrashed('rename', 1), rm: unlessCrashed('rm', 0) }
})

/** Job 1 is in the backup and in the database's file, and job 2 only in its log. */
async function labWithBackup() {
  const lab = await HostedLab.open()
  await lab.submit()
  lab.backup = await lab.call('backups.make')
  lab.stop()
  await lab.start()
  await lab.submit()
  lab.pageOf = (table) => lab.query(`SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`)[0]
  return lab
}

/** Leaves the files as a kill would. */
function kill(lab) {
  const files = ['', '-wal', '-shm'].map((suffix) => lab.file + suffix)
  for (const file of files) cpSync(file, `${file}.then`)
  lab.stop()
  for (const file of files) cpSync(`${file}.then`, file)
}

async function expectRescue(lab) {
  const damaged = digestsOf(lab.file)
  await expect(lab.start()).rejects.toThrow('databaseDamaged')
  await answerUnattended(lab.folder, 'backups.restore', {})
  await lab.start()
  expect(lab.jobIds()).toEqual([1])
  const kept = (await lab.backups()).find(({ kind }) => kind === 'damaged')
  expect(digestsOf(kept ? lab.fileOf(kept) : '/missing')).toEqual(damaged)
}

describe('a database that is damaged at the start is kept byte for byte, and a backup takes its place', () => {
  test.for([
    ['truncated', (lab) => (lab.stop(), truncateSync(lab.file, 10_000))],
    ['emptied beside its log', (lab) => (kill(lab), truncateSync(lab.file, 0))],
    ['missing', (lab) => (lab.stop(), rmSync(lab.file))],
    ['garbage header', (lab) => (lab.stop(), scribble(lab.file, 1))],
    ['damaged page beside its log', (lab, page) => (kill(lab), scribble(lab.file, page))],
  ])('%s', async ([, harm]) => {
    const lab = await labWithBackup()
    harm(lab, lab.pageOf('templates'))
    await expectRescue(lab)
  })
})

describe('damage that is found later stops the controller, and changes no file', () => {
  test.for([
    ['by a backup, which rotates nothing away', (lab) => lab.wake(100 * DAY_MS)],
    [
      'by a query',
      (lab) => expect(lab.call('templates.get', { name: 'a' })).rejects.toThrow('databaseDamaged'),
    ],
  ])('%s', async ([, find]) => {
    const lab = await labWithBackup()
    for (const table of ['templates', 'sqlite_autoindex_templates_1']) scribble(lab.file, lab.pageOf(table))
    const [file] = digestsOf(lab.file)
    await find(lab)
    await expect.poll(() => lab.failures).toEqual(['databaseDamaged'])
    expect(digestsOf(lab.file)[0]).toBe(file)
    expect(statSync(`${lab.file}-wal`).size).toBeGreaterThan(0)
    await expectRescue(lab)
    expect(await lab.submit()).toBe(3)
  })
})

test('a damaged backup is refused, and the lab goes on as it was', async () => {
  const lab = await labWithBackup()
  scribble(lab.fileOf(lab.backup), lab.pageOf('templates'))
  await expect(lab.call('backups.restore')).rejects.toThrow('backupDamaged')
  await lab.submit()
  expect(lab.jobIds()).toEqual([1, 2, 3])
})

test('a crash at any step of a restore leaves the old lab whole, or the restored one marked and the old one kept', async () => {
  const outcomes = []
  for (let renames = 0; !outcomes.includes('finished'); renames++) {
    const lab = await labWithBackup()
    kill(lab)
    crash.renamesLeft = renames
    const finished = await answerUnattended(lab.folder, 'backups.restore', {}).catch(() => false)
    crash.renamesLeft = Infinity

    const { backups } = await answerUnattended(lab.folder, 'backups.list', {})
    const recovery = lab
      .query(`SELECT value FROM documents WHERE key = 'recovery'`)
      .map((text) => JSON.parse(text))
    const replaced = backups
      .filter(({ kind }) => kind === 'replaced')
      .map((kept) => lab.jobIds(lab.fileOf(kept)))
    const isOld = recovery.length === 0
    expect([lab.jobIds(), recovery, replaced]).toEqual(
      isOld ? [[1, 2], [], []] : [[1], [{ backupAt: lab.backup.at }], [[1, 2]]],
    )
    outcomes.push(finished ? 'finished' : isOld ? 'old' : 'restored')
  }
  expect(outcomes).toEqual(['old', 'restored', 'restored', 'restored', 'restored', 'finished'])
})
