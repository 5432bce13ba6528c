import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { refusal, test } from './fixtures'

const stateOf = (lab, id) => async () => (await lab.job(id)).state
const nodeState = (lab) => async () => (await lab.call('nodes.list'))[0].state

test('after kill -9, every job has its true exit code, whole log and real end time, and ran once', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 3000 })
  const script = (name, code) =>
    `echo ${name} >>~/runs; echo before; ${gate(name)}; echo after; date +%s%3N >~/${name}.end; exit ${code}`
  const [early, late, limited, waiting] = [
    await lab.submit(script('early', 3)),
    await lab.submit(script('late', 0)),
    await lab.submit('echo limited >>~/runs; exec sleep 600', { timeLimitSeconds: 6 }),
    await lab.submit('echo waiting >>~/runs'),
  ]
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)
  await expect.poll(() => machine.read('runs').trim().split('\n')).toHaveLength(3)

  await lab.killController()
  machine.write('early', '')
  // The node enforces the limit by itself, which also puts seconds between the early end and the restart.
  await expect.poll(() => machine.running(/^sleep 600/)).toEqual([])
  await lab.serve()
  await expect.poll(stateOf(lab, late)).toBe('running')
  machine.write('late', '')

  const jobs = await Promise.all([early, late, limited, waiting].map((id) => lab.ended(id)))
  expect(jobs.map(({ tasks: [task] }) => [task.exitCode, task.ending.code])).toEqual([
    [3, 'exited'],
    [0, 'exited'],
    [143, 'timeLimit'],
    [0, 'exited'],
  ])
  expect([await lab.log(early), await lab.log(late)]).toEqual(['before\nafter\n', 'before\nafter\n'])
  expect(machine.read('runs').trim().split('\n').sort()).toEqual(['early', 'late', 'limited', 'waiting'])
  expect(Math.abs(jobs[0].endedAt - Number(machine.read('early.end')))).toBeLessThan(1500)
})

test('killing the controller again and again in a flood of launches loses no job and repeats none', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 32_000 })
  const runs = () => machine.read('runs')?.trim().split('\n').map(Number) ?? []
  const ids = []
  for (let round = 0; round < 6; round++) {
    await expect.poll(nodeState(lab)).toBe('ready')
    const submissions = Array.from({ length: 60 }, () =>
      lab.submit('echo $LABYARD_JOB_ID >>~/runs; exit $((LABYARD_JOB_ID % 5))'),
    )
    ids.push(...(await Promise.all(submissions)))
    // Each round dies at another depth of its launches.
    await expect.poll(() => runs().length, { interval: 1 }).toBeGreaterThanOrEqual(round * 70)
    await lab.killController()
    await lab.serve()
  }
  const jobs = await Promise.all(ids.map((id) => lab.ended(id)))
  expect(jobs.map(({ tasks }) => tasks[0].exitCode)).toEqual(ids.map((id) => id % 5))
  expect(runs().sort((a, b) => a - b)).toEqual(ids)
})

test('an unreachable node’s jobs are unknown and stay booked, and a cancel waits for it', async ({ lab }) => {
  const machine = await lab.node('one', { cpuMilli: 2000, unpluggable: true })
  const [finishing, cancelled] = [
    await lab.submit(`${gate('go')}; exit 5`),
    await lab.submit('exec sleep 600'),
  ]
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)

  machine.cable.unplug()
  await expect.poll(stateOf(lab, finishing)).toBe('unknown')
  await lab.call('jobs.cancel', { ids: [cancelled] })
  const next = await lab.submit('true')
  machine.write('go', '')

  expect(await lab.call('nodes.list')).toMatchObject([{ state: 'unreachable', booked: { cpuMilli: 2000 } }])
  expect(await lab.call('lab.status')).toMatchObject({ networkDown: true })
  expect(await lab.job(cancelled)).toMatchObject({ state: 'unknown', cancelRequested: true })
  expect((await lab.job(next)).waiting.code).toBe('nodesUnavailable')

  machine.cable.plugIn()
  expect((await lab.ended(finishing)).tasks[0].exitCode).toBe(5)
  expect((await lab.ended(cancelled)).state).toBe('cancelled')
  expect((await lab.ended(next)).state).toBe('succeeded')
  expect(machine.running(/^sleep 600/)).toEqual([])
})

