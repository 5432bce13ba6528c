import { expect, test } from 'vitest'
import { bucketOf, minuteOf, TIERS } from '../../../src-main/model/use-series'
import { ClockedLab, HOUR, MINUTE, usageOf } from '../../lab/clocked-lab'
import { indexes } from '../../lab/lab'

const linesOf = async (lab, of, range = 'hour') => (await lab.call('use.history', { of, range })).lines
const pointCount = (lab, where) => lab.store.connection.all(`SELECT 1 FROM points WHERE ${where}`).length

test('time without readings is a gap, and a coarse point goes on after a restart', async () => {
  const lab = await ClockedLab.open()
  const id = await lab.submit()
  await lab.pass(2 * MINUTE - 1)
  lab.stop()
  await lab.pass(2 * MINUTE + 1)
  lab.usage = usageOf({ memoryMiB: 1024 })
  await lab.start()
  await lab.pass(2 * MINUTE - 1)

  expect(await linesOf(lab, { job: id })).toMatchObject({
    usedMemory: [512, 512, null, null, 1024, 1024],
    askedCpu: [2000, 2000, null, null, 2000, 2000],
    gpuBusy: Array(6).fill(null),
  })
  const { tasksMemory, outsideCpu } = await linesOf(lab, { node: 'n' }, 'day')
  // The first of the 80 readings came before the task.
  expect(tasksMemory.slice(-2)).toEqual([null, expect.closeTo((39 * 512 + 40 * 1024) / 80, 1)])
  expect(outsideCpu.at(-1)).toBe(2000)
})

test('a queue counts what is below it, and its use is unknown while the node is away', async () => {
  const lab = await ClockedLab.open()
  await lab.submit({ cpuMilli: 6000, sweep: indexes(3) })
  const latest = async (queue) =>
    Object.fromEntries(
      Object.entries(await linesOf(lab, { queue })).map(([line, values]) => [line, values.at(-1)]),
    )
  await lab.pass(1.5 * MINUTE)
  expect(await latest('root')).toMatchObject({
    heldCpu: 6000,
    usedCpu: 1000,
    waitingCpu: 12_000,
    waitingTasks: 2,
  })
  expect(await latest('root.b')).toMatchObject({ heldCpu: 0, usedCpu: 0 })
  lab.reachable = false
  await lab.pass(MINUTE)
  expect(await latest('root.a')).toMatchObject({ heldCpu: 6000, usedCpu: null })
})

test('old points are thinned tier by tier, a few at a time', async () => {
  const lab = await ClockedLab.open()
  const minute = minuteOf(lab.time)
  for (const tier of TIERS)
    for (let job = 0; job < 1200; job++)
      lab.store.series.add(tier, bucketOf(minute, tier), `j${job}`, { samples: 1, values: [1] })
  const left = () => TIERS.map(({ step }) => pointCount(lab, `step = ${step} AND subject LIKE 'j%'`))
  lab.store.series.thin(TIERS[0], minute + 24 * 60)
  expect(left()).toEqual([700, 1200, 1200, 1200])

  for (const [days, expected] of [
    [1, [0, 1200, 1200, 1200]],
    [20, [0, 0, 0, 1200]],
    [360, [0, 0, 0, 0]],
  ]) {
    lab.time += days * 24 * HOUR
    await lab.pass(MINUTE)
    expect(left()).toEqual(expected)
  }
})

test('a short job leaves no point in the coarse tiers, and a removed node none at all', async () => {
  const lab = await ClockedLab.open()
  await lab.run(15 * MINUTE)
  expect(pointCount(lab, `subject = 'j1' AND step = 10`)).toBe(1)
  expect(pointCount(lab, `subject = 'j1' AND step > 10`)).toBe(0)
  expect(pointCount(lab, `subject = 'nn'`)).toBeGreaterThan(15)
  await lab.call('nodes.remove', { name: 'n', outputs: 'keep' })
  await lab.pass(2 * MINUTE)
  expect(pointCount(lab, `subject = 'nn'`)).toBe(0)
})
