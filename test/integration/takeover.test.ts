// A controller whose record is behind its nodes: after a restore, a takeover, or a data folder copied back.
import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished } from 'vitest'
import { gate, indexes, TestLab } from '../lab/lab'
import { refusal, test } from './fixtures'

const runsOn = (...machines) => machines.flatMap((each) => each.read('runs')?.match(/.+/g) ?? []).sort()
const status = (lab) => () => lab.call('lab.status')

/** The data folder as it is now. */
function copyOf(lab, folder = join(lab.folder, 'copy')) {
  mkdirSync(folder, { recursive: true })
  const database = new Sqlite(join(lab.data, 'labyard.sqlite'), { readonly: true })
  database.prepare('VACUUM INTO ?').run(join(folder, 'labyard.sqlite'))
  database.close()
  return folder
}

async function goBackTo(lab, copy, { asRestore = true } = {}) {
  await lab.killController()
  for (const ending of ['', '-wal', '-shm'])
    rmSync(join(lab.data, `labyard.sqlite${ending}`), { force: true })
  cpSync(copy, lab.data, { recursive: true })
  const database = new Sqlite(join(lab.data, 'labyard.sqlite'))
  if (asRestore) database.exec(`INSERT OR REPLACE INTO documents VALUES ('recovery', '{"backupAt":1}')`)
  database.close()
}

test('after a restore, jobs are held until every node has answered, and what ran since is not run again', async ({
  lab,
}) => {
  const one = await lab.node('one', { cpuMilli: 3000 })
  const two = await lab.node('two', { cpuMilli: 1000, unpluggable: true })
  await lab.call('members.add', { name: 'bo' })
  await lab.call('nodes.drain', { name: 'one' })
  await lab.call('nodes.drain', { name: 'two' })
  const run = (name, rest = '') => `echo ${name} >>~/runs; ${rest}`
  const on = (node) => ({ node })
  const ids = {
    sweep: await lab.submit(run('sweep$LABYARD_INDEX', 'exit $((LABYARD_INDEX / 3))'), { sweep: indexes(3) }),
    cleaned: await lab.submit(run('cleaned'), on('one')),
    away: await lab.submit(run('away', 'echo result'), on('two')),
    running: await lab.submit(run('running', gate('go')), on('one')),
  }
  ids.after = await lab.submit(run('after'), { after: [{ id: ids.running, on: 'success' }] })
  ids.bos = await lab.submit(run('bos'), { member: 'bo', after: [{ id: ids.running, on: 'end' }] })
  const backup = copyOf(lab)

  for (const name of ['one', 'two']) await lab.call('nodes.resume', { name })
  await lab.call('jobs.wait', { ids: [ids.sweep, ids.cleaned, ids.away] })
  await lab.call('files.delete', { id: ids.cleaned })
  const later = await lab.submit(run('later', gate('go')), on('one'))
  await expect.poll(() => runsOn(one)).toEqual(expect.arrayContaining(['later', 'running']))
  const before = runsOn(one, two)
  await goBackTo(lab, backup)
  two.cable.unplug()
  await lab.serve()
  for (const name of ['one', 'two']) await lab.call('nodes.resume', { name })

  await expect.poll(status(lab)).toMatchObject({ recovery: { backupAt: 1, unheard: ['two'] }, readyNodes: 1 })
  expect((await lab.job(ids.away)).waiting).toEqual({ code: 'recovering', params: { nodes: ['two'] } })
  const fresh = await lab.submit(run('fresh'))
  expect(fresh).toBeGreaterThan(later)
  // A crash in between must not end the hold.
  await lab.killController()
  await lab.serve()
  expect(await lab.json('recovery')).toMatchObject({
    unheard: expect.arrayContaining(['two']),
    unconfirmed: ['bo'],
  })

  two.cable.plugIn()
  await lab.call('nodes.retry')
  await lab.ended(fresh)
  expect((await lab.job(ids.sweep)).tasks.map(({ exitCode }) => exitCode)).toEqual([0, 0, 1])
  expect((await lab.job(ids.cleaned)).tasks[0].ending.code).toBe('forgotten')
  expect(await lab.log(ids.away)).toBe('result\n')
  expect((await lab.job(ids.running)).state).toBe('running')
  await expect
    .poll(() => lab.nodeNamed('one'))
    .toMatchObject({ booked: { cpuMilli: 1000 }, warnings: [{ code: 'strayTasks', params: { tasks: 1 } }] })

  one.write('go', '')
  await lab.ended(ids.after)
  expect((await lab.job(ids.bos)).waiting.code).toBe('memberUnconfirmed')
  await lab.json('member', 'confirm', 'bo')
  await lab.ended(ids.bos)
  expect(runsOn(one, two)).toEqual([...before, 'after', 'bos', 'fresh'].sort())
})

