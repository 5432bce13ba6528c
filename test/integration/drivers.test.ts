import { join } from 'node:path'
import { expect } from 'vitest'
import { gate, PROJECT } from '../lab/lab'
import { test } from './fixtures'

const SMALL = '--cpus 0.5 --memory 32M'
const drive = (lab, lines, more) => lab.submit(lines.join('\n'), { driver: true, cpuMilli: 100, ...more })
const statesOf = async (lab, id) =>
  Object.fromEntries((await lab.job(id)).tasks.map(({ name, state }) => [name, state]))

test('the adaptive search example finishes on three machines', async ({ lab }) => {
  await Promise.all(['one', 'two', 'three'].map((name) => lab.node(name, { cpuMilli: 1000 })))
  const { id } = await lab.json('submit', '--file', join(PROJECT, 'examples', 'adaptive-search', 'job.yaml'))

  const job = await lab.ended(id)

  expect([job.state, job.taskCount, job.progress.percent]).toEqual(['succeeded', 26, 100])
  expect(new Set(job.tasks.map(({ node }) => node)).size).toBe(3)
  await lab.json('download', String(id), 'search', '--task', 'driver')
  expect(Math.abs(lab.filesIn('search')['driver/best.txt'].split(' ')[1] - 3.7)).toBeLessThan(0.1)
})

test('a driver places tasks by node, rack and label, all on one rack, and off the nodes that it excludes', async ({
  lab,
}) => {
  await Promise.all([
    lab.node('a1', { rack: 'a', cpuMilli: 1000 }),
    lab.node('b1', { rack: 'b', cpuMilli: 2000 }),
    lab.node('b2', { rack: 'b', cpuMilli: 2000 }),
  ])
  await lab.node('fast', { label: 'ssd' })
  const asks = {
    named: '--node b2',
    racked: '--rack a',
    labelled: '--label ssd',
    together: '--same-rack --count 6',
    spared: '--count 6',
  }
  const id = await drive(lab, [
    'set -e',
    ...Object.entries(asks).flatMap(([name, where]) => [
      name === 'spared' ? 'labyard-driver exclude a1 b2' : '',
      `labyard-driver request ${name} ${SMALL} ${where} -- sleep 0.2`,
      `echo ${name} $(labyard-driver wait ${name} | cut -f 3 | sort -u)`,
    ]),
    'labyard-driver nodes | head -n 1',
  ])

  expect((await lab.ended(id)).state).toBe('succeeded')
  expect(await lab.log(id)).toBe(
    'named b2\nracked a1\nlabelled fast\ntogether b1 b2\nspared b1\na1\tready\ta\t-\n',
  )
})

test('a driver polls, reads logs, releases tasks, and takes the rest with it when it ends', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 2100 })
  const id = await drive(lab, [
    `labyard-driver request bad ${SMALL} --shell 'echo "分数 $X"; exit 3' --env X=7`,
    'labyard-driver wait bad; echo "status $?"; labyard-driver log bad',
    `labyard-driver request slow ${SMALL} --array 1-6 -- sleep 600`,
    'labyard-driver release slow/2 slow/6',
    'labyard-driver wait --any slow/1 slow/6 --json',
    'labyard-driver wait slow/2 | cut -f 2',
    gate('go'),
  ])
  await expect
    .poll(() => statesOf(lab, id))
    .toMatchObject({ 'slow/2': 'cancelled', 'slow/5': 'running', 'slow/6': 'cancelled' })

  machine.write('go', '')

  expect(await lab.ended(id)).toMatchObject({ state: 'succeeded', failedTasks: 1 })
  expect(await lab.log(id)).toBe(
    'bad\tfailed\tone\t3\nstatus 1\n分数 7\n[{"name":"slow/6","state":"cancelled","node":null,"exitCode":null}]\ncancelled\n',
  )
  expect(machine.running(/sleep 600/)).toEqual([])
})

test('requests outlast the controller and the driver, and run once however often they are repeated', async ({
  lab,
}) => {
  const machine = await lab.node('one')
  const request = (name) =>
    `labyard-driver request ${name} ${SMALL} --count 2 --shell 'echo ${name}$LABYARD_INDEX >>~/runs'`
  const id = await drive(
    lab,
    [
      request('a'),
      request('a'),
      'labyard-driver wait >/dev/null; : >~/first',
      gate('go'),
      ': >~/asking',
      request('b'),
      '[ -e ~/again ] || { : >~/again; exit 1; }',
      'labyard-driver wait | cut -f 1,2',
    ],
    { retries: 1 },
  )
  await expect.poll(() => machine.read('first')).toBe('')
  await lab.killController()
  machine.write('go', '')
  await expect.poll(() => machine.running(/labyard-driver request b/).length).toBe(1)

  await lab.serve()

  expect(await lab.ended(id)).toMatchObject({
    state: 'succeeded',
    taskCount: 5,
    tasks: { 0: { attempts: 2 } },
  })
  expect(machine.read('runs').split('\n').sort()).toEqual(['', 'a1', 'a2', 'b1', 'b2'])
  expect(await lab.log(id)).toBe(['a/1', 'a/2', 'b/1', 'b/2'].map((name) => `${name}\tsucceeded\n`).join(''))
})

test('a request is held to the member’s limits, and a task that is no driver cannot ask', async ({ lab }) => {
  await lab.node('one')
  await lab.editQueues((plan) => (plan.root.children[0].memberLimits = { activeTasks: 5, runningJobs: 1 }))
  const refused = [
    'big --cpus 64 -- true',
    'many --count 5 -- true',
    'lost --node none -- true',
    'ok -- false',
    '../x -- true',
    'x --cpu 1 -- true',
    'more --count 100000 -- true',
  ]
  const id = await drive(lab, [
    `labyard-driver request ok ${SMALL} --shell 'command -v labyard-driver || echo "none $LABYARD_ASKS"'`,
    ...refused.map((words) => `labyard-driver request ${words}; echo $?`),
    'labyard-driver wait ok >/dev/null; labyard-driver log ok',
  ])

  expect((await lab.ended(id)).taskCount).toBe(2)
  expect((await lab.log(id)).split('\n2\n')).toEqual([
    ...[
      'largest that fits',
      'only 5 tasks',
      'no node named none',
      'used for another request',
      'cannot name',
      "Unknown option '--cpu'",
      'may have 100,000',
    ].map((words) => expect.stringContaining(words)),
    'none \n',
  ])
})

test('drivers leave room for their tasks, so that none waits for ever', async ({ lab }) => {
  const machine = await lab.node('one')
  const lines = [
    gate('go'),
    'labyard-driver request work --count 2 --memory 32M -- true',
    'labyard-driver wait',
  ]
  const ids = []
  for (let drivers = 0; drivers < 5; drivers++) ids.push(await drive(lab, lines, { cpuMilli: 1000 }))
  expect((await lab.job(ids.at(-1))).waiting.code).toBe('driversLimit')

  machine.write('go', '')

  expect((await lab.call('jobs.wait', { ids })).map(({ state }) => state)).toEqual(Array(5).fill('succeeded'))
})
