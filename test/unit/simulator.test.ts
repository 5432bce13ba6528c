import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { inWords } from '../../src-main/contract/words'
import { problemOf } from '../../src-main/model/notices'
import { runScenario } from '../../src-main/simulator/scenario'
import { seeded } from '../lab/seeded'
import { oneQueue } from '../lab/virtual-lab'

const node = (more = {}) => ({ name: 'a', cpus: 4, memoryMiB: 1000, gpus: [], ...more })
const job = (more = {}) => ({ at: 0, seconds: 10, cpus: 1, memoryMiB: 100, ...more })
const CARD = { model: 'RTX', memoryMiB: 1000 }
const run = (jobs, more = {}) => runScenario({ nodes: [node()], jobs, ...more })
const spans = ({ tasks }) => tasks.map(({ job, start, end }) => [job, start, end])
const outcomes = ({ tasks }) => tasks.map(({ job, outcome }) => [job, outcome])

function refusalOf(scenario) {
  try {
    runScenario(scenario)
  } catch (error) {
    return inWords(problemOf(error))
  }
}

test('the example shares a card, takes room back from a borrower and refuses what fits nowhere', () => {
  const { tasks, unplaced, summary } = runScenario(
    JSON.parse(readFileSync('examples/scenario/afternoon.json', 'utf8')),
  )
  const [whole, share, otherShare] = [0, 1, 2].map((index) => tasks.find(({ job }) => job === index))
  expect(share.gpus).toEqual(otherShare.gpus)
  expect(share.gpus).not.toEqual(whole.gpus)
  expect(tasks.find(({ job }) => job === 4).start).toBe(615)
  expect(tasks.filter(({ job, outcome }) => job === 3 && outcome === 'finished')).toHaveLength(24)
  expect(unplaced).toMatchObject([{ job: 5, why: { code: 'fitsNoNode' } }])
  expect(summary.queues.map(({ name, preemptions }) => [name, preemptions > 0])).toEqual([
    ['root.speech', true],
    ['root.teaching', false],
    ['root.vision', false],
  ])
})

test('a task starts in the moment that another ends, and may have all of a node', () => {
  const result = run([
    job({ cpus: 4, memoryMiB: 1000, seconds: 2.5 }),
    job({ at: 1, cpus: 0 }),
    job({ at: 2.5, seconds: 0 }),
  ])
  expect(spans(result)).toEqual([
    [0, 0, 2.5],
    [1, 2.5, 12.5],
    [2, 2.5, 2.5],
  ])
  expect(result.summary.total).toMatchObject({ tasks: 3, meanWaitSeconds: 0.5, p95WaitSeconds: 1.5 })
})

test('with dropUnplaced, jobs are offered in file order, and one that is dropped keeps no room', () => {
  const jobs = [
    job({ cpus: 3 }),
    job({ cpus: 2, member: 'bo', priority: 5 }),
    job({ cpus: 1 }),
    job({ at: 10, cpus: 4 }),
  ]
  const result = run(jobs, { dropUnplaced: true })
  expect(spans(result)).toEqual([
    [0, 0, 10],
    [2, 0, 10],
    [3, 10, 20],
  ])
  expect(result.unplaced).toEqual([{ job: 1, why: null }])
})

test('time slices pause tasks, and their time stands still', () => {
  const jobs = [job({ cpus: 4, seconds: 100, timeLimitSeconds: 100 }), job({ cpus: 4, seconds: 30 })]
  const result = run(jobs, { queues: oneQueue({ ordering: 'roundRobin' }) })
  expect(spans(result)).toEqual([
    [0, 0, 130],
    [1, 60, 90],
  ])
  expect(outcomes(result)).toEqual([
    [0, 'finished'],
    [1, 'finished'],
  ])
})

