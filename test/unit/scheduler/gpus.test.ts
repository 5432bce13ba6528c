import { expect, test } from 'vitest'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const A100 = { model: 'NVIDIA A100-SXM4-80GB', memoryMiB: 80_000 }
const labWith = (...gpus) => new VirtualLab(oneQueue(), { n: { cpus: 32, gpus } })
const running = (process) => ({
  usedMiB: process.memoryMiB,
  processes: [{ name: 'python', account: 'bo', attemptId: null, display: false, ...process }],
})

test('shares fill one card before they start on another, and a whole card is never a shared one', () => {
  const lab = labWith({}, {})
  expect(lab.start({ gpuMemoryMiB: 10_000, tasks: 3 }).cards).toEqual(['n/0', 'n/0', 'n/1'])
  const whole = lab.start({ gpus: 1 })
  expect(lab.why(whole)).toMatchObject({ code: 'cardsBusy', params: { booked: 2, outside: 0 } })
})

test('a model is matched by whole words, and a request that no node could meet is refused with what there is', () => {
  const lab = labWith({ model: 'NVIDIA A10' }, A100, { model: 'NVIDIA GeForce RTX 4090' })
  const cardFor = (gpuModel) => lab.start({ gpuMemoryMiB: 100, gpuModel }).cards[0]
  expect(['a100', 'A10', 'rtx4090', '4090', 'A100 80GB'].map(cardFor)).toEqual([
    'n/1',
    'n/0',
    'n/2',
    'n/2',
    'n/1',
  ])
  for (const ask of [
    { gpus: 4 },
    { gpus: 2, gpuModel: 'a100' },
    { gpus: 1, gpuModel: 'a1' },
    { gpuMemoryMiB: 80_001 },
  ])
    expect(() => lab.submit(ask)).toThrow(/noSuchCards.*"NVIDIA A10"/)
})

test('whole cards are of one model where they can be, and the smallest that will do', () => {
  expect(labWith(A100, {}).start({ gpus: 1 }).cards).toEqual(['n/1'])
  expect(labWith(A100, {}, A100).start({ gpus: 2 }).cards).toEqual(['n/0', 'n/2'])
})

test('a card that someone computes on is not free until a while after, and a desktop only takes memory', () => {
  const lab = labWith({}, {})
  const desktop = running({ memoryMiB: 900, display: true })
  lab.observe('n', { cards: [running({ memoryMiB: 20_000 }), desktop] })
  const job = lab.start({ gpus: 1, tasks: 2 })
  expect([job.cards, lab.why(job).params]).toMatchObject([
    ['n/1'],
    { booked: 1, outside: 1, accounts: ['bo'] },
  ])
  expect([
    lab.start({ gpuMemoryMiB: 4001 }).running,
    lab.start({ gpuMemoryMiB: 4000, seconds: 1 }).running,
  ]).toEqual([0, 1])

  const idle = labWith({}).observe('n', { cards: [running({ memoryMiB: 500 })] })
  const next = idle.start({ gpus: 1 })
  expect([1, 2, 3].map(() => idle.observe('n') && next.running)).toEqual([0, 0, 1])
})

test.each([
  ['an unknown reading', { usedMiB: null, problem: { code: 'cardUnknown' } }],
  ['a process of unknown size', running({ memoryMiB: null })],
  ['memory that no listed process explains', { usedMiB: 20_000 }],
  ['work that no listed process explains', { usedMiB: 3000, busyPercent: 100 }],
  [
    'a desktop program that works it hard',
    { ...running({ memoryMiB: 1500, display: true }), busyPercent: 97 },
  ],
  ['a task that strayed', running({ memoryMiB: 500, attemptId: '1' })],
])('a card with %s is not handed out', (_, card) => {
  expect(
    labWith({})
      .observe('n', { cards: [card] })
      .start({ gpus: 1 }).running,
  ).toBe(0)
})

test('a share that outgrows its request counts at its use, and an exclusive card takes one share', () => {
  const lab = labWith({})
  lab.start({ gpuMemoryMiB: 4000 })
  lab.scheduler.observeUse([...lab.tasks.keys()][0], { cpuMilli: 0, memoryMiB: 0, gpuMemoryMiB: 21_000 })
  expect(lab.start({ gpuMemoryMiB: 4000 }).running).toBe(0)
  expect(
    labWith({})
      .observe('n', { cards: [{ exclusive: true }] })
      .start({ gpuMemoryMiB: 100, tasks: 2 }).running,
  ).toBe(1)
})

