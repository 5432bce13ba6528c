import { expect, test } from 'vitest'
import { storm } from '../simulation/storm'
import { World } from '../simulation/world'

const FIRST_SEED = Number(process.env.SEED ?? 1)
const SEEDS = Number(process.env.RUNS ?? 200)

test(
  `the guarantees hold through ${SEEDS} storms of faults, and all work ends after each`,
  { timeout: 0 },
  async () => {
    const total = { events: 0, runs: 0 }
    const failures = []
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS && failures.length < 10; seed++) {
      const world = await storm(seed).catch((error) => void failures.push(error.message))
      const runs = world?.nodes.flatMap((node) => node.runs) ?? []
      const counts = { ...world?.tally, events: world?.clock.events ?? 0, runs: runs.length }
      counts.paused = runs.filter(({ leaseUntil }) => leaseUntil).length
      for (const [what, times] of Object.entries(counts)) total[what] = (total[what] ?? 0) + times
    }
    if (process.env.RUNS) console.log(total)
    expect(failures).toEqual([])
    if (SEEDS >= 200) expect(Object.values(total).filter((times) => times > 20)).toHaveLength(17)
  },
)

test('a seed always gives the same storm', async () => {
  const story = async () => {
    const { nodes, clock } = await storm(7)
    return [clock.events, nodes.flatMap(({ runs }) => runs.map(({ order, end }) => [order.attemptId, end]))]
  }
  expect(await story()).toEqual(await story())
})

const BLOWS = {
  'the controller is killed': (world) => (world.crash(), world.start()),
  'the laptop sleeps': (world) => world.host.sleep(60_000),
  'the link is cut': (world) => world.cut.add(world.nodes[0]),
  'the node loses power': (world) => world.nodes[0].cutPower(30_000),
}

/** Strikes once at each step from a job's submission to its end. Returns how often it ran each time. */
async function atEveryStep(blow, options = {}) {
  const runs = []
  for (let step = 0, isOver = false; !isOver; step++) {
    const { nodes } = await World.play(1, { sizes: [{ gpus: [{}] }], ...options }, async (world) => {
      await world.run(1000)
      world.submit({ seconds: 0.05 }, { gpus: 1 })
      const last = world.clock.events + step
      await world.run(60_000, () => world.clock.events >= last)
      isOver = world.host.disk.prepare(`SELECT 1 FROM jobs WHERE state = 'succeeded'`).get() !== undefined
      blow(world)
      await world.run(45_000)
    })
    runs.push(nodes[0].runs.length)
  }
  return runs
}

test.each(Object.keys(BLOWS))('a job runs at most once if %s at any step of its launch', async (name) => {
  const runs = await atEveryStep(BLOWS[name])
  expect(runs.length).toBeGreaterThan(8)
  expect([Math.max(...runs), runs.at(-1)]).toEqual([1, 1])
})

test.each([
  ['claim', /ran twice|reported as cancelled/],
  ['commitOrder', /before it was on disk|is lost|twice|again/],
  ['fence', /superseded controller acted|two controllers act/],
])('the storms notice a broken %s', async (broken, complaint) => {
  const storms = async () => {
    for (let seed = 1; seed <= 200; seed++) await storm(seed, { broken })
  }
  await expect(storms()).rejects.toThrow(complaint)
})
