import { expect, test } from 'vitest'
import { percent } from '../../../src-main/model/queues/config'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const DESK = { desk: { cpus: 8, dedicated: false } }
const using = (cpuMilli, memoryMiB) => ({ cpuMilli, memoryMiB, diskReadRate: 0, diskWriteRate: 0 })
const repeat = (times, step) => Array.from({ length: times }, step)

test('outside CPU load holds work back at once and lets it in gradually, except on a dedicated node', () => {
  const lab = new VirtualLab(oneQueue(), { ...DESK, server: { cpus: 8 } })
  for (const name of ['desk', 'server']) lab.observe(name, { cpuMilli: 7900 })
  const job = lab.start({ tasks: 100 })
  expect([job.running, lab.why(job)]).toMatchObject([
    8,
    { code: 'outsideUse', params: { node: 'desk', resource: 'cpuMilli' } },
  ])
  expect(repeat(7, () => lab.observe('desk', { cpuMilli: 50 }) && job.running)).toEqual([
    8, 8, 12, 14, 15, 15, 16,
  ])
})

test('a load that pauses for two readings at a time never lets work in', () => {
  const lab = new VirtualLab(oneQueue(), DESK).observe('desk', { cpuMilli: 8000 })
  const job = lab.start({ tasks: 8 })
  repeat(30, (_, step) => lab.observe('desk', { cpuMilli: step % 3 === 2 ? 8000 : 0 }))
  expect(job.running).toBe(0)
})

test('a reserve comes on top of outside use', () => {
  const lab = new VirtualLab(oneQueue(), { desk: { ...DESK.desk, reserveCpuMilli: 2000 } })
  expect(lab.observe('desk', { cpuMilli: 1000 }).start({ tasks: 9 }).running).toBe(5)
})

test('a task counts at its use, and keeps that room through a short dip', () => {
  const lab = new VirtualLab(oneQueue(), { n: { memoryMiB: 8000 } })
  lab.start({ memoryMiB: 1000 })
  const use = (memoryMiB) => lab.scheduler.observeUse([...lab.tasks.keys()][0], using(0, memoryMiB))
  use(6000)
  const job = lab.start({ memoryMiB: 3000 })
  expect(lab.why(job)).toMatchObject({ code: 'resourcesBooked', params: { mostFree: 2000 } })
  expect(repeat(3, () => (use(500), lab.pass(), job.running))).toEqual([0, 0, 1])
})

test('a crowded desk and a thrashing node take nothing more, but a node that only tasks fill does', () => {
  const lab = new VirtualLab(oneQueue(), { desk: { cpus: 40, dedicated: false } })
  lab.start({ cpus: 37 })
  lab.scheduler.observeUse([...lab.tasks.keys()][0], using(37_000, 1))
  expect(lab.start().running).toBe(1)
  lab.observe('desk', { cpuMilli: 1000 })
  expect(lab.why(lab.start())).toEqual({
    code: 'underPressure',
    params: { node: 'desk', resource: 'cpuMilli' },
  })

  const thrashing = new VirtualLab(oneQueue(), { n: {} }).observe('n', { pressure: { memory: 40, io: 0 } })
  expect(thrashing.why(thrashing.start()).params.resource).toBe('memoryMiB')
})

test.each([
  ['diskRate', { diskWriteRate: 700 }],
  ['networkRate', { receiveRate: 700 }],
])(
  'a declared %s fits beside what is measured and booked, and holds back nothing else',
  (resource, reading) => {
    const lab = new VirtualLab(oneQueue(), DESK).observe('desk', reading)
    const job = lab.start({ [resource]: 200, tasks: 9 })
    expect([job.running, lab.why(job)]).toMatchObject([
      1,
      { code: 'trafficFull', params: { resource, used: 900 } },
    ])
    expect(lab.start().running).toBe(1)
    repeat(12, () => lab.observe('desk'))
    expect(job.running).toBe(5)
  },
)