test('a pipeline goes on from the stage that it had reached, with that stage’s inputs', async ({ lab }) => {
  const one = await lab.node('one', { cpuMilli: 1000 })
  const id = await lab.submit(undefined, {
    held: true,
    stages: [
      { name: 'make', command: { shell: 'echo make >>~/runs; echo 42 >out' }, outputs: ['out'] },
      {
        name: 'use',
        sweep: indexes(2),
        command: { shell: `echo use$LABYARD_INDEX >>~/runs; ${gate('go')}; cat $LABYARD_INPUTS/out` },
      },
    ],
  })
  const backup = copyOf(lab)
  await lab.call('jobs.release', { ids: [id] })
  await expect.poll(() => runsOn(one)).toEqual(['make', 'use1'])
  await goBackTo(lab, backup)
  await lab.serve()
  await lab.call('jobs.release', { ids: [id] })
  one.write('go', '')

  expect((await lab.ended(id)).state).toBe('succeeded')
  expect([await lab.log(id, 'use/1'), await lab.log(id, 'use/2')]).toEqual(['42\n', '42\n'])
  expect(runsOn(one)).toEqual(['make', 'use1', 'use2'])
})

test('the admin can release jobs without a node, whose work is still taken in when it returns', async ({
  lab,
}) => {
  await lab.node('one')
  const two = await lab.node('two', { unpluggable: true })
  const there = await lab.submit('echo there >>~/runs', { node: 'two', held: true })
  const backup = copyOf(lab)
  await lab.call('jobs.release', { ids: [there] })
  await lab.ended(there)
  await goBackTo(lab, backup)
  two.cable.unplug()
  await lab.serve()

  const here = await lab.submit('true')
  await lab.call('jobs.release', { ids: [there] })
  await lab.json('recovery', 'release')
  await lab.ended(here)
  two.cable.plugIn()
  await lab.call('nodes.retry')
  expect((await lab.ended(there)).state).toBe('succeeded')
  expect(runsOn(two)).toEqual(['there'])
})

test('a data folder that was copied back by hand is found out, and runs nothing twice', async ({ lab }) => {
  const one = await lab.node('one', { cpuMilli: 1000 })
  const ids = [await lab.submit(gate('go')), await lab.submit('echo second >>~/runs')]
  const copy = copyOf(lab)
  one.write('go', '')
  await lab.call('jobs.wait', { ids })
  await goBackTo(lab, copy, { asRestore: false })
  await lab.serve()

  expect(await lab.call('jobs.wait', { ids })).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }])
  expect(runsOn(one)).toEqual(['second'])
  expect((await lab.call('audit.list'))[0].change).toMatchObject({
    code: 'launchesAdopted',
    params: { jobs: 1 },
  })
})

