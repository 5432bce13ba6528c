import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { Controller } from '../../src-main/controller/controller'
import { Store } from '../../src-main/store/store'
import { nodeRecord, readingOf } from '../lab/virtual-lab'

test('neither the member nor the node hears of a job before it is on disk', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  // A slow disk, so that whatever does not wait for the commit gets ahead of it.
  const store = new Store(join(folder, 'db'), {
    defer: (commit) => setTimeout(commit, 20),
    onFailure: expect.fail,
  })
  const disk = new Sqlite(join(folder, 'db'))
  const rowsIn = (table) => disk.prepare(`SELECT count(*) FROM ${table}`).pluck().get()
  const node = nodeRecord('n')
  store.saveNode(node)

  const attemptsAtLaunch = []
  const executor = {
    bootId: 'boot',
    launch: async () => attemptsAtLaunch.push(rowsIn('attempts')),
    read: async () => readingOf(node.machine),
    reconcile: async () => ({ ended: [], absent: [], running: [], paused: [] }),
    close() {},
  }
  const controller = new Controller({
    ...{ store, connector: { connect: async () => executor }, random: Math.random },
    clock: { now: Date.now, after: () => () => {}, soon: setImmediate },
    host: { pid: 0, dataFolder: folder, accountName: 'ada' },
  })
  onTestFinished(() => {
    for (const part of [controller, store, disk]) part.close()
    rmSync(folder, { recursive: true })
  })

  await clientOver(controller.openSession({ kind: 'owner' })).call('jobs.submit', {
    command: { shell: 'true' },
  })

  expect(rowsIn('jobs')).toBe(1)
  await expect.poll(() => attemptsAtLaunch).toEqual([1])
})
