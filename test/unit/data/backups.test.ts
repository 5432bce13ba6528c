import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { HOUR_MS } from '../../../src-main/model/backups'
import { DAY_MS } from '../../../src-main/model/retention'
import { MIGRATIONS } from '../../../src-main/store/migrations'
import { answerUnattended } from '../../../src-main/transports/unattended'
import { digestsOf } from '../../lab/damage'
import { HostedLab } from '../../lab/hosted-lab'
import { nodeRecord } from '../../lab/virtual-lab'

test('backups fall due by the time of day, across restarts, and only daily while nothing changes', async () => {
  const lab = await HostedLab.open()
  const countAfter = async (milliseconds) => (await lab.wake(milliseconds), (await lab.backups()).length)
  expect(await countAfter(0)).toBe(1)
  expect(await countAfter(2 * HOUR_MS)).toBe(1)
  await lab.submit()
  expect(await countAfter(0)).toBe(2)
  await lab.submit()
  lab.stop()
  await lab.start()
  expect(await countAfter(HOUR_MS / 2)).toBe(2)
  expect(await countAfter(HOUR_MS / 2)).toBe(3)
  expect(await countAfter(61 * DAY_MS)).toBe(1)

  const [backup] = await lab.backups()
  expect(readdirSync(join(lab.folder, 'backups'))).toEqual([`${backup.name}.sqlite`])
  expect(lab.jobIds(lab.fileOf(backup))).toEqual([1, 2])
  if (process.platform !== 'win32') expect(statSync(lab.fileOf(backup)).mode & 0o777).toBe(0o600)
})

test('a backup ends under continuous writes, and holds all that was accepted before it', async () => {
  const lab = await HostedLab.open()
  // Large enough to be copied in several steps.
  await Promise.all(Array.from({ length: 500 }, () => lab.submit({ env: { A: 'x'.repeat(50_000) } })))
  let [backup, last] = []
  void lab.call('backups.make').then((made) => (backup = made))
  while (!backup) last = await lab.submit()
  const ids = lab.jobIds(lab.fileOf(backup))
  expect(ids.length).toBeGreaterThanOrEqual(500)
  expect(ids.length).toBeLessThan(last)
  expect(ids.at(-1)).toBe(ids.length)
})

test('a failing backup is shown until one succeeds, and the lab goes on', async () => {
  const lab = await HostedLab.open()
  writeFileSync(join(lab.folder, 'backups'), '')
  await lab.wake(0)
  expect((await lab.call('backups.list')).failure.code).toBe('backupFailed')
  await lab.submit()
  rmSync(join(lab.folder, 'backups'))
  await lab.wake(HOUR_MS)
  expect(await lab.call('backups.list')).toMatchObject({ failure: null, backups: [{ kind: 'automatic' }] })
})

test('a migration does not start without its backup, which an older Labyard can go back to', async () => {
  const lab = await HostedLab.open()
  await lab.submit()
  lab.stop()
  const migrations = [...MIGRATIONS, 'CREATE TABLE later (a)']
  writeFileSync(join(lab.folder, 'backups'), '')
  const before = digestsOf(lab.file)
  await expect(lab.start({ migrations })).rejects.toThrow('migrationNeedsBackup')
  expect(digestsOf(lab.file)).toEqual(before)

  rmSync(join(lab.folder, 'backups'))
  await lab.start({ migrations })
  const [backup] = await lab.backups()
  expect(backup.kind).toBe('migration')
  const versions = [lab.fileOf(backup), lab.file].flatMap((file) => lab.query('PRAGMA user_version', file))
  expect(versions).toEqual([MIGRATIONS.length, migrations.length])
  const newer = await lab.call('backups.make')
  lab.stop()

  const untouched = [lab.file, lab.fileOf(newer)].map(digestsOf)
  await expect(lab.start()).rejects.toThrow('newerDatabase')
  await expect(answerUnattended(lab.folder, 'backups.restore', {})).rejects.toThrow('newerDatabase')
  expect([lab.file, lab.fileOf(newer)].map(digestsOf)).toEqual(untouched)
  await answerUnattended(lab.folder, 'backups.restore', { name: backup.name })
  await lab.start()
  expect(lab.jobIds()).toEqual([1])
})