test('of two controllers on copies of one folder, one stands down until it is told to take over', async ({
  lab,
}) => {
  const one = await lab.node('one', { cpuMilli: 1000 })
  const ids = [
    await lab.submit(`echo first >>~/runs; ${gate('go')}`),
    await lab.submit('echo second >>~/runs'),
  ]
  await expect.poll(() => runsOn(one)).toEqual(['first'])
  const other = new TestLab()
  onTestFinished(() => other.close())
  copyOf(lab, other.data)
  await other.serve()

  await expect.poll(status(lab)).toMatchObject({ superseded: { code: 'superseded' }, readyNodes: 0 })
  await expect(lab.submit('true')).rejects.toMatchObject(refusal('superseded'))
  one.write('go', '')
  await other.call('jobs.wait', { ids })
  await lab.killController()
  await lab.serve()
  expect((await lab.cli('recovery')).stdout).toContain('has stood down')

  await lab.json('recovery', 'take-over')
  expect(await lab.call('jobs.wait', { ids })).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }])
  await expect.poll(status(other)).toMatchObject({ superseded: { code: 'superseded' } })
  await expect(lab.call('recovery.takeOver')).rejects.toMatchObject(refusal('notSuperseded'))
  expect(runsOn(one)).toEqual(['first', 'second'])
})

test('a node keeps its new folder through a restore, and what ran in either is not run again', async ({
  lab,
}) => {
  const one = await lab.node('one')
  const [before, after] = [
    await lab.submit('echo before >>~/runs', { held: true }),
    await lab.submit('echo after >>~/runs', { held: true }),
  ]
  const { name } = await lab.call('backups.make')
  await lab.call('jobs.release', { ids: [before] })
  await lab.ended(before)
  await lab.json('node', 'set', 'one', '--workdir', 'elsewhere')
  await lab.call('jobs.release', { ids: [after] })
  await lab.ended(after)

  await lab.call('backups.restore', { name })
  expect((await lab.ended(before)).tasks[0].ending.code).toBe('forgotten')
  expect((await lab.ended(after)).state).toBe('succeeded')
  expect(runsOn(one)).toEqual(['after', 'before'])
})

test('a backup that is put into a fresh data folder brings its nodes back to work', async ({ lab }) => {
  await lab.node('one')
  await lab.call('backups.make')
  await lab.killController()
  renameSync(lab.data, join(lab.folder, 'old'))
  await lab.serve()
  cpSync(join(lab.folder, 'old', 'backups'), join(lab.data, 'backups'), { recursive: true })
  await lab.json('backup', 'restore', '--yes')
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
})

test('a restore keeps a driver’s later requests, holds what was cancelled since, and lets a wait go on', async ({
  lab,
}) => {
  const one = await lab.node('one')
  const driver = await lab.submit(
    `set -e; ${gate('ask')}; labyard-driver request b --memory 32M --shell 'echo b >>~/runs; ${gate('go')}'; labyard-driver wait b`,
    { driver: true },
  )
  const cancelled = await lab.submit('echo cancelled >>~/runs', { after: [{ id: driver, on: 'end' }] })
  const { name } = await lab.call('backups.make')
  await lab.call('jobs.cancel', { ids: [cancelled] })
  await lab.submit(`echo stray >>~/runs; ${gate('never')}`)
  one.write('ask', '')
  await expect.poll(() => runsOn(one)).toEqual(['b', 'stray'])

  const waiting = lab.call('jobs.wait', { ids: [driver] })
  await lab.call('backups.restore', { name })
  one.write('go', '')
  expect(await waiting).toMatchObject([{ state: 'succeeded' }])
  expect((await lab.job(driver)).tasks.map(({ state }) => state)).toEqual(['succeeded', 'succeeded'])
  expect((await lab.job(cancelled)).waiting.code).toBe('held')
  expect(runsOn(one)).toEqual(['b', 'stray'])
  await expect.poll(() => lab.nodeNamed('one')).toMatchObject({ warnings: [{ code: 'strayTasks' }] })
  await expect(lab.call('nodes.remove', { name: 'one', outputs: 'keep' })).rejects.toMatchObject(
    refusal('strayTasks'),
  )
})
