import { expect } from 'vitest'
import { gate, indexes } from '../lab/lab'
import { refusal, test } from './fixtures'

const stateOf = async (lab, name) => (await lab.json('node', 'list')).find((node) => node.name === name)
const SAY_NODE = `echo $LABYARD_NODE; ${gate('go')}`

test('taking a machine back moves restartable work, leaves the rest, outlasts a restart and ends by itself', async ({
  lab,
}) => {
  await lab.node('desk')
  const [moves, stays] = [await lab.submit(SAY_NODE, { restartable: true }), await lab.submit(SAY_NODE)]
  await expect.poll(() => lab.log(moves)).toBe('desk\n')
  await lab.node('spare')

  await lab.json('node', 'take-back', 'desk', '--for', '2h')
  await expect.poll(() => lab.log(moves)).toBe('spare\n')
  expect((await lab.job(stays)).tasks).toMatchObject([{ state: 'running', node: 'desk' }])
  const pinned = await lab.submit('true', { node: 'desk' })
  await lab.killController()
  await lab.serve()
  await expect
    .poll(() => stateOf(lab, 'desk'))
    .toMatchObject({ state: 'paused', problem: { code: 'takenBack' } })
  expect((await lab.json('show', pinned)).waiting.message).toContain('Taken back by its owner until')
  await expect(lab.call('jobs.resize', { id: stays, memoryMiB: 999 })).rejects.toMatchObject(
    refusal('closedToGrowth'),
  )

  await lab.call('nodes.takeBack', { name: 'desk', seconds: 1 })
  expect((await lab.ended(pinned)).state).toBe('succeeded')
})

test('working hours close a desk and move work as they begin', async ({ lab }) => {
  await lab.node('desk')
  const id = await lab.submit(SAY_NODE, { restartable: true })
  await expect.poll(() => lab.log(id)).toBe('desk\n')
  await lab.json('node', 'set', 'desk', '--hours', 'Mon-Sun 0:00-24:00')
  await expect.poll(async () => (await lab.job(id)).waiting?.code).toBe('nodesUnavailable')
  expect(await stateOf(lab, 'desk')).toMatchObject({ state: 'paused', problem: { code: 'workingHours' } })

  await lab.json('node', 'set', 'desk', '--reserve-cpus', '0.5')
  expect((await stateOf(lab, 'desk')).state).toBe('paused')
  await lab.json('node', 'set', 'desk', '--hours', 'none')
  await expect.poll(async () => (await lab.job(id)).tasks[0]).toMatchObject({ state: 'running', attempts: 2 })
  await expect(
    lab.call('nodes.update', { name: 'desk', folder: '~/.labyard', reserveMemoryMiB: 8192 }),
  ).rejects.toMatchObject(refusal('reserveTakesAll', 'reserveMemoryMiB'))
})

test('a draining node finishes its tasks, starts none, and says when it is empty', async ({ lab }) => {
  const machine = await lab.node('one')
  const running = await lab.submit(gate('go'), { restartable: true })
  await lab.json('node', 'drain', 'one')
  const next = await lab.submit('true')
  expect((await stateOf(lab, 'one')).problem.message).toContain('once 1 task has ended')
  machine.write('go', '')
  expect((await lab.ended(running)).tasks).toMatchObject([{ state: 'succeeded', attempts: 1 }])
  expect(await stateOf(lab, 'one')).toMatchObject({
    state: 'draining',
    problem: { message: expect.stringContaining('Drained') },
  })
  expect((await lab.job(next)).state).toBe('waiting')
  await lab.json('node', 'resume', 'one')
  expect((await lab.ended(next)).state).toBe('succeeded')
})

test('a node whose disk is nearly full takes nothing until there is room', async ({ lab }) => {
  const machine = await lab.node('one', { folder: '/run/small' })
  lab.logIn(machine, 'head -c 1500000 /dev/zero >/run/small/ballast')
  await expect
    .poll(() => stateOf(lab, 'one'), { interval: 500 })
    .toMatchObject({ state: 'unhealthy', problem: { code: 'diskFull' } })
  const id = await lab.submit('true')
  expect((await lab.job(id)).state).toBe('waiting')
  lab.logIn(machine, 'rm /run/small/ballast')
  expect((await lab.ended(id)).state).toBe('succeeded')
})

test('a node that fails work at once stops getting it, and still serves other members', async ({ lab }) => {
  const good = await lab.node('good', { cpuMilli: 1000 })
  await lab.node('bad', { cpuMilli: 1000 })
  await lab.call('members.add', { name: 'bo' })
  const id = await lab.submit(`[ $LABYARD_NODE = good ] || exit 1; ${gate('go')}`, { sweep: indexes(40) })
  await expect
    .poll(() => stateOf(lab, 'bad'))
    .toMatchObject({ state: 'unhealthy', problem: { code: 'tasksFailing' } })
  expect((await lab.job(id)).waiting.code).toBe('failingThere')
  expect((await lab.ended(await lab.submit('true', { member: 'bo' }))).tasks).toMatchObject([
    { state: 'succeeded', node: 'bad' },
  ])

  good.write('go', '')
  expect((await lab.ended(id)).tasks.filter(({ state }) => state === 'failed')).toHaveLength(5)
  await lab.json('node', 'resume', 'bad')
  expect((await stateOf(lab, 'bad')).state).toBe('ready')
})

test('a broken node does not eat a queue while the sound ones are busy', async ({ lab }) => {
  const good = await lab.node('good', { cpuMilli: 1000 })
  await lab.node('bad', { cpuMilli: 1000 })
  await lab.submit(gate('go'), { node: 'good' })
  const id = await lab.submit('[ $LABYARD_NODE = good ]', { sweep: indexes(40) })
  await expect.poll(async () => (await lab.job(id)).waiting?.code).toBe('failingThere')
  expect((await lab.ended(await lab.submit('echo other work'))).tasks[0].node).toBe('bad')
  good.write('go', '')
  expect((await lab.ended(id)).tasks.filter(({ state }) => state === 'succeeded')).toHaveLength(35)
})

test('one member’s broken command takes no node out', async ({ lab }) => {
  for (const name of ['a', 'b']) await lab.node(name)
  await lab.ended(await lab.submit('true', { sweep: indexes(8) }))
  const { tasks } = await lab.ended(await lab.submit('pythn train.py', { sweep: indexes(100) }))
  expect(tasks.filter(({ exitCode }) => exitCode === 127)).toHaveLength(100)
  expect((await lab.json('node', 'list')).map(({ state }) => state)).toEqual(['ready', 'ready'])
})

test('a take-back that is over before its node returns stops nothing', async ({ lab }) => {
  const machine = await lab.node('desk', { unpluggable: true })
  const id = await lab.submit(SAY_NODE, { restartable: true })
  await expect.poll(() => lab.log(id)).toBe('desk\n')
  machine.cable.unplug()
  await expect.poll(async () => (await lab.job(id)).state).toBe('unknown')
  await lab.call('nodes.takeBack', { name: 'desk', seconds: 60 })
  await lab.call('nodes.resume', { name: 'desk' })
  machine.cable.plugIn()
  await expect.poll(async () => (await lab.job(id)).state).toBe('running')
  // The node has dealt with every earlier request once it has stopped a later task.
  await lab.ended(await lab.submit('sleep 600', { timeLimitSeconds: 1 }))
  expect((await lab.job(id)).tasks).toMatchObject([{ state: 'running', attempts: 1 }])
})
