import { expect, test } from 'vitest'
import { ClockedLab, HOUR, MINUTE, usageOf } from '../../lab/clocked-lab'

const near = (value) => expect.closeTo(value, 4)
const cpuHours = ({ rows }) => rows.map(({ member, queue, cpuMilli }) => [member, queue, cpuMilli.booked])

test('a job shows its average and peak against its request, before and after it ends', async () => {
  const lab = await ClockedLab.open()
  const id = await lab.submit()
  await lab.pass(90_000)
  lab.usage = usageOf({ cpuMilli: 3000, memoryMiB: 768 })
  await lab.pass(30_000)
  const expected = {
    cpuMilli: { average: 1500, averagePercent: 75, peak: 3000, peakPercent: 150 },
    memoryMiB: { average: 576, peak: 768, peakPercent: 75 },
    gpus: null,
    gpuMemoryMiB: null,
    kind: 'cpu',
  }
  expect(await lab.useOf(id)).toMatchObject(expected)
  await lab.endTasks()
  expect(await lab.useOf(id)).toMatchObject(expected)
})

test('a night with the laptop closed is booked on the right days, and the node’s total fills in the CPU', async () => {
  const lab = await ClockedLab.open()
  const id = await lab.submit()
  await lab.pass(10 * MINUTE)
  lab.stop()
  await lab.pass(14 * HOUR - 10 * MINUTE)
  await lab.start()
  const day = async (date) => (await lab.report({ from: date, to: date })).total.cpuMilli

  expect(await day('2026-03-10')).toMatchObject({ booked: 12, used: near(1 / 6), averagePercent: 50 })
  expect((await day('2026-03-11')).booked).toBe(16)
  expect((await lab.useOf(id)).memoryMiB.average).toBe(512)

  await lab.endTasks({ cpuSeconds: 14 * 3600 })
  expect(await day('2026-03-10')).toMatchObject({ booked: 12, used: near(6), averagePercent: near(50) })
  expect(await day('2026-03-11')).toMatchObject({ booked: 16, used: near(8) })
})

test('a crash counts nothing twice, and loses no booked time', async () => {
  const lab = await ClockedLab.open()
  await lab.submit()
  for (const minutes of [0.5, 2.25, 3.25]) {
    await lab.pass(minutes * MINUTE)
    lab.crash()
    await lab.start()
  }
  await lab.endTasks({ cpuSeconds: 360 })
  expect((await lab.report()).total.cpuMilli).toMatchObject({ booked: near(0.2), used: near(0.1) })
  expect(lab.store.use.meters().size).toBe(0)
})

test('a task that ended while its node was away is booked only until then, even if it was moved later', async () => {
  const lab = await ClockedLab.open()
  const id = await lab.submit()
  lab.reachable = false
  await lab.pass(6 * MINUTE)
  await lab.endTasks()
  await lab.pass(6 * MINUTE)
  await lab.call('jobs.move', { id, queue: 'b' })
  lab.reachable = true
  await lab.pass(MINUTE)
  const report = await lab.report()
  expect(cpuHours(report)).toEqual([['ada', 'root.a', near(0.2)]])
  expect(report.total.cpuMilli.used).toBeNull()
})

test('hours stay with the queue that they were spent in, and follow a member’s name', async () => {
  const lab = await ClockedLab.open()
  await lab.call('members.add', { name: 'bo', admin: true })
  const id = await lab.submit({ member: 'bo' })
  await lab.pass(6 * MINUTE)
  await lab.call('jobs.move', { id, queue: 'b' })
  await lab.pass(90_000)
  await lab.call('members.update', { name: 'bo', newName: 'cy' })
  await lab.pass(90_000)
  await lab.endTasks()
  expect(cpuHours(await lab.report())).toEqual([
    ['cy', 'root.a', near(0.2)],
    ['cy', 'root.b', near(0.1)],
  ])
  expect(lab.store.use.pastUse('cy', { command: { shell: 'train' } })).toBeDefined()

  await lab.call('members.remove', { name: 'cy' })
  await lab.call('members.add', { name: 'cy', admin: true })
  expect(await lab.call('use.pastRuns', { command: 'train' }, 'cy')).toBeNull()
  await lab.run(3 * MINUTE, { member: 'cy' })
  await lab.call('members.remove', { name: 'cy' })
  expect(cpuHours(await lab.report({ by: 'member' }))).toEqual([['cy (removed)', null, near(0.4)]])
})

test('steady readings cost one commit a minute', async () => {
  const lab = await ClockedLab.open()
  await lab.submit()
  await lab.pass(MINUTE)
  lab.commits = 0
  await lab.pass(10 * MINUTE)
  expect(lab.commits).toBe(10)
})

test('past runs are the caller’s own, of that command and folder, successful and measured', async () => {
  const lab = await ClockedLab.open()
  await lab.call('members.add', { name: 'bo' })
  lab.usage = usageOf({ cpuMilli: 3100, memoryMiB: 900, diskReadRate: 5, diskWriteRate: 2 })
  await lab.run(8 * MINUTE, { command: { argv: ['train'] } })
  lab.usage = usageOf({ memoryMiB: 9000 })
  await lab.run(MINUTE, {}, { exitCode: 1 })
  await lab.run(MINUTE, { workdir: 'other' })
  await lab.run(0)

  expect(await lab.call('use.pastRuns', { command: 'train\n' })).toMatchObject({
    runs: 1,
    suggestion: { cpuMilli: 3000, memoryMiB: 1280, gpuMemoryMiB: null, timeLimitSeconds: 1200 },
  })
  expect(await lab.call('use.pastRuns', { command: 'train' }, 'bo')).toBeNull()
  const past = lab.store.use.pastUse('ada', { command: { shell: 'train' } })
  expect(past).toEqual({ cpuMilli: 3100, memoryMiB: 900, diskRate: 7, kind: 'cpu' })
})

test('a bad period is refused at its field', async () => {
  const lab = await ClockedLab.open()
  for (const to of ['2026-02-30', '2026-13-01', '1/2/2026', ''])
    await expect(lab.report({ to })).rejects.toMatchObject({ problem: { code: 'badDate', field: 'to' } })
  await expect(lab.report({ from: '2027-01-01' })).rejects.toThrow('periodBackwards')
  expect(await lab.call('use.report')).toMatchObject({ from: '2026-03-01', to: '2026-03-10' })
})
