import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { DEFAULTS, percent, weight } from '../../../src-main/model/queues/config'
import { memberLimit } from '../../../src-main/model/queues/limits'
import { percentOf } from '../../../src-main/model/queues/shares'
import { updateFairShares } from '../../../src-main/scheduler/queues/fair-shares'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const FILE = new URL('../../../../shared/yarn/cases.json', import.meta.url)
const { cases } = existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : { cases: [] }

/** These are about Hadoop's notation, so the importer's tests run them. */
const THROUGH_THE_IMPORTER = [
  'capacity-tree',
  'sibling-sum',
  'label-guarantee',
  'acl-parse',
  'acl-check',
  'resource-string',
]

/** Where Labyard chooses otherwise. */
const LABYARD_VALUES = {
  // It takes at once the tasks that let waiting ones start, instead of a small part in each of many rounds.
  'preempt-default-pace': { preempt: { A: 500, B: 0 } },
  // CPUs are shared in thousandths, so nothing has to be rounded up.
  'fair-integer-overshoot': { shares: [0.5, 0.5] },
}

const BY_MEMORY = { compareBy: 'memory' }
const ofMemory = (memoryMiB) => ({ n: { cpus: 10_000, memoryMiB } })
const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]))
const columns = (rows) => mapValues(rows[0], (_, key) => rows.map((row) => row[key]))
const memberSettings = (row) => ({
  memberMinimumPercent: row.minUserLimitPct,
  memberFactor: row.userLimitFactor === -1 ? null : (row.userLimitFactor ?? null),
})

function leafOf(row, lab = {}, more = {}) {
  const guarantee = row.capacityPct ?? row.guaranteedPct
  const leaf = queue('q', guarantee, {
    ordering: 'fifo',
    maximum: percent(row.maximumPct ?? 100),
    ...memberSettings(row),
    ...more,
  })
  return new VirtualLab(
    planOf([leaf, queue('rest', 100 - guarantee)], {}, { ...BY_MEMORY, ...lab }),
    ofMemory(row.clusterMb ?? 1e6),
  )
}

function submitUntilRefused(lab, memberOf) {
  for (let accepted = 0; ; accepted++) {
    try {
      lab.submit({ member: memberOf(accepted) })
    } catch (error) {
      expect(error.problem.code).toBe('tooManyJobs')
      return accepted
    }
  }
}
const [ONE_MEMBER, MANY_MEMBERS] = [() => 'ada', (index) => `member${index}`]

function fairSharesOf(plan, cpus, demands) {
  const lab = new VirtualLab(plan, { n: { cpus } })
  for (const [name, tasks] of demands) lab.submit({ queue: name, tasks, cpus: 0.5 })
  const partition = lab.scheduler.ledger.partition('')
  updateFairShares(partition)
  return (name) => partition.share(`root.${name}`)
}

/** Gives two queues their usage on a node that is then switched off, and sees which gets the one free place. */
function firstServed(cluster, sides) {
  const resources = ([memoryMiB, cpus]) => ({ memoryMiB, cpuMilli: cpus * 1000 })
  const plan = planOf(
    Object.entries(sides).map(([name, side]) =>
      queue(name, weight(side.weight ?? 1), { minimum: resources(side.min) }),
    ),
  )
  const lab = new VirtualLab(plan, { n: { memoryMiB: cluster[0], cpus: cluster[1] } })
  for (const [name, { used }] of Object.entries(sides).reverse())
    lab.start({ queue: name, memoryMiB: used[0], cpus: used[1] })
  expect(lab.tasks.size).toBe(2)
  for (const name of Object.keys(sides)) lab.submit({ queue: name, memoryMiB: 1, cpus: 0 })
  return lab.pass().events[2].job.demand.queue.slice('root.'.length)
}