test('placement keeps GPUs usable: CPU work goes elsewhere, and single cards leave a node whole', () => {
  const lab = new VirtualLab(oneQueue(), {
    big: { cpus: 32, gpus: [{}, {}, {}, {}] },
    small: { gpus: [{}, {}] },
    plain: {},
  })
  expect(lab.start({ cpus: 4, tasks: 2 }).nodes).toEqual(['plain', 'plain'])
  expect(lab.start({ gpus: 1, tasks: 2 }).nodes).toEqual(['small', 'small'])
  expect(lab.start({ gpus: 4 }).running).toBe(1)
})

test('a stream of shares does not starve a task that needs a whole card', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'fifo' }), { n: { cpus: 32, gpus: [{}, {}, {}, {}] } })
  lab.start({ gpuMemoryMiB: 13_000, seconds: 10, tasks: 4 })
  const whole = lab.start({ gpus: 1, seconds: 10 })
  for (let step = 0; step < 20; step++)
    lab.run(lab.time + 3).start({ gpuMemoryMiB: 8000, seconds: 10, tasks: 4 })
  expect(whole.startedAt).toBe(10)
})

test('preemption for a whole card empties one card, and takes nothing where that would not help', () => {
  const halves = (restartable) => {
    const lab = new VirtualLab(planOf([queue('a', 10), queue('b', 90)]), { n: { cpus: 32, gpus: [{}, {}] } })
    const jobs = restartable.map((each, index) =>
      lab.run(index).start({ queue: 'a', gpuMemoryMiB: 11_000, restartable: each }),
    )
    const whole = lab.start({ queue: 'b', gpus: 1 })
    lab.run(60)
    return [jobs.map(({ preempted }) => preempted), whole.cards]
  }
  expect(halves([true, true, false, true])).toEqual([[1, 1, 0, 0], ['n/0']])
  expect(halves([false, true, false, true])).toEqual([[0, 0, 0, 0], []])
})

const LENDING = planOf([queue('a', 10), queue('b', 90)])

test('the card that a preemption is for is kept through the grace period', () => {
  const lab = new VirtualLab(LENDING, { n: { cpus: 16, gpus: [A100, {}] } })
  lab.start({ queue: 'a', cpus: 12, restartable: true })
  const owed = lab.run(5).start({ queue: 'b', cpus: 8, gpus: 1, gpuModel: 'A100' })
  const late = lab.run(10).start({ queue: 'a', gpus: 1, gpuModel: 'A100' })
  lab.run(60)
  expect([owed.cards, late.cards]).toEqual([['n/0'], []])
})

test('two claims for one model each take a task from a card of that model', () => {
  const lab = new VirtualLab(LENDING, { n: { cpus: 32, gpus: [A100, A100, {}, {}] } })
  const borrowers = ['A100', 'RTX'].map((gpuModel, time) =>
    lab.run(time).start({ queue: 'a', gpus: 1, gpuModel, tasks: 2, restartable: true }),
  )
  const owed = lab.run(5).start({ queue: 'b', gpus: 1, gpuModel: 'A100', tasks: 2 })
  lab.run(22)
  expect([owed.running, ...borrowers.map(({ preempted }) => preempted)]).toEqual([2, 2, 0])
})

test('small shares leave room beside them for the large ones that the lab has seen', () => {
  const lab = labWith(...Array(8).fill({ memoryMiB: 10_240 }))
  lab.start({ gpuMemoryMiB: 7000, seconds: 1, tasks: 16 })
  lab.run(10)
  // The fullest card with room would take three small ones, and three large ones would find no card.
  const jobs = [3000, 7000].map((gpuMemoryMiB) => lab.start({ gpuMemoryMiB, tasks: 8 }))
  expect(jobs.map(({ running }) => running)).toEqual([8, 8])
})

test('a task that any card would do leaves free the model that others ask for', () => {
  for (const nodes of [
    { a: { gpus: [A100] }, b: { gpus: [{}] } },
    { b: { gpus: [{}] }, a: { gpus: [A100] } },
  ]) {
    const lab = new VirtualLab(oneQueue(), nodes)
    lab.start({ gpus: 1, gpuModel: 'A100', seconds: 1 })
    expect(lab.run(5).start({ gpus: 1 }).nodes).toEqual(['b'])
  }
})

test('a task that needs many CPUs for its card goes where it strands no other card', () => {
  const lab = new VirtualLab(oneQueue(), {
    thin: { cpus: 16, gpus: [{}, {}] },
    fat: { cpus: 64, gpus: [{}, {}, {}] },
  })
  expect(lab.start({ gpus: 1, cpus: 16 }).nodes).toEqual(['fat'])
})
