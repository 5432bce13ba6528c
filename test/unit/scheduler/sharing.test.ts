import { expect, test } from 'vitest'
import { percent, weight } from '../../../src-main/model/queues/config'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const amounts = (of) => ({
  unit: 'each',
  of: Object.fromEntries(Object.entries(of).map(([kind, value]) => [kind, { unit: 'amount', value }])),
})
const running = (...jobs) => jobs.map((job) => job.running)

test('a lone queue borrows up to its maximum, and the room comes back as tasks end', () => {
  const lab = new VirtualLab(planOf([queue('a', 25, { maximum: percent(75) }), queue('b', 75)]), {
    n: { cpus: 8 },
  })
  const a = lab.start({ queue: 'a', tasks: 100, seconds: 10 })
  expect([a.running, lab.why(a)]).toEqual([
    6,
    { code: 'queueAtMaximum', params: { queue: 'root.a', resource: 'cpuMilli', maximum: 6000 } },
  ])

  const b = lab.start({ queue: 'b', tasks: 100, seconds: 10 })
  expect(lab.why(b)).toMatchObject({
    code: 'borrowersHold',
    params: { borrowers: [{ member: 'ada', queue: 'root.a' }] },
  })
  lab.run(11)
  expect(running(a, b)).toEqual([2, 6])
})

test('what an idle queue leaves goes first to its siblings, and is divided by weight', () => {
  const children = [queue('x', weight(1)), queue('y', weight(3)), queue('idle', weight(4))]
  const lab = new VirtualLab(planOf([queue('p', 50, { children }), queue('other', 50)]), { n: { cpus: 16 } })
  const jobs = ['p.x', 'p.y', 'other'].map((name) => lab.submit({ queue: name, tasks: 100 }))
  lab.pass()
  expect(running(...jobs)).toEqual([2, 6, 8])
})

test('an amount is served before percentages, and carries the other resources with it', () => {
  const lab = new VirtualLab(
    planOf([queue('fixed', amounts({ cpuMilli: 4000 })), queue('a', 50), queue('b', 50)]),
    { n: { cpus: 16 } },
  )
  const jobs = ['fixed', 'a', 'b'].map((name) =>
    lab.submit({ queue: name, tasks: 100, cpus: 0.5, memoryMiB: 4096 }),
  )
  lab.pass()
  expect(running(...jobs)).toEqual([4, 6, 6])
})

test('queue priority decides who borrows, but not who gets a guarantee', () => {
  const plan = planOf([queue('low', 25), queue('high', 25, { priority: 1 }), queue('idle', 50)], {
    childOrder: 'priority',
  })
  const lab = new VirtualLab(plan, { n: { cpus: 8 } })
  const jobs = ['low', 'high'].map((name) => lab.submit({ queue: name, tasks: 100 }))
  lab.pass()
  expect(running(...jobs)).toEqual([2, 6])
})

test('a member’s weight multiplies their share', () => {
  const lab = new VirtualLab(oneQueue({ memberWeights: [{ member: 'bo', weight: 3 }] }), { n: { cpus: 8 } })
  const jobs = ['ada', 'bo'].map((member) => lab.submit({ member, tasks: 100 }))
  lab.pass()
  expect(running(...jobs)).toEqual([2, 6])
})

test('limits on running jobs and active tasks hold jobs, and the limit on accepted jobs refuses them', () => {
  const children = [queue('a', 50, { memberLimits: { activeTasks: 3 } }), queue('b', 50)]
  const plan = planOf(
    children,
    { limits: { acceptedJobs: 6 }, memberLimits: { runningJobs: 1 } },
    { namedLimits: [{ member: 'bo', runningJobs: 5 }] },
  )
  const lab = new VirtualLab(plan, { n: { cpus: 32 } })
  expect(() => lab.submit({ queue: 'a', tasks: 4 })).toThrow('tooManyTasks')
  const [, ada] = ['a', 'b'].map((name) => lab.start({ queue: name, seconds: 10 }))
  const [, second, third] = [2, 2, 1].map((tasks) =>
    lab.start({ queue: 'a', member: 'bo', tasks, seconds: 10 }),
  )

  expect(lab.why(ada)).toEqual({
    code: 'runningJobsLimit',
    params: { queue: 'root', member: 'ada', most: 1 },
  })
  expect([lab.why(second).code, third.running]).toEqual(['activeTasksLimit', 1])
  lab.submit({ queue: 'b' })
  expect(() => lab.submit({ queue: 'b', member: 'cy' })).toThrow('tooManyJobs')
  lab.run(10)
  expect([ada.running, second.running]).toEqual([1, 2])
})

test('a request that could never start is refused, unless the lab has no nodes yet', () => {
  const plan = planOf([queue('q', 25, { maximum: percent(25) }), queue('b', 75)])
  const empty = new VirtualLab(plan, {})
  expect(empty.why(empty.start({ cpus: 1000 })).code).toBe('noNodes')
  const lab = new VirtualLab(plan, {
    wide: { cpus: 16, memoryMiB: 1000 },
    deep: { cpus: 4, memoryMiB: 8000 },
  })
  expect(() => lab.submit({ queue: 'b', cpus: 5, memoryMiB: 4000 })).toThrow(
    /fitsNoNode.*"largest":{"cpuMilli":4000,"memoryMiB":8000/,
  )
  expect(() => lab.submit({ cpus: 6 })).toThrow('overQueueMaximum')
})

test('a new plan and a move take effect with jobs running, and a refused move changes nothing', () => {
  const lab = new VirtualLab(planOf([queue('a', 25, { maximum: percent(25) }), queue('b', 75)]), {
    n: { cpus: 8 },
  })
  const job = lab.start({ queue: 'a', tasks: 5 })
  lab.scheduler.configure(planOf([queue('a', 50, { maximum: percent(50) }), queue('b', 50)]))
  expect(lab.pass().jobs[0].running).toBe(4)
  lab.scheduler.updateJob({ ...job.demand, queue: 'root.b' })
  expect(lab.pass().jobs[0].running).toBe(5)

  expect(() => lab.scheduler.updateJob({ ...job.demand, queue: 'root.a' })).toThrow('queueAtMaximum')
  const used = (path) => lab.scheduler.ledger.partition('').share(path).used.cpuMilli
  expect([used('root.a'), used('root.b'), used('root')]).toEqual([0, 5000, 5000])
})

test('a running job cannot be moved past a limit on running jobs', () => {
  const lab = new VirtualLab(planOf([queue('a', 50), queue('b', 50, { limits: { runningJobs: 1 } })]), {
    n: {},
  })
  const [first, second] = [1, 2].map(() => ({ ...lab.start({ queue: 'a' }).demand, queue: 'root.b' }))
  lab.scheduler.updateJob(first)
  expect(() => lab.scheduler.updateJob(second)).toThrow('runningJobsLimit')
})