const RUN = {
  'user-limit-ideal': ({ minUserLimitPct, activeUsers }) => ({
    pctOfQueue: activeUsers.map((members) => {
      const lab = leafOf({ capacityPct: 100, clusterMb: 1024 * 1000, minUserLimitPct, userLimitFactor: 1 })
      for (let index = 0; index < members; index++)
        lab.submit({ member: MANY_MEMBERS(index), tasks: 1000, memoryMiB: 1024, seconds: 10 })
      // In FIFO order, the first member takes all that the limit allows.
      return lab.pass().jobs[0].running / 10
    }),
  }),
  'user-limit': ({ guaranteedMb, maximumMb, rows }) => ({
    limitMb: rows.map((row) => {
      const load = {
        guarantee: guaranteedMb,
        maximum: maximumMb,
        used: row.usedMb,
        usedByActive: row.usedMb,
        weightOfActive: row.activeUsers,
      }
      return memberLimit(load, { ...DEFAULTS, ...memberSettings(row) }, 'ada', oneQueue())
    }),
  }),
  'leaf-allocation'(input) {
    const lab = leafOf(input)
    const apps = input.apps.map(({ user, containerMb, count, containersMb = [containerMb] }) =>
      containersMb.map((memoryMiB) => lab.submit({ member: user, memoryMiB, tasks: count })),
    )
    lab.pass()
    return {
      heldMb: apps.map((jobs) =>
        jobs.reduce((sum, job) => sum + job.running * job.demand.request.memoryMiB, 0),
      ),
    }
  },
  'max-applications': ({ systemMax, rows }) =>
    columns(
      rows.map((row) => {
        const lab = () => leafOf(row, { sharedJobLimit: { form: 'accepted', jobs: systemMax } })
        return {
          queue: submitUntilRefused(lab(), MANY_MEMBERS),
          perUser: submitUntilRefused(lab(), ONE_MEMBER),
        }
      }),
    ),
  'hadoop1-jobs': ({ rows }) =>
    columns(
      rows.map((row) => {
        const [whole, each] = [MANY_MEMBERS, ONE_MEMBER].map((memberOf) => {
          const lab = leafOf(row, {
            sharedJobLimit: { form: 'running', jobs: row.maxSystemJobs, acceptFactor: row.acceptFactor },
          })
          return { accepted: submitUntilRefused(lab, memberOf), running: lab.pass().tasks.size }
        })
        return { ...whole, runningPerUser: each.running, acceptedPerUser: each.accepted }
      }),
    ),
  'am-limit': ({ rows, ...input }) =>
    columns(
      rows.map(({ amPercent, activeUsers }) => {
        const driversOf = (members) => {
          const lab = leafOf(input, {}, { driverPercent: amPercent * 100 })
          for (let index = 0; index < members; index++)
            lab.submit({ member: MANY_MEMBERS(index), driver: true, memoryMiB: 1024, tasks: 20 })
          return lab.pass()
        }
        return {
          queueMb: driversOf(20).tasks.size * 1024,
          perUserMb: driversOf(activeUsers).jobs[0].running * 1024,
        }
      }),
    ),
  'capacity-preemption'({ cluster, deadZone, queues }) {
    const children = Object.entries(queues).map(([name, { guaranteed, preemptionDisabled }]) =>
      queue(name, (100 * guaranteed) / cluster, { preemptible: preemptionDisabled ? 'off' : 'any' }),
    )
    const lab = new VirtualLab(planOf(children, {}, { tolerancePercent: deadZone * 100 }), {
      n: { cpus: cluster },
    })
    const holders = mapValues(queues, ({ used }, name) => used > 0 && lab.start({ queue: name, tasks: used }))
    for (const [name, { pending }] of Object.entries(queues))
      if (pending > 0) lab.submit({ queue: name, tasks: pending })
    lab.run(60)
    return { preempt: mapValues(holders, (job) => job.preempted ?? 0) }
  },
  'victim-order'({ take, appsOldestFirst }) {
    const lab = new VirtualLab(
      planOf([queue('q', 100 - take, { preemptible: 'any', driverPercent: 100 }), queue('b', take)]),
      { n: { cpus: 100 } },
    )
    const apps = appsOldestFirst.map(({ containers, ofWhichAm }) => [
      lab.start({ driver: true, tasks: ofWhichAm }),
      lab.start({ tasks: containers - ofWhichAm }),
    ])
    lab.submit({ queue: 'b', tasks: take })
    lab.run(60)
    return { takenPerApp: apps.map(([driver, workers]) => driver.preempted + workers.preempted) }
  },
  'fair-shares'({ total, members }) {
    const maximumOf = (max) =>
      max === null ? percent(100) : { unit: 'each', of: { cpuMilli: { unit: 'amount', value: max * 1000 } } }
    const children = members.map((member, index) =>
      queue(`q${index}`, weight(member.weight), {
        minimum: { cpuMilli: member.min * 1000 },
        maximum: maximumOf(member.max),
      }),
    )
    const share = fairSharesOf(
      planOf(children),
      total,
      children.map(({ name }) => [name, 1000]),
    )
    return { shares: children.map(({ name }) => share(name).fairShare.cpuMilli / 1000) }
  },
  // Each active queue asks for plenty here. The test below has the case where they do not.
  'fair-tree'({ weights, active }, expected) {
    const under = (prefix) =>
      Object.keys(weights).filter(
        (path) => path.startsWith(prefix) && !path.slice(prefix.length).includes('.'),
      )
    const build = (prefix) =>
      under(prefix).map((path) =>
        queue(path.slice(prefix.length), weight(weights[path]), { children: build(`${path}.`) }),
      )
    const share = fairSharesOf(
      planOf(build('')),
      100,
      active.map((name) => [name, 1000]),
    )
    const read = {
      instantaneousPct: (name) => share(name).fairShare.cpuMilli / 1000,
      steadyPct: (name) => percentOf(share(name).fractions.guarantee),
    }
    return mapValues(expected, (queues, which) => mapValues(queues, (_, name) => read[which](name)))
  },
  'fair-order': (sides) => ({
    first: firstServed(
      [1000, 1],
      mapValues(sides, ({ used, min }) => ({ used: [used, 0], min: [min, 0] })),
    ),
  }),
  'drf-order': ({ rows }) => ({ first: rows.map(({ cluster, ...sides }) => firstServed(cluster, sides)) }),
  'drf-fill'({ cluster, task }) {
    const lab = new VirtualLab(oneQueue({ ordering: 'drf' }), {
      n: { memoryMiB: cluster[0], cpus: cluster[1] },
    })
    const jobs = mapValues(task, ([memoryMiB, cpus]) => lab.submit({ memoryMiB, cpus, tasks: 100 }))
    lab.pass()
    return {
      tasks: mapValues(jobs, ({ running }) => running),
      held: mapValues(jobs, ({ running }, name) => task[name].map((amount) => amount * running)),
    }
  },
  'slots-per-task': ({ slotMb, taskMb }) => ({
    slots: taskMb.map((memoryMiB) => {
      const lab = new VirtualLab(oneQueue({}, { allocationUnitMiB: slotMb }), ofMemory(1e6))
      lab.start({ memoryMiB })
      return lab.scheduler.host('n').booked.memoryMiB / slotMb
    }),
  }),
  // The second job is restartable, so it may use the room that the first then reserves. See the test below.
  'fifo-node'({ nodeFreeMb, apps }, _, restartable = true) {
    const lab = new VirtualLab(oneQueue({ ordering: 'fifo' }, BY_MEMORY), ofMemory(nodeFreeMb))
    for (const { containerMb, count } of apps)
      lab.submit({ memoryMiB: containerMb, tasks: count, restartable })
    return { heldMb: lab.pass().jobs.map((job) => job.running * job.demand.request.memoryMiB) }
  },
}

