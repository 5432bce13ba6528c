import { expect, test } from 'vitest'
import { percent } from '../../../src-main/model/queues/config'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const halves = (settings = {}, rootSettings = {}) =>
  planOf([queue('a', 50, settings), queue('b', 50)], rootSettings)

test.for(['a', 'b'])('a large task in queue %s is not starved by a stream of small ones', (name) => {
  const lab = new VirtualLab(halves(), { n: { cpus: 4 } })
  for (const seconds of [7, 11, 13, 17]) lab.submit({ queue: 'a', seconds, tasks: 200 })
  const large = lab.pass().submit({ queue: name, member: 'bo', cpus: 4, seconds: 5 })
  lab.run(10)
  expect(large.running).toBe(0)
  lab.run(100)
  expect(large.startedAt).toBeLessThanOrEqual(40)
})

function reserved() {
  const lab = new VirtualLab(oneQueue({ ordering: 'fifo' }), { n: { cpus: 4 } })
  lab.start({ cpus: 2, seconds: 100, timeLimitSeconds: 100 })
  return { lab, large: lab.start({ cpus: 4, seconds: 1 }) }
}

test('a reserved node takes only work that ends before the reservation starts', () => {
  const { lab, large } = reserved()
  const [endless, long, short] = [undefined, 101, 99].map((limit) =>
    lab.start({ timeLimitSeconds: limit, seconds: 99 }),
  )
  expect([endless.running, long.running, short.running]).toEqual([0, 0, 1])
  expect([lab.why(large), lab.why(long)]).toMatchObject([
    { code: 'hasReservation', params: { node: 'n' } },
    { code: 'roomIsReserved', params: { node: 'n', id: large.id } },
  ])
  lab.run()
  expect(large.startedAt).toBe(100)
})

test('restartable work backfills, and gives way only when that lets the reservation start', () => {
  const { lab, large } = reserved()
  const filler = lab.start({ restartable: true, seconds: 500, tasks: 2 })
  lab.run(99)
  expect([filler.running, filler.preempted]).toEqual([2, 0])
  lab.run()
  expect([filler.preempted, large.startedAt, filler.finished]).toEqual([2, 115, 2])
})

test('a reservation does not hold back a member who has far less than its holder', () => {
  const lab = new VirtualLab(oneQueue(), { n: { cpus: 8 } })
  for (const cpus of [5, 6, 1]) lab.start({ cpus })
  expect(lab.why(lab.jobs[1]).code).toBe('hasReservation')
  expect(lab.start({ member: 'bo' }).running).toBe(1)
})

test('a guarantee is taken back after the grace period, from the youngest, and the losers run again', () => {
  const lab = new VirtualLab(halves(), { n: { cpus: 4 } })
  for (let time = 1; time <= 4; time++) {
    lab.submit({ queue: 'a', restartable: true, seconds: 100 })
    lab.run(time)
  }
  const owner = lab.start({ queue: 'b', tasks: 4, seconds: 50 })
  lab.run(6)
  expect([lab.idsOf('preempt'), lab.why(owner).code]).toEqual([[4, 3], 'preempting'])
  lab.run(21)
  expect(owner.running).toBe(2)
  expect(lab.run().jobs.map(({ finished }) => finished)).toEqual([1, 1, 1, 1, 4])
})

test.for([
  [{}, false, 0],
  [{ preemptible: 'any' }, false, 1],
  [{ preemptible: 'off' }, true, 0],
])('with %o and restartable %s, %i task is taken', ([settings, restartable, taken]) => {
  const lab = new VirtualLab(halves(settings), { n: { cpus: 4 } })
  const borrower = lab.start({ queue: 'a', tasks: 4, restartable })
  lab.submit({ queue: 'b' })
  expect([lab.run(60).idsOf('preempt').length, borrower.running]).toEqual([taken, 4 - taken])
})

test('one larger task is taken rather than several small ones', () => {
  const lab = new VirtualLab(halves(), { n: { cpus: 8 } })
  for (const cpus of [3, 1, 1, 1, 1, 1]) lab.start({ queue: 'a', cpus, restartable: true })
  lab.submit({ queue: 'b', cpus: 3 })
  expect(lab.run(60).idsOf('preempt')).toEqual([1])
})

