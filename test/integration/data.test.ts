import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync, statfsSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test as bare, expect, onTestFinished } from 'vitest'
import { noteFault } from '../../src-main/transports/faults'
import { gate, PROJECT, TestLab } from '../lab/lab'
import { refusal, test } from './fixtures'

function newLab() {
  const lab = new TestLab()
  onTestFinished(() => lab.close())
  return lab
}

test('serve goes on by itself on restored data, once the age has been shown and agreed to', async ({
  lab,
}) => {
  await lab.node('one')
  await lab.ended(await lab.submit('true'))
  const { name } = await lab.json('backup', 'now')
  const dropped = await lab.submit('true', { held: true })

  const asked = await lab.cli('backup', 'restore')
  expect(asked.code).toBe(1)
  expect(asked.stderr).toMatch(/is \d+ ?s old.*drops 1 job \(1 unfinished\).*--yes/s)
  await lab.job(dropped)

  expect((await lab.cli('backup', 'restore', name, '--yes')).stdout).toBe(`Restored ${name}\n`)
  await expect(lab.job(dropped)).rejects.toMatchObject(refusal('unknownJob'))
  expect(await lab.ended(await lab.submit('true'))).toMatchObject({ id: dropped + 1, state: 'succeeded' })
  expect((await lab.call('lab.status')).pid).toBe(lab.pid)
})

bare('serve names the command for a damaged database, which works with no controller', async () => {
  const lab = await newLab().serve()
  const id = await lab.submit('true')
  await lab.call('backups.make')
  await lab.killController()
  truncateSync(join(lab.data, 'labyard.sqlite'), 0)

  await expect(lab.serve()).rejects.toThrow(/is damaged.*"labyard backup restore"/)
  const { file } = await lab.json('diagnostics', 'report.json')
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({
    lab: null,
    database: { check: 'SQLITE_CORRUPT' },
  })
  await lab.json('backup', 'restore', '--yes')
  expect((await lab.json('backup', 'list')).map(({ kind }) => kind)).toEqual(['damaged', 'manual'])
  await lab.serve()
  expect((await lab.job(id)).id).toBe(id)
})

/** Puts the lab's data folder on a small disk, which only its controller sees at that path. */
async function useSmallDisk(lab) {
  const disk = join(lab.folder, 'disk')
  mkdirSync(disk)
  const asRoot = process.getuid() === 0 ? [] : ['--user', '--map-root-user']
  const mounting = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo && exec cat'
  const holder = spawn('unshare', [...asRoot, '--mount', 'sh', '-c', mounting, disk])
  lab.cleanups.push(() => holder.stdin.end())
  await once(holder.stdout, 'data')
  const entering = [
    '-t',
    holder.pid,
    '--mount',
    ...(asRoot.length > 0 ? ['--user', '--preserve-credentials'] : []),
  ]
  const env = { ...lab.env, LABYARD_HOME: join(disk, 'data') }
  const command = join(PROJECT, 'out', 'main', 'labyard.cjs')
  lab.spawn = (...args) => spawn('nsenter', [...entering, 'node', command, ...args], { env })

  const outside = `/proc/${holder.pid}/root${disk}`
  lab.data = join(lab.folder, 'pointer')
  mkdirSync(lab.data)
  writeFileSync(join(lab.data, 'endpoint'), join(outside, 'data', 'run', 'socket'))
  return {
    leaveFree(bytes) {
      const { bavail, bsize } = statfsSync(outside)
      writeFileSync(join(outside, 'filler'), Buffer.alloc(bavail * bsize - bytes), { flag: 'a' })
    },
    clear: () => rmSync(join(outside, 'filler')),
  }
}

