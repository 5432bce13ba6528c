import { expect, test } from 'vitest'
import { percent } from '../../../src-main/model/queues/config'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

function startOrder(settings, jobs) {
  const lab = new VirtualLab(oneQueue(settings), { n: { cpus: 1 } })
  for (const job of jobs) lab.submit({ seconds: job.timeLimitSeconds ?? 10, ...job })
  return lab.run().idsOf('start')
}

test('fair takes turns between members, and priority reorders only a member’s own jobs', () => {
  expect(startOrder({}, [{}, {}, { priority: 9 }, { member: 'bo' }, { member: 'bo' }])).toEqual([
    3, 4, 1, 5, 2,
  ])
})

test('fair shares a member’s part between their jobs', () => {
  const lab = new VirtualLab(oneQueue(), { n: { cpus: 8 } })
  for (const member of ['ada', 'ada', 'bo']) lab.submit({ member, tasks: 50 })
  expect(lab.pass().jobs.map((job) => job.running)).toEqual([2, 2, 4])
})

test('FIFO goes by priority and then age, unless priorities are off', () => {
  const jobs = [{}, { member: 'bo', priority: -1 }, {}, { member: 'cy', priority: 5 }]
  expect(startOrder({ ordering: 'fifo' }, jobs)).toEqual([4, 1, 3, 2])
  expect(startOrder({ ordering: 'fifo', priorities: false }, jobs)).toEqual([1, 2, 3, 4])
})

test('in strict FIFO nothing overtakes, and the reason names the job ahead', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'strictFifo' }), { a: { cpus: 4 }, b: { cpus: 1 } })
  const [, large, small] = [{ cpus: 2 }, { cpus: 4 }, { restartable: true }].map((job) =>
    lab.start({ seconds: 10, ...job }),
  )
  expect(lab.why(small)).toEqual({ code: 'behindInLine', params: { id: large.id } })
  lab.run()
  expect([large.startedAt, small.startedAt]).toEqual([10, 10])
})

test('oldest-first between queues makes the whole lab FIFO', () => {
  const lab = new VirtualLab(
    planOf([queue('a', 90), queue('b', 10)], { ordering: 'fifo', childOrder: 'age' }),
    { n: { cpus: 2 } },
  )
  for (const name of 'bbbaab') lab.submit({ queue: name, seconds: 10 })
  expect(lab.run().idsOf('start')).toEqual([1, 2, 3, 4, 5, 6])
})

test('DRF weighs a job’s share by its priority', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'drf' }), { n: { cpus: 8 } })
  for (const priority of [0, 2]) lab.submit({ priority, tasks: 50 })
  expect(lab.pass().jobs.map((job) => job.running)).toEqual([2, 6])
})

test('shortest first goes by time limit, else by past runs, and puts the unknown last', () => {
  const jobs = [{}, { timeLimitSeconds: 300 }, { pastSeconds: 100 }, { timeLimitSeconds: 20 }]
  expect(startOrder({ ordering: 'shortestFirst' }, jobs)).toEqual([4, 3, 2, 1])
})

test('a flood of short jobs delays another member’s long one by no more than its length', () => {
  const flood = Array(200).fill({ timeLimitSeconds: 10 })
  const order = startOrder({ ordering: 'shortestFirst' }, [...flood, { member: 'bo', timeLimitSeconds: 300 }])
  expect(order.indexOf(201)).toBeGreaterThan(20)
  expect(order.indexOf(201)).toBeLessThanOrEqual(30)
})

test('waiting raises a long job above its own member’s newer short ones', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'shortestFirst' }), { n: { cpus: 1 } })
  const long = lab.submit({ timeLimitSeconds: 300, seconds: 300 })
  for (let time = 10; time < 1000; time += 10) {
    lab.submit({ timeLimitSeconds: 11, seconds: 11 })
    lab.run(time)
  }
  expect(long.startedAt).toBeGreaterThan(250)
  expect(long.startedAt).toBeLessThan(350)
})

test('round robin pauses and resumes in turn, and every task gets its whole running time', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'roundRobin', sliceSeconds: 10 }), { n: { cpus: 1 } })
  for (let job = 0; job < 3; job++) lab.submit({ seconds: 25 })
  const turns = lab
    .run()
    .events.filter(({ kind }) => kind !== 'pause')
    .map(({ job, time }) => `${job.id}@${time}`)
  expect(turns).toEqual(['1@0', '2@10', '3@20', '1@30', '2@40', '3@50', '1@60', '2@65', '3@70'])
})

test('under round robin a preempted job stands behind a younger one that has waited longer', () => {
  const plan = planOf(['a', 'b'].map((name) => queue(name, 50, { ordering: 'roundRobin' })))
  const lab = new VirtualLab(plan, { n: { cpus: 8 } })
  lab.start({ queue: 'a', cpus: 6, seconds: 300 })
  lab.run(1).start({ queue: 'a', cpus: 6, seconds: 100, restartable: true })
  lab.run(2).start({ queue: 'b', cpus: 4, seconds: 20, restartable: true })
  const younger = lab.run(12).start({ queue: 'a', cpus: 6, seconds: 100 })
  lab.run()
  expect(younger.startedAt).toBe(155)
})

test('a paused task keeps its memory, so no more take turns than fit', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'roundRobin', sliceSeconds: 10 }), {
    n: { cpus: 1, memoryMiB: 2000 },
  })
  const jobs = [1, 2, 3].map(() => lab.submit({ memoryMiB: 1000, seconds: 30 }))
  lab.run()
  expect(jobs[1].startedAt).toBe(10)
  expect(jobs[2].startedAt).toBeGreaterThanOrEqual(jobs[0].endedAt)
})

test('round robin also takes turns under a queue’s maximum, and pauses nobody else’s task', () => {
  const plan = planOf([queue('q', 25, { ordering: 'roundRobin', maximum: percent(25) }), queue('other', 75)])
  const lab = new VirtualLab(plan, { n: { cpus: 4 } })
  for (const name of ['other', 'q', 'q']) lab.submit({ queue: name })
  expect(lab.run(130).idsOf('pause')).toEqual([2, 3])
})

test('round robin also pauses a task that uses more CPUs than it asked for', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'roundRobin' }), { n: { cpus: 4 } })
  lab.start()
  lab.scheduler.observeUse([...lab.tasks.keys()][0], { cpuMilli: 4000, memoryMiB: 1 })
  lab.submit({ cpus: 2 })
  expect(lab.run(70).idsOf('start')).toEqual([1, 2])
})

test('a paused task may finish under strict FIFO, since the job ahead may need its memory', () => {
  const lab = new VirtualLab(oneQueue({ ordering: 'roundRobin' }), { n: { cpus: 1, memoryMiB: 4000 } })
  for (const job of [{ memoryMiB: 2000 }, { memoryMiB: 3000, priority: 1 }, {}])
    lab.start({ seconds: 100, ...job })
  expect(lab.run(70).idsOf('pause')).toEqual([1])
  lab.scheduler.configure(oneQueue({ ordering: 'strictFifo' }))
  expect(lab.run().jobs.map(({ finished }) => finished)).toEqual([1, 1, 1])
})