test('a restore says what it drops, keeps sessions and ids, and can itself be undone', async () => {
  const lab = await HostedLab.open()
  await lab.submit()
  const backup = await lab.call('backups.make')
  await lab.submit()
  await lab.call('jobs.cancel', { ids: [await lab.submit()] })
  await lab.call('members.add', { name: 'grace' })
  const topics = []
  lab.client.onEvent((event) => topics.push(...(event.topics ?? [])))
  const waiting = lab.call('jobs.wait', { ids: [2] }).catch(({ problem }) => problem.code)

  const plan = await lab.call('backups.restore', { dryRun: true })
  expect(plan).toEqual({ backup, dropped: { jobs: 2, unfinishedJobs: 1, changes: 1 }, jobsWithoutFiles: 0 })
  expect(lab.jobIds()).toEqual([1, 2, 3])
  await expect(lab.call('backups.restore', { name: '../labyard' })).rejects.toThrow('unknownBackup')

  await lab.call('backups.restore', { name: backup.name })
  expect(await waiting).toBe('unknownJob')
  expect(await lab.submit()).toBe(4)
  expect(lab.jobIds()).toEqual([1, 4])
  expect((await lab.call('audit.list', { limit: 9 })).map(({ change }) => change.code)).toContain(
    'backupRestored',
  )
  topics.length = 0
  await lab.call('groups.add', { name: 'vision' })
  await expect.poll(() => topics).toContain('audit')

  const [replaced] = await lab.backups()
  expect(replaced.kind).toBe('replaced')
  await lab.call('backups.restore', { name: replaced.name })
  expect(await lab.submit()).toBe(5)
  expect(lab.jobIds()).toEqual([1, 2, 3, 5])
})

test('a restore counts missing snapshots, and gives those it does not know a full week', async () => {
  const lab = await HostedLab.open()
  const fileOf = ({ id }) => join(lab.folder, 'archives', `${id}.tar`)
  const [lost, old] = [await lab.upload('lost'), await lab.upload('old')]
  await lab.submit({ upload: lost })
  await lab.call('backups.make')
  const { name } = (await lab.backups())[0]
  rmSync(fileOf(lost))
  lab.aheadMs += 20 * DAY_MS
  const extra = await lab.upload('extra')

  expect((await lab.call('backups.restore', { name })).jobsWithoutFiles).toBe(1)
  await expect(lab.submit({ upload: lost })).rejects.toThrow('uploadGone')
  await lab.wake(6 * DAY_MS)
  expect([old, extra].map(fileOf).map(existsSync)).toEqual([true, true])
  await lab.wake(2 * DAY_MS)
  expect([old, extra].map(fileOf).map(existsSync)).toEqual([false, false])
})

test('a newer database is not touched even with a log that was never folded in', async () => {
  const lab = await HostedLab.open()
  lab.stop()
  const [writer, reader] = [new Sqlite(lab.file), new Sqlite(lab.file, { readonly: true })]
  writer.pragma('user_version = 999')
  reader.pragma('user_version')
  for (const database of [writer, reader]) database.close()
  expect(statSync(`${lab.file}-wal`).size).toBeGreaterThan(0)
  const before = digestsOf(lab.file)
  await expect(lab.start()).rejects.toThrow('newerDatabase')
  expect(digestsOf(lab.file)).toEqual(before)
})

test('a restore in a busy lab is answered, and no id is handed out twice', async () => {
  const lab = await HostedLab.open()
  await lab.call('backups.make')
  const { store } = lab.hosted.running
  const { options } = lab.hosted.keeper
  const { replaceLater } = options
  // The restore's answer then has a commit to wait for.
  options.replaceLater = (staged) => (store.saveDocument('labId', 'lab'), replaceLater(staged))
  const ids = []
  let isBusy = true
  const submitting = (async () => {
    for (; isBusy; await new Promise((resolve) => setTimeout(resolve)))
      ids.push(await lab.submit().catch(() => []))
    ids.push(await lab.submit())
  })()
  await lab.call('backups.restore').finally(() => (isBusy = false))
  await submitting
  expect([...new Set(ids.flat())]).toEqual(ids.flat())
})

test('a restore keeps nodes that were added since, drains those that were removed, and holds what is too old to ask about', async () => {
  const lab = await HostedLab.open()
  const saveNodes = (...nodes) => {
    const { store } = lab.hosted.running
    for (const { id } of store.nodes()) store.deleteNode(id)
    for (const [id, name] of nodes) store.saveNode({ ...nodeRecord(name), id, lost: true })
  }
  saveNodes(['1', 'kept'], ['2', 'gpu'])
  const id = await lab.submit()
  const { name } = await lab.call('backups.make')
  saveNodes(['1', 'kept'], ['3', 'gpu'], ['4', 'new'])

  await lab.call('backups.restore', { name })
  const nodes = lab.query('SELECT record FROM nodes ORDER BY id').map((record) => JSON.parse(record))
  expect(nodes.map(({ name, draining = false }) => [name, draining])).toEqual([
    ['kept', false],
    ['gpu', true],
    ['gpu-3', false],
    ['new', false],
  ])
  expect((await lab.call('jobs.show', { id })).held).toBe(false)

  lab.aheadMs += 91 * DAY_MS
  await lab.call('backups.restore', { name })
  expect((await lab.call('jobs.show', { id })).held).toBe(true)
})
