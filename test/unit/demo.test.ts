import { afterAll, beforeAll, expect, test } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { formatDay, dayOf } from '../../src-main/model/use-days'
import { openDemoLab } from '../../src-main/simulator/demo/demo-lab'
import { FastClock } from '../../src-main/simulator/demo/fast-clock'
import { outcome } from '../lab/members'

const present = new FastClock(new Date(2026, 2, 8, 3).getTime())
const pass = (seconds) => present.runUntil(present.now() + seconds * 1000, 1000)
let demo, call

beforeAll(async () => {
  demo = await openDemoLab(present)
  call = clientOver(demo.openSession({ kind: 'owner' })).call
  await pass(3)
}, 60_000)
afterAll(() => demo.close())

test('even at night it has a measured week behind it, work under way, and more arriving', async () => {
  const { lines } = await call('use.history', { of: { node: 'atlas' }, range: 'week' })
  expect(lines.tasksCpu.filter((point) => point === null).length).toBeLessThanOrEqual(2)
  const { rows, total } = await call('use.report', { from: formatDay(dayOf(present.now()) - 7) })
  expect(rows).toHaveLength(8)
  expect(total.memoryMiB.used).toBeGreaterThan(total.memoryMiB.booked / 4)
  expect(await call('lab.status', {})).toMatchObject({ isDemo: true, readyNodes: 8 })

  const newest = async () => (await call('jobs.list', { limit: 1 }))[0].id
  const before = await newest()
  await pass(300)
  expect(await newest()).toBeGreaterThan(before)
})

test('a visitor’s tasks end, fail, meet their limit and are cancelled', async () => {
  const submit = async (more) =>
    (await call('jobs.submit', { command: { shell: 'x' }, cpuMilli: 10, memoryMiB: 8, ...more })).id
  const ids = [
    await submit(),
    await submit({ env: { SIMULATED_EXIT: '3' } }),
    await submit({ timeLimitSeconds: 10 }),
    await submit(),
    await submit({ env: { SIMULATED_SECONDS: '600' } }),
  ]
  await pass(5)
  await call('jobs.cancel', { ids: [ids[3]] })
  await pass(60)

  const jobs = await Promise.all(ids.map((id) => call('jobs.show', { id })))
  expect(jobs.map(({ state }) => state)).toEqual(['succeeded', 'failed', 'failed', 'cancelled', 'running'])
  expect(jobs[2].ending.code).toBe('timeLimit')
  expect((await call('jobs.searchLog', { id: ids[0], text: 'STEP 4', limit: 9 })).offsets).toHaveLength(2)
})

test.each([
  ['nodes.add', { target: null }],
  ['nodes.reconnect', { name: 'atlas' }],
  ['nodes.sshHosts', {}],
  ['nodes.checkLogout', { name: 'atlas' }],
  ['nodes.folders', { name: 'atlas', path: '~' }],
  ['computer.move', { node: 'atlas' }],
  ['computer.join', { target: 'lab@127.0.0.1' }],
  ['alerts.update', { url: 'https://127.0.0.1/hook' }],
  ['uploads.open', {}],
  ['backups.make', {}],
])('%s is refused in words of its own', async (method, input) => {
  expect(await outcome(call(method, input))).toBe('notInDemo')
})