describe('real use', () => {
  const using = (cpus, memoryMiB, at = 0) => ({ at, cpus, memoryMiB })

  test('too many busy threads slow a task, until its time limit', () => {
    const greedy = { use: [using(8, 100)] }
    expect(spans(run([job(greedy)]))).toEqual([[0, 0, 20]])
    expect(run([job({ ...greedy, timeLimitSeconds: 15 })]).tasks).toMatchObject([
      { end: 15, outcome: 'timeLimit' },
    ])
  })

  test('outside use holds a task back until its fall has been smoothed', () => {
    const { tasks } = run([job({ cpus: 4 })], { nodes: [node({ outside: [using(3, 0), using(0, 0, 600)] })] })
    expect(tasks[0].start).toBeGreaterThan(606)
    expect(tasks[0].start).toBeLessThan(630)
  })

  test('the guard stops the task that is furthest over, and the kernel acts only if none is', () => {
    const growing = (memoryMiB) => job({ use: [using(1, 100), using(1, memoryMiB, 5)] })
    expect(outcomes(run([growing(400), growing(580)]))).toEqual([
      [0, 'finished'],
      [1, 'guarded'],
    ])
    const nodes = [node({ outside: [using(0, 950, 5)] })]
    expect(outcomes(run([job()], { nodes }))).toEqual([[0, 'outOfMemory']])
  })

  test('a command is booked at what its last run used', () => {
    const hungry = (at) => job({ at, command: 'train', use: [using(1, 600)] })
    expect(spans(run([hungry(0), hungry(100), hungry(100)]))).toEqual([
      [0, 0, 10],
      [1, 100, 110],
      [2, 110, 120],
    ])
  })

  test('the guard may still stop it for being over its request', () => {
    const hungry = (at) => job({ at, command: 'train', use: [using(1, 600)] })
    const nodes = [node({ outside: [using(0, 500, 105)] })]
    expect(outcomes(run([hungry(0), hungry(100)], { nodes })).at(-1)).toEqual([1, 'guarded'])
  })
})

test('every job runs once for its length, and no node or card ever holds too much', () => {
  const some = (max) => fc.integer({ min: 0, max })
  const anyJob = fc.record({
    ...{ at: some(30), seconds: some(20), cpus: some(8).map((halves) => halves / 2), memoryMiB: some(1000) },
    ...{ member: fc.constantFrom('ada', 'bo'), queue: fc.constantFrom('x', 'y.z') },
    cards: fc.constantFrom({}, { gpus: 1 }, { gpus: 2 }, { gpuMemoryMiB: 400 }),
  })
  const nodes = [node(), node({ name: 'b', gpus: [CARD, CARD] })]
  fc.assert(
    fc.property(fc.array(anyJob, { maxLength: 40, size: 'max' }), (drawn) => {
      const jobs = drawn.map(({ cards, ...rest }) => ({ ...rest, ...cards }))
      const { tasks } = runScenario({ nodes, jobs })
      expect(tasks.map(({ job }) => job).sort((a, b) => a - b)).toEqual([...jobs.keys()])
      for (const { job, node, start, end } of tasks) {
        expect([start >= jobs[job].at, end - start]).toEqual([true, jobs[job].seconds])
        const beside = tasks.filter(
          (other) => other.node === node && other.start <= start && start < other.end,
        )
        const sum = (amount) => beside.reduce((total, task) => total + amount(jobs[task.job], task), 0)
        const onCard = (card) =>
          sum(({ gpuMemoryMiB = 1000 }, { gpus }) => (gpus.includes(card) ? gpuMemoryMiB : 0))
        expect(sum(({ cpus }) => cpus)).toBeLessThanOrEqual(4)
        expect(
          Math.max(
            sum(({ memoryMiB }) => memoryMiB),
            onCard(0),
            onCard(1),
          ),
        ).toBeLessThanOrEqual(1000)
      }
    }),
    seeded(60),
  )
})

test.each([
  [[], 'Give an object with "nodes" and "jobs"'],
  [{ nodes: [node(), node()], jobs: [] }, 'at nodes[1].name. Another node'],
  [{ nodes: [], jobs: [job(), job({ cpus: '2' })] }, 'at jobs[1].cpus. Give a number from 0 to 100,000'],
  [{ nodes: [], jobs: [job({ gpus: 2, gpuMemoryMiB: 5 })] }, 'part of one card'],
  [{ nodes: [], jobs: [job({ queue: 'x' }), job({ queue: 'x.y' })] }, 'at jobs[0].queue'],
  [{ nodes: [], jobs: [job({ queue: 'x' })], queues: oneQueue() }, 'at jobs[0].queue'],
  [{ nodes: [], jobs: [job({ tasks: 1e6 }), job()] }, '1,000,000 tasks'],
])('a bad scenario is refused with its place: %#', (scenario, words) => {
  expect(refusalOf(scenario)).toContain(words)
})

test('a key that means nothing is named', () => {
  expect(run([job({ gpu: 1 })]).notices).toEqual([{ code: 'scenarioKeysIgnored', params: { keys: ['gpu'] } }])
})