test('no task is taken whose loss would not let the waiting one start', () => {
  const lab = new VirtualLab(halves(), { x: { cpus: 4 }, y: { cpus: 4 } })
  for (const node of 'xy')
    for (const restartable of [true, false])
      lab.start({ queue: 'a', cpus: 2, restartable, placement: { node } })
  const owner = lab.submit({ queue: 'b', cpus: 3 })
  expect([lab.run(600).idsOf('preempt'), lab.why(owner).code]).toEqual([[], 'borrowersHold'])
})

test('two tasks that are each larger than their guarantee do not preempt each other in turn', () => {
  const lab = new VirtualLab(halves(), { n: { cpus: 4 } })
  for (const name of 'ab') lab.start({ queue: name, cpus: 4, restartable: true, seconds: 100 })
  expect(lab.run().idsOf('preempt')).toEqual([])
})

test('a queue takes its guarantee from a sibling that has filled their parent’s maximum', () => {
  const plan = planOf([
    queue('p', 50, { maximum: percent(50), children: [queue('x', 50), queue('y', 50)] }),
    queue('idle', 50),
  ])
  const lab = new VirtualLab(plan, { n: { cpus: 8 } })
  const jobs = ['p.x', 'p.y'].map((name) => lab.start({ queue: name, tasks: 8, restartable: true }))
  lab.run(30)
  expect(jobs.map(({ running }) => running)).toEqual([2, 2])
})

test('the timeout for a guarantee is waited out first', () => {
  const lab = new VirtualLab(halves({}, { guaranteeTimeoutSeconds: 30, graceSeconds: 5 }), { n: { cpus: 4 } })
  lab.start({ queue: 'a', tasks: 4, restartable: true })
  const owner = lab.run(10).submit({ queue: 'b' })
  lab.run(100)
  expect(owner.startedAt).toBe(45)
})

test('a member who stays under the threshold of their fair share is brought up to it', () => {
  const lab = new VirtualLab(oneQueue({ fairShareTimeoutSeconds: 60 }), { n: { cpus: 8 } })
  const first = lab.start({ tasks: 50, restartable: true })
  const second = lab.run(10).submit({ member: 'bo', tasks: 50, restartable: true })
  expect(lab.run(69).idsOf('preempt')).toEqual([])
  lab.run(1000)
  expect([first.running, second.running]).toEqual([6, 2])
  // The timeout, the grace period, and up to a second until the shortfall is first seen.
  expect(second.startedAt - 10).toBeOneOf([75, 76])
})

test('a reservation behind a task that never ends moves to a node that empties', () => {
  const lab = new VirtualLab(oneQueue(), { a: { cpus: 4 }, b: { cpus: 4 } })
  lab.start({ member: 'cy', placement: { node: 'a' } })
  for (const seconds of [70, 80, 90, 100])
    lab.submit({ member: 'bo', seconds, tasks: 500, placement: { node: 'b' } })
  const large = lab.pass().submit({ cpus: 4 })
  lab.submit({ member: 'bo', seconds: 100, tasks: 500 })
  lab.run(1000)
  expect(large.nodes).toEqual(['b'])
})

test('a task that backfilled owes nothing to a later reservation', () => {
  const { lab, large } = reserved()
  lab.start({ restartable: true, cpus: 2 })
  lab.scheduler.setWaiting(large.id, 0)
  lab.run(200)
  for (const cpus of [4, 1]) lab.submit({ cpus })
  expect(lab.run(1000).idsOf('preempt')).toEqual([])
})

test('a small queue gets its guarantee although that is within a large one’s tolerance', () => {
  const lab = new VirtualLab(planOf([queue('a', 92), queue('b', 8)]), { n: { cpus: 100 } })
  const jobs = ['a', 'b'].map((name) => lab.start({ queue: name, tasks: 100, restartable: true }))
  lab.run(100)
  expect(jobs.map(({ running }) => running)).toEqual([92, 8])
})

test('measuring noise costs no extra task', () => {
  const lab = new VirtualLab(halves(), { n: { cpus: 4 } })
  lab.start({ queue: 'a', tasks: 4, restartable: true })
  for (const booking of lab.tasks.keys()) lab.scheduler.observeUse(booking, { cpuMilli: 1010, memoryMiB: 1 })
  lab.submit({ queue: 'b' })
  expect(lab.run(60).idsOf('preempt')).toHaveLength(1)
})
