import { expect, test } from 'vitest'
import { Refusal } from '../../src-main/model/notices'
import { World } from '../simulation/world'

const HOUR = 3_600_000
const inLab = (work) => World.play(1, { sizes: [{}] }, async (world) => (await world.run(1000), work(world)))

test('after 14 hours asleep, unannounced, the true result and end time are back within 5 s', () =>
  inLab(async (world) => {
    const job = world.submit({ seconds: 7200, code: 3 })
    await world.run(10_000)
    world.host.sleep(14 * HOUR)
    await world.run(14 * HOUR + 5000)

    const [{ end }] = world.nodes[0].runs
    const { tasks } = await world.call('jobs.show', { id: job.id })
    expect(tasks).toMatchObject([{ state: 'failed', exitCode: 3, endedAt: end.endedAt }])
  }))

/** When each try at connecting was made from now on, in seconds. All fail with `refusal`. */
async function triesAfter(world, refusal, work) {
  const { connector } = world.host.lab.context
  const [connect, tries] = [connector.connect, []]
  connector.connect = () => (tries.push(world.clock.time), Promise.reject(refusal))
  void world.host.lab.fleet.named('n1').connect()
  await work()
  connector.connect = connect
  return tries.map((time) => Math.round((time - tries[0]) / 1000))
}

test('a network failure is retried ever more slowly, and quickly again while a woken network comes up', () =>
  inLab(async (world) => {
    const tries = await triesAfter(world, new Refusal('hostUnreachable', { host: 'n1' }), async () => {
      await world.run(100_000)
      await world.call('nodes.retry')
      await world.run(3500)
    })
    expect(tries).toEqual([0, 1, 3, 7, 15, 31, 61, 91, 100, 101, 102, 103])
  }))

test('a refused login is not tried again, not even after a wake', () =>
  inLab(async (world) => {
    const tries = await triesAfter(
      world,
      new Refusal('loginRefused', { host: 'n1', user: 'ada' }),
      async () => {
        await world.run(100_000)
        world.host.sleep(HOUR)
        await world.run(2 * HOUR)
        await world.call('nodes.retry')
      },
    )
    expect(tries).toEqual([0])
  }))

test('an unconfirmed member can do nothing', () =>
  inLab(async (world) => {
    world.backUp()
    world.restore(false)
    const outcomes = []
    const tryList = () => world.host.call('jobs.list', {}, (outcome) => outcomes.push(outcome), 'bo')
    tryList()
    await world.call('members.confirm', { names: ['bo'] })
    tryList()
    await world.run(1000)
    expect(outcomes).toMatchObject([{ problem: { code: 'memberUnconfirmed' } }, { result: [] }])
  }))

test('a node whose disk has gone back to an old generation stands nobody down', () =>
  inLab(async (world) => {
    const [node] = world.nodes
    for (let starts = 0; starts < 12; starts++) {
      world.crash()
      world.start()
      await world.run(1000)
    }
    node.generations.length = 1
    await world.run(10_000)
    expect(await world.call('lab.status')).toMatchObject({ superseded: null, readyNodes: 1 })
  }))
