// What a restored controller makes of the work that its record lacks.
import { expect, test } from 'vitest'
import { ENDLESS_SECONDS, World } from '../simulation/world'

const names = (node) => node.running.map(({ name }) => name)

/** A job that is held in the backup, and is let go after it. */
const withJobAfterBackup = (sizes, options, work) =>
  World.play(1, { sizes }, async (world) => {
    const job = world.submit({ seconds: ENDLESS_SECONDS }, { startAt: world.clock.time + 5000, ...options })
    await world.run(1000)
    world.backUp()
    await work(world, job, async () => await world.call('jobs.show', { id: job.id }))
  })

test('a cancel during the hold reaches the task that turns out to be running', () =>
  withJobAfterBackup([{}], {}, async (world, job, shown) => {
    await world.run(10_000)
    world.cut.add(world.nodes[0])
    world.restore()
    world.cancel(job)
    await world.run(1000)
    world.cut.clear()
    await world.run(60_000)
    expect(names(world.nodes[0])).toEqual([])
    expect(await shown()).toMatchObject({ state: 'cancelled', tasks: [{ node: 'n1', exitCode: 143 }] })
  }))

test('a task that is taken over keeps its GPU', () =>
  withJobAfterBackup([{ gpus: [{}, {}] }], { gpus: 1 }, async (world) => {
    await world.run(10_000)
    world.restore()
    world.submit({ seconds: 100 }, { gpus: 1 })
    await world.run(20_000)
    expect(world.nodes[0].running.map(({ order }) => order.env.CUDA_VISIBLE_DEVICES)).toEqual([
      'n1/0',
      'n1/1',
    ])
  }))

test('the room of a task that the record lacks is not given away until the admin stops it', () =>
  withJobAfterBackup([{ memoryMiB: 5000 }, { memoryMiB: 1500 }], { memoryMiB: 3500 }, async (world) => {
    world.submit({ seconds: ENDLESS_SECONDS }, { memoryMiB: 3500 })
    await world.run(10_000)
    world.cut.add(world.nodes[1])
    world.restore()
    await world.run(10_000)
    world.cut.clear()
    await world.run(60_000)
    expect(names(world.nodes[0])).toEqual(['job2'])
    await world.call('nodes.stopStrays', { name: 'n1' })
    await world.run(60_000)
    expect(names(world.nodes[0])).toEqual(['job1'])
  }))

test('a job that had ended, and was rerun since, is running', () =>
  withJobAfterBackup([{}], {}, async (world, job, shown) => {
    world.cancel(job)
    await world.run(1000)
    world.backUp()
    await world.call('jobs.rerun', { id: job.id })
    await world.run(10_000)
    world.restore()
    await world.run(10_000)
    expect(await shown()).toMatchObject({ state: 'running', cancelRequested: false })
  }))

test('a late node’s copy of a task that has been started anew is stopped', () =>
  withJobAfterBackup([{}, {}], {}, async (world) => {
    await world.run(10_000)
    const late = world.nodes.find(({ running }) => running.length > 0)
    world.cut.add(late)
    world.restore()
    world.releaseEarly()
    await world.run(10_000)
    expect(world.nodes.flatMap(names)).toEqual(['job1', 'job1'])
    world.cut.clear()
    await world.run(60_000)
    expect([names(late), world.nodes.flatMap(names)]).toEqual([[], ['job1']])
  }))

test('the result of an edited job is not given to its earlier version', () =>
  withJobAfterBackup([{}], {}, async (world, job, shown) => {
    world.edit(job, { seconds: 1 })
    await world.run(10_000)
    expect((await shown()).state).toBe('succeeded')
    world.restore()
    await world.run(10_000)
    expect(await shown()).toMatchObject({ state: 'cancelled', ending: { code: 'ranAsEdited' } })
    expect(world.nodes[0].runs).toHaveLength(1)
  }))