function expectNear(actual, expected, tolerance, where = '') {
  if (typeof expected === 'number')
    expect(Math.abs(actual - expected), `${where}: ${actual} for ${expected}`).toBeLessThanOrEqual(tolerance)
  else if (typeof expected !== 'object') expect(actual, where).toBe(expected)
  else
    for (const key of Object.keys(expected))
      expectNear(actual[key], expected[key], tolerance, `${where}.${key}`)
}

describe.skipIf(cases.length === 0)('the numeric cases from Hadoop', () => {
  test.for(cases.filter(({ kind }) => !THROUGH_THE_IMPORTER.includes(kind)))(
    '$id',
    ({ id, kind, input, expected, tolerance = 1e-6 }) => {
      expectNear(RUN[kind](input, expected), LABYARD_VALUES[id] ?? expected, tolerance)
    },
  )
})

test('unlike in YARN, the part of a fair share that a queue does not need goes to the others', () => {
  const share = fairSharesOf(
    planOf([queue('a', weight(8)), queue('b', weight(1)), queue('c', weight(1))]),
    16,
    [
      ['a', 4],
      ['b', 100],
      ['c', 100],
    ],
  )
  expect(['a', 'b', 'c'].map((name) => share(name).fairShare.cpuMilli)).toEqual([2000, 7000, 7000])
})

test('unlike in YARN’s FIFO scheduler, a task that fits nowhere reserves the leftovers', () => {
  const apps = [
    { containerMb: 3000, count: 3 },
    { containerMb: 1000, count: 4 },
  ]
  expect(RUN['fifo-node']({ nodeFreeMb: 8000, apps }, {}, false)).toEqual({ heldMb: [6000, 0] })
})