test('a disk that stalls its users holds back only the tasks that are known to need it', () => {
  const lab = new VirtualLab(oneQueue(), DESK)
  lab.observe('desk', { diskBusyPercent: 100, pressure: { memory: 0, io: 60 } })
  const reader = lab.start({ expected: { diskRate: 100 } })
  expect([lab.why(reader), lab.start().running]).toMatchObject([
    { code: 'underPressure', params: { resource: 'diskRate' } },
    1,
  ])
})

test('a task that needs the whole disk is not starved by a stream of smaller ones', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'fifo' }), DESK)
  lab.start({ diskRate: 300, seconds: 10 })
  const large = lab.start({ diskRate: 5000, seconds: 10 })
  repeat(20, () => lab.run(lab.time + 4).start({ diskRate: 300, seconds: 10 }))
  expect(large.startedAt).toBe(10)
})

test('earlier runs book the memory and CPUs that a request leaves out', () => {
  const lab = new VirtualLab(oneQueue(), { n: { cpus: 8, memoryMiB: 8000 } })
  expect(lab.start({ expected: { memoryMiB: 3000 }, tasks: 5 }).running).toBe(2)
  const threaded = new VirtualLab(oneQueue(), { n: { cpus: 8 } })
  expect(threaded.start({ expected: { cpuMilli: 4000 }, tasks: 5 }).running).toBe(2)
})

test('a task grows only into free room within its maximum, and what it gives up is used at once', () => {
  const plan = planOf([queue('small', 25, { maximum: percent(50) }), queue('q', 75)])
  const lab = new VirtualLab(plan, { n: { cpus: 8, memoryMiB: 8000 } })
  lab.start({ queue: 'small', cpus: 2, memoryMiB: 2000 })
  const [booking] = lab.tasks.keys()
  const resize = (cpus, memoryMiB) => () =>
    lab.scheduler.resize(booking, { cpuMilli: cpus * 1000, memoryMiB }, 0)
  lab.scheduler.observeUse(booking, using(100, 1500))
  expect(resize(5, 2000)).toThrow('queueAtMaximum')
  expect(resize(2, 1000)).toThrow('belowItsUse')
  resize(3, 3000)()
  const rest = lab.start({ tasks: 9 })
  expect(rest.running).toBe(5)
  expect(resize(4, 3000)).toThrow('noRoomToGrow {"node":"n","resource":"cpuMilli","most":3000}')
  resize(1, 3000)()
  expect(lab.pass() && rest.running).toBe(7)
})

test('a paused task is resumed on a node that takes nothing new', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'roundRobin', sliceSeconds: 5 }), { n: { cpus: 1 } })
  const jobs = [lab.submit({ seconds: 20 }), lab.submit({ seconds: 20 })]
  lab.run(7).scheduler.setReady('n', false, { reachable: true })
  expect(lab.run(100) && jobs.map(({ finished }) => finished)).toEqual([1, 1])
})

test('a guarantee is taken back from borrowers who also fill the disk', () => {
  const lab = new VirtualLab(planOf([queue('a', 10), queue('b', 90)]), { n: { cpus: 8 } })
  const borrower = lab.start({ queue: 'a', diskRate: 110, tasks: 8, restartable: true })
  const owed = lab.run(5).start({ queue: 'b', diskRate: 400 })
  lab.run(60)
  expect([owed.running, borrower.preempted]).toEqual([1, 3])
})

test('an idle system’s own memory does not keep a task from having all that is offered', () => {
  const lab = new VirtualLab(oneQueue(), { n: { memoryMiB: 10_000 } })
  const { node } = lab.scheduler.host('n')
  lab.scheduler.setNode({ ...node, settings: { ...node.settings, memoryMiB: undefined } })
  expect(lab.observe('n', { availableMemoryMiB: 9700 }).start({ memoryMiB: 9000, seconds: 1 }).running).toBe(
    1,
  )
  lab.run(2).observe('n', { availableMemoryMiB: 8000 }).start({ memoryMiB: 1000 })
  expect(lab.why(lab.start({ memoryMiB: 9000 }))).toMatchObject({
    code: 'outsideUse',
    params: { outside: 2000 },
  })
})