bare('a filling disk refuses new work, and a full one loses no job and runs none twice', async () => {
  const lab = newLab()
  const disk = await useSmallDisk(lab)
  await lab.serve()
  const machine = await lab.node('one', { cpuMilli: 2000 })
  const ids = []
  for (let job = 0; job < 6; job++) ids.push(await lab.submit(`echo ${job} >>~/ran; ${gate('go')}`))
  await expect.poll(() => machine.read('ran')).toHaveLength(4)

  const folder = lab.files('big', { file: randomBytes(16 * 1024 ** 2) })
  expect((await lab.cli('submit', '--upload', folder, '--', 'true')).stderr).toContain('nearly full')
  disk.leaveFree(3 * 1024 ** 2)
  expect((await lab.call('backups.list')).disk.code).toBe('dataDiskFilling')
  await expect(lab.call('backups.make')).rejects.toMatchObject(refusal('noRoomForBackup'))
  disk.leaveFree(1024 ** 2)
  await expect(lab.submit('true')).rejects.toMatchObject(refusal('dataDiskLow'))
  await lab.call('groups.add', { name: 'still-running' })

  disk.leaveFree(0)
  machine.write('go', '')
  expect((await lab.serverStopped)[0]).toBe(1)
  expect(lab.serverLog).toMatch(/^Labyard is serving .*\nlabyard: The disk that holds .* is full\..*\n$/)
  disk.leaveFree(0)
  await expect(lab.serve()).rejects.toThrow('is full')

  disk.clear()
  await lab.serve()
  for (const id of ids) expect((await lab.ended(id)).state).toBe('succeeded')
  expect(machine.read('ran').trim().split('\n').sort()).toEqual(['0', '1', '2', '3', '4', '5'])
})

test('the diagnostics describe the lab, and hold nothing that anyone typed', async ({ lab }) => {
  const machine = await lab.node('hush-host', {
    name: 'hush-node',
    rack: 'hush-rack',
    folder: '~/hush-folder',
  })
  await lab.call('settings.update', { adminName: 'hush-admin' })
  await lab.call('groups.add', { name: 'hush-group' })
  await lab.call('members.add', { name: 'hush-member', groups: ['hush-group'] })
  await lab.call('alerts.update', {
    url: 'http://127.0.0.1:9/hush-hook',
    webhook: { jobs: 'none', nodes: false },
  })
  await lab.editQueues((plan) => {
    const submitAcl = { everyone: true, members: ['hush-member'], groups: ['hush-group'] }
    Object.assign(plan.root.children[0], { name: 'hush-queue', submitAcl })
    plan.root.memberWeights = [{ member: 'hush-member', weight: 2 }]
    plan.rules = [{ match: 'group', name: 'hush-group', queue: 'hush-queue' }]
    plan.defaultQueue = 'root.hush-queue'
  })
  const job = {
    name: 'hush-job',
    env: { HUSH_KEY: 'hush-value' },
    setup: ': hush-setup',
    outputs: ['hush-*'],
  }
  await lab.call('templates.save', { name: 'hush-template', job: { ...job, command: { shell: 'hush' } } })
  await lab.ended(await lab.submit('echo hush-log; exit 7', { ...job, member: 'hush-member' }))
  await lab.ended(await lab.submitted('--upload', lab.files('hush-files', { hush: 'hush' }), '--', 'hush'))
  await lab.submit('sleep 600 # hush', job)
  const away = await lab.node('hush-away', { name: 'hush-away' })
  await away.cutPower()
  await expect.poll(async () => (await lab.nodeNamed('hush-away')).state).toBe('unreachable')
  noteFault(lab.data, 'uncaughtException', new TypeError('hush-message\n    at hush.js:1:2'))

  const text = readFileSync((await lab.json('diagnostics', 'report.json')).file, 'utf8')
  for (const secret of ['hush', '127.0.0.1', lab.folder, '/home', machine.fingerprint, 'AAAA'])
    expect(text.toLowerCase()).not.toContain(secret.toLowerCase())
  const bundle = JSON.parse(text)
  expect(bundle).toMatchObject({
    versions: { labyard: expect.any(String) },
    faults: [
      { kind: 'TypeError', frames: expect.arrayContaining([expect.stringContaining('data.test.ts')]) },
    ],
    database: {
      check: 'ok',
      recentAttempts: expect.arrayContaining([expect.objectContaining({ exitCode: 7 })]),
    },
    lab: {
      nodes: expect.arrayContaining(
        [
          { state: 'ready', reading: expect.objectContaining({ abilities: expect.any(Object) }) },
          { state: 'unreachable', problems: [expect.objectContaining({ code: expect.any(String) })] },
        ].map((node) => expect.objectContaining(node)),
      ),
      queues: { root: { children: [{ guarantee: { unit: 'percent', value: 100 } }] } },
    },
  })
})
