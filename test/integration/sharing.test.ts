import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { test } from './fixtures'

const statesOf = (lab, ids) => async () =>
  (await Promise.all(ids.map((id) => lab.job(id)))).map(({ state }) => state)
const isStopped = (machine, pattern) => () =>
  machine.running(pattern).map(({ pid }) => /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))

async function twoQueues(lab, rootSettings) {
  await lab.json('queue', 'add', 'owner', '--guarantee', '100%')
  await lab.editQueues(({ root }) => Object.assign(root, rootSettings))
}

test('a preempted task is warned, saves its work, and runs again, while its follower sees both attempts', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await twoQueues(lab, { warningSignal: 'USR1' })
  const script = `[ -e ~/saved ] && echo resumed && exit; trap 'echo saving; touch ~/saved; exit 0' USR1; echo started; while :; do sleep 0.1; done 2>/dev/null`
  const borrower = await lab.submit(script, { restartable: true })
  await expect.poll(() => lab.log(borrower)).toBe('started\n')
  const follower = lab.spawn('logs', '-f', String(borrower))
  let followed = ''
  follower.stdout.on('data', (data) => (followed += data))
  await expect.poll(() => followed).toBe('started\n')

  const owner = await lab.submit(gate('go'), { queue: 'owner' })

  await expect.poll(statesOf(lab, [borrower, owner])).toEqual(['waiting', 'running'])
  expect((await lab.job(borrower)).tasks[0].ending.code).toBe('preempted')
  machine.write('go', '')
  expect(await lab.ended(borrower)).toMatchObject({ state: 'succeeded', tasks: [{ attempts: 2 }] })
  await expect.poll(() => followed).toBe('started\nsaving\nresumed\n')
  expect((await lab.cli('logs', '--attempt', '1', String(borrower))).stdout).toBe('started\nsaving\n')
})

test('a task that ignores the warning is killed after the grace period, even if the controller is killed first', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await twoQueues(lab, { graceSeconds: 3 })
  const stubborn = `[ -e ~/warned ] && exit; trap 'touch ~/warned' TERM; touch ~/started; while :; do sleep 0.1; done`
  const borrower = await lab.submit(stubborn, { restartable: true })
  await expect.poll(() => machine.read('started')).toBe('')
  const owner = await lab.submit('true', { queue: 'owner' })
  await expect.poll(() => machine.read('warned')).toBe('')

  await lab.killController()
  await expect.poll(() => machine.running(/while :/)).toEqual([])
  await lab.serve()

  expect(await lab.ended(borrower)).toMatchObject({ state: 'succeeded', tasks: [{ attempts: 2 }] })
  expect((await lab.ended(owner)).state).toBe('succeeded')
})

test('a cancel during a long grace period sends TERM at once', async ({ lab }) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await twoQueues(lab, { warningSignal: 'USR2', graceSeconds: 600 })
  const script = `trap 'touch ~/warned' USR2; trap 'exit 5' TERM; touch ~/started; while :; do sleep 0.1; done`
  const id = await lab.submit(script, { restartable: true })
  await expect.poll(() => machine.read('started')).toBe('')
  await lab.submit('true', { queue: 'owner' })
  await expect.poll(() => machine.read('warned')).toBe('')
  await lab.call('jobs.cancel', { ids: [id] })
  expect(await lab.ended(id)).toMatchObject({ state: 'cancelled', tasks: [{ exitCode: 5, attempts: 1 }] })
})

test('round robin really stops and continues processes, and paused time does not count against a limit', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await lab.editQueues(({ root }) => Object.assign(root, { ordering: 'roundRobin', sliceSeconds: 1 }))
  const first = await lab.submit('setsid sleep 601 & sleep 602', { timeLimitSeconds: 6 })
  await expect.poll(isStopped(machine, /^sleep 60[12]/)).toEqual([false, false])
  const second = await lab.submit('exec sleep 603')

  await expect.poll(isStopped(machine, /^sleep 60[12]/)).toEqual([true, true])
  await expect.poll(statesOf(lab, [first, second])).toEqual(['paused', 'running'])
  await expect.poll(isStopped(machine, /^sleep 60[123]/)).toEqual([false, false, true])

  const { tasks } = await lab.ended(first)
  expect(tasks[0].ending.code).toBe('timeLimit')
  expect(tasks[0].endedAt - tasks[0].startedAt).toBeGreaterThan(8500)
  await expect.poll(isStopped(machine, /^sleep 60[123]/)).toEqual([false])
})

test('a pause expires on the node when the controller is gone, and a paused job can be cancelled', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await lab.editQueues(({ root }) => Object.assign(root, { ordering: 'roundRobin', sliceSeconds: 3 }))
  const [first] = [await lab.submit('exec sleep 601'), await lab.submit('exec sleep 602')]
  await expect.poll(statesOf(lab, [first])).toEqual(['paused'])
  await lab.editQueues(({ root }) => (root.sliceSeconds = 3600))
  await expect.poll(isStopped(machine, /^sleep 60/)).toEqual([true, false])

  await lab.killController()
  await expect.poll(isStopped(machine, /^sleep 60/)).toEqual([false, false])
  await lab.serve()
  await expect.poll(isStopped(machine, /^sleep 60/)).toEqual([true, false])

  await lab.call('jobs.cancel', { ids: [first] })
  expect((await lab.ended(first)).state).toBe('cancelled')
})

test('labels, racks and exclusions decide where a job runs', async ({ lab }) => {
  await lab.node('plain', { rack: 'east' })
  await lab.node('other', { rack: 'west' })
  await lab.node('fast')
  await lab.json('node', 'set', 'fast', '--label', 'a100')
  const nodeFor = async (...options) =>
    (await lab.ended((await lab.json('submit', ...options, '--', 'true')).id)).nodes[0]

  expect([
    await nodeFor('--label', 'a100'),
    await nodeFor('--node', 'fast'),
    await nodeFor('--rack', 'west'),
  ]).toEqual(['fast', 'fast', 'other'])
  expect([
    await nodeFor('--exclude', 'plain'),
    await nodeFor('--exclude', 'other'),
    await nodeFor('--node', 'other', '--prefer'),
  ]).toEqual(['other', 'plain', 'other'])
  expect((await lab.cli('submit', '--exclude', 'plain,other', '--', 'true')).stderr).toContain(
    'No node without a label matches',
  )
})

test('shortest first learns a command’s length from its past runs', async ({ lab }) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await lab.json('queue', 'set', 'default', '--ordering', 'shortestFirst')
  const quick = 'echo quick >>~/order'
  await lab.ended(await lab.submit(quick))
  const ids = [
    await lab.submit(gate('go')),
    await lab.submit('echo unknown >>~/order'),
    await lab.submit(quick),
  ]
  machine.write('go', '')
  await lab.call('jobs.wait', { ids })
  expect(machine.read('order')).toBe('quick\nquick\nunknown\n')
})