test('a reboot fails what it cut short, keeps what had ended, and reruns nothing', async ({ lab }) => {
  const machine = await lab.node('one')
  const [cut, forgotten, done] = [
    await lab.submit('echo cut >>~/runs; sleep 600'),
    await lab.submit('echo forgotten >>~/runs; sleep 600'),
    await lab.submit(`echo done >>~/runs; ${gate('go')}; exit 9`),
  ]
  await expect.poll(() => machine.read('runs')?.trim().split('\n')).toHaveLength(3)
  const folderOf = async (id) => machine.path(`${(await lab.job(id)).tasks[0].folder}/..`)
  const [forgottenFolder, doneFolder] = [await folderOf(forgotten), await folderOf(done)]
  await lab.killController()
  machine.write('go', '')
  await expect.poll(() => readdirSync(doneFolder)).toContain('result')

  await expect.poll(() => existsSync(`${doneFolder}/../../agent/alive`)).toBe(true)
  await machine.cutPower()
  const cutAt = Date.now()
  // A power cut loses a claim that had not reached the disk.
  rmSync(forgottenFolder, { recursive: true })
  await machine.boot()
  await lab.serve()

  const endings = await Promise.all(
    [cut, forgotten, done].map(async (id) => (await lab.ended(id)).tasks[0].ending),
  )
  expect(endings).toMatchObject([
    { code: 'rebooted' },
    { code: 'rebooted' },
    { code: 'exited', params: { code: 9 } },
  ])
  expect(machine.read('runs').trim().split('\n')).toHaveLength(3)
  // They ended when they were last known to live, and not when that was found out.
  for (const id of [cut, forgotten]) expect((await lab.job(id)).endedAt).toBeLessThan(cutAt + 100)
  expect(readFileSync(`${await folderOf(cut)}/result`, 'utf8')).toMatch(/^rebooted - \S{36} \d+ - [\d.]+ -$/m)
})

test('only an unreachable node can be declared lost, and its strays are stopped if it comes back', async ({
  lab,
}) => {
  const machine = await lab.node('one', { unpluggable: true })
  const id = await lab.submit('exec sleep 600')
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)
  await expect(lab.call('nodes.declareLost', { name: 'one' })).rejects.toMatchObject(
    refusal('nodeIsConnected'),
  )
  machine.cable.unplug()
  await expect.poll(nodeState(lab)).toBe('unreachable')

  await lab.json('node', 'lost', 'one')

  expect(await lab.job(id)).toMatchObject({ state: 'failed', tasks: [{ ending: { code: 'lost' } }] })
  machine.cable.plugIn()
  await lab.json('node', 'reconnect', 'one')
  await expect.poll(() => machine.running(/^sleep 600/)).toEqual([])
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
})

test('removing a lost node clears it if it answers, and says what stays if it does not', async ({ lab }) => {
  const machines = [
    await lab.node('back', { unpluggable: true }),
    await lab.node('gone', { unpluggable: true }),
  ]
  for (const { cable } of machines) cable.unplug()
  await expect.poll(() => lab.call('lab.status')).toMatchObject({ readyNodes: 0 })
  for (const { name } of machines) await lab.call('nodes.declareLost', { name })
  machines[0].cable.plugIn()

  expect(await lab.json('node', 'remove', 'back')).toMatchObject({ leftBehind: null })
  expect((await lab.cli('node', 'remove', 'gone')).stdout).toContain('still in /home/lab/.labyard/')
  expect(machines.map((machine) => existsSync(machine.path('.labyard')))).toEqual([false, true])
})

test('a node whose Labyard folder is deleted is set up again, and its task is not rerun', async ({ lab }) => {
  const machine = await lab.node('one')
  const id = await lab.submit('echo ran >>~/runs; sleep 600')
  await expect.poll(() => machine.read('runs')).toBe('ran\n')
  rmSync(machine.path('.labyard'), { recursive: true })

  expect((await lab.ended(id)).tasks[0].ending.code).toBe('vanished')
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
  expect(machine.read('runs')).toBe('ran\n')
  await expect.poll(() => machine.running(/^sleep 600/)).toEqual([])
})

test('a second controller on the same data folder is refused', async ({ lab }) => {
  const second = await lab.cli('serve')
  expect(second.code).toBe(1)
  expect(second.stderr).toContain(`already using ${lab.data}`)
  expect((await lab.json('status')).pid).toBe(lab.pid)
})

test('with preemption and slices at work, kill -9 still lets every job finish exactly once', async ({
  lab,
}) => {
  const machines = [await lab.node('one', { cpuMilli: 2000 }), await lab.node('two', { cpuMilli: 2000 })]
  await lab.json('queue', 'add', 'owner', '--guarantee', '75', '--ordering', 'roundRobin')
  await lab.editQueues(({ root }) => Object.assign(root, { sliceSeconds: 1, graceSeconds: 1 }))
  const ids = []
  const submit = async (count, line, options) => {
    for (let job = 0; job < count; job++)
      ids.push(await lab.submit(`${line}; echo $LABYARD_JOB_ID >>~/finished`, options))
  }
  await submit(4, gate('go'), { restartable: true })
  await expect.poll(() => lab.call('lab.status')).toMatchObject({ runningTasks: 4 })
  await submit(6, gate('go'), { queue: 'owner' })

  for (const state of ['waiting', 'paused', 'paused']) {
    await expect
      .poll(async () => (await lab.call('jobs.list', { states: [state] })).length)
      .toBeGreaterThan(0)
    await lab.killController()
    await lab.serve()
  }
  await expect
    .poll(async () => (await lab.call('jobs.list', { states: ['waiting'] })).map(({ queue }) => queue))
    .toEqual(Array(3).fill('root.default'))
  for (const machine of machines) machine.write('go', '')

  expect((await lab.call('jobs.wait', { ids })).map(({ state }) => state)).toEqual(ids.map(() => 'succeeded'))
  const finished = machines.flatMap((machine) => machine.read('finished').trim().split('\n'))
  expect(finished.map(Number).sort((a, b) => a - b)).toEqual(ids)
})
