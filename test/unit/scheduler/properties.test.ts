import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ORDERINGS, percent, weight } from '../../../src-main/model/queues/config'
import { planProblems } from '../../../src-main/model/queues/problems'
import { isLeaf, listQueues } from '../../../src-main/model/queues/tree'
import { planOf, queue, VirtualLab } from '../../lab/virtual-lab'

const RUNS = {
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? 300),
  endOnFailure: true,
}
const KINDS = ['cpuMilli', 'memoryMiB']
const int = (min, max) => fc.noBias(fc.integer({ min, max }))
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 })

function childrenOf(settings, depth) {
  const child = fc.record({
    part: int(0, 5),
    settings,
    children: depth > 0 ? sometimes(childrenOf(settings, depth - 1)) : fc.constant(),
  })
  return fc.tuple(fc.boolean(), fc.array(child, { minLength: 1, maxLength: 3 })).map(([byWeight, drafts]) => {
    drafts[0].part ||= 1
    const whole = drafts.reduce((sum, { part }) => sum + part, 0)
    return drafts.map(({ part, settings, children = [] }, index) => {
      const share = (100 * part) / whole
      const maximum = percent(Math.max(share, settings.most ?? 100))
      return queue(`q${index}`, byWeight ? weight(part) : share, { ...settings, maximum, children })
    })
  })
}

const nodes = (more = {}) =>
  fc.array(fc.record({ cpus: int(2, 8), memoryMiB: int(4, 16).map((gib) => gib * 1024), ...more }), {
    minLength: 1,
    maxLength: 4,
  })
const jobs = (more = {}) =>
  fc.array(
    fc.record({
      ...{
        after: int(0, 20),
        leaf: int(0, 99),
        member: fc.constantFrom('ada', 'bo', 'cy'),
        priority: int(-1, 2),
        restartable: fc.boolean(),
      },
      ...{
        cpus: int(1, 5),
        memoryMiB: int(100, 6000),
        seconds: int(1, 200),
        tasks: fc.constantFrom(1, 1, 1, 6),
        isLimited: fc.boolean(),
        ...more,
      },
    }),
    { minLength: 10, maxLength: 40 },
  )

function build(children, nodeList, labSettings = {}) {
  const plan = planOf(children, {}, labSettings)
  fc.pre(planProblems(plan).length === 0)
  const lab = new VirtualLab(plan, Object.fromEntries(nodeList.map((node, index) => [`n${index}`, node])))
  lab.leaves = listQueues(plan.root)
    .filter(isLeaf)
    .map(({ path }) => path.slice('root.'.length))
  return lab
}

function play(lab, jobList, between = () => {}) {
  for (const [index, { after, leaf, isLimited, ...job }] of jobList.entries()) {
    lab.run(lab.time + after)
    between(index)
    try {
      lab.submit({
        ...job,
        queue: lab.leaves[leaf % lab.leaves.length],
        timeLimitSeconds: isLimited ? job.seconds : undefined,
      })
    } catch (error) {
      if (!error.problem) throw error
    }
  }
  lab.run(1e6)
}

/** Counted from the decisions, not from the scheduler's own sums. */
function held(lab, kind, counts) {
  const tasks = [...lab.tasks.values()].filter(counts)
  return tasks.reduce(
    (sum, { request, paused }) => sum + (paused && kind === 'cpuMilli' ? 0 : request[kind]),
    0,
  )
}
const under = (path) => (task) => `${task.job.demand.queue}.`.startsWith(`${path}.`)
const roomOn = (lab, host, kind) => host.offer[kind] - held(lab, kind, ({ node }) => node === host.node.name)
const roomUnder = (lab, share, { hosts }, kind) =>
  share.maximum[kind] -
  held(
    lab,
    kind,
    (task) => under(share.queue.path)(task) && hosts.some(({ node }) => node.name === task.node),
  )

function expectNothingExceeded(lab) {
  for (const partition of lab.scheduler.ledger.partitions()) {
    for (const kind of KINDS) {
      for (const host of partition.hosts)
        if (roomOn(lab, host, kind) < 0) throw new Error(`${host.node.name} is over in ${kind}`)
      for (const share of partition.shares.values())
        if (roomUnder(lab, share, partition, kind) < 0)
          throw new Error(`${share.queue.path} is over in ${kind}`)
    }
  }
}

test('no node or maximum is exceeded, every job ends, and the sums return to zero', () => {
  const limit = sometimes(fc.record({ runningJobs: int(1, 3), activeTasks: int(6, 12) }))
  const settings = fc.record({
    ...{
      most: sometimes(int(30, 100)),
      ordering: sometimes(fc.constantFrom(...ORDERINGS)),
      childOrder: sometimes(fc.constantFrom('priority', 'age')),
    },
    ...{
      priority: int(0, 1),
      sliceSeconds: int(5, 60),
      limits: limit,
      memberLimits: limit,
      minimum: sometimes(fc.record({ cpuMilli: int(0, 6000) })),
    },
    ...{
      memberFactor: sometimes(int(1, 3)),
      memberMinimumPercent: sometimes(int(10, 100)),
      preemptible: sometimes(fc.constantFrom('any', 'off')),
    },
    ...{
      graceSeconds: int(0, 20),
      fairShareTimeoutSeconds: sometimes(int(0, 30)),
      fairShareThresholdPercent: int(30, 100),
    },
  })
  const places = fc.constantFrom(
    {},
    {},
    {},
    { label: 'fast' },
    { node: 'n0' },
    { node: 'n1', preferred: true },
    { exclude: ['n0'] },
  )
  const labSettings = fc.record({
    sharedLabels: fc.subarray(['fast']),
    compareBy: fc.constantFrom('dominant', 'memory'),
    allocationUnitMiB: fc.constantFrom(null, 1024),
  })
  const labelled = nodes({ label: fc.constantFrom(undefined, undefined, 'fast') })
  fc.assert(
    fc.property(
      childrenOf(settings, 2),
      labelled,
      jobs({ placement: places }),
      labSettings,
      (children, nodeList, jobList, more) => {
        const lab = build(children, nodeList, more)
        lab.afterPass = () => expectNothingExceeded(lab)
        play(lab, jobList, (index) => index % 13 === 12 && lab.scheduler.configure(lab.scheduler.ledger.plan))

        expect(
          lab.jobs.filter((job) => job.endedAt === undefined).map((job) => [job.id, lab.why(job)]),
        ).toEqual([])
        for (const { root } of lab.scheduler.ledger.partitions()) {
          expect(
            [
              root.seats,
              root.waitingTasks,
              root.runningTasks,
              ...[root.used, root.claimed, root.leaving, root.wanted].flatMap(Object.values),
            ].filter(Boolean),
          ).toEqual([])
        }
      },
    ),
    RUNS,
  )
})

test('nothing idles while an eligible task fits, claims aside, and every waiting job has a reason', () => {
  const ordering = fc.constantFrom('fair', 'fifo', 'drf', 'shortestFirst')
  const settings = fc.record({
    most: sometimes(int(30, 100)),
    ordering,
    fairShareTimeoutSeconds: sometimes(int(0, 30)),
  })
  fc.assert(
    fc.property(childrenOf(settings, 2), nodes(), jobs(), (children, nodeList, jobList) => {
      const lab = build(children, nodeList)
      lab.afterPass = () => {
        const partition = lab.scheduler.ledger.partition('')
        for (const job of lab.jobs.filter(({ waiting }) => waiting > 0)) {
          const { request, queue: path } = job.demand
          const fitsIn = (room) => KINDS.every((kind) => request[kind] <= room(kind))
          const isAllowed = partition
            .share(path)
            .lineage.every((share) =>
              fitsIn((kind) => roomUnder(lab, share, partition, kind) - share.claimed[kind]),
            )
          const idle = partition.hosts.find(
            (host) => host.claims.length === 0 && fitsIn((kind) => roomOn(lab, host, kind)),
          )
          if ((isAllowed && idle) || lab.why(job).code === 'starting')
            throw new Error(
              `Job ${job.id} could have started at ${lab.time}: ${JSON.stringify(lab.why(job))}`,
            )
        }
      }
      play(lab, jobList)
    }),
    RUNS,
  )
})

test('no card is handed out twice or past its memory, and every GPU job ends', () => {
  const cards = fc.array(fc.constantFrom({}, { model: 'A100', memoryMiB: 80_000 }), { maxLength: 3 })
  const asks = {
    gpus: int(0, 2),
    share: sometimes(int(1, 15).map((part) => part * 2000)),
    gpuModel: fc.constantFrom(undefined, undefined, 'A100'),
  }
  const settings = fc.record({
    most: sometimes(int(50, 100)),
    ordering: fc.constantFrom(...ORDERINGS),
    fairShareTimeoutSeconds: sometimes(int(0, 30)),
  })
  fc.assert(
    fc.property(
      childrenOf(settings, 1),
      nodes({ gpus: cards }),
      jobs(asks),
      (children, nodeList, jobList) => {
        const lab = build(children, nodeList)
        lab.afterPass = () => {
          expectNothingExceeded(lab)
          const booked = new Map()
          for (const { cards: uuids, host, seat } of lab.tasks.keys()) {
            const asked = seat.job.demand.cards
            if (uuids.length !== (asked?.count ?? 0))
              throw new Error(`Job ${seat.job.demand.id} got ${uuids}`)
            for (const card of host.node.machine.cards.filter(({ uuid }) => uuids.includes(uuid))) {
              booked.set(card, (booked.get(card) ?? 0) + (asked.memoryMiB ?? card.memoryMiB))
              if (booked.get(card) > card.memoryMiB || (asked.model && asked.model !== card.model))
                throw new Error(`${card.uuid} is overbooked or of the wrong model`)
            }
          }
        }
        play(
          lab,
          jobList.map(({ share, ...job }) => ({ ...job, ...(share && { gpus: 0, gpuMemoryMiB: share }) })),
        )

        expect(
          lab.jobs.filter((job) => job.endedAt === undefined).map((job) => [job.id, lab.why(job)]),
        ).toEqual([])
        for (const { free, offer, booked } of lab.scheduler.ledger.hosts)
          expect([free.gpus, booked.gpus]).toEqual([offer.gpus, 0])
        expect(lab.scheduler.ledger.partition('').root.used.gpus).toBe(0)
      },
    ),
    RUNS,
  )
})

test('every queue reaches its guarantee, to within a task, whoever came first', () => {
  const settings = fc.record({
    most: sometimes(int(30, 100)),
    ordering: fc.constantFrom('fair', 'fifo', 'drf'),
  })
  fc.assert(
    fc.property(
      childrenOf(settings, 2),
      nodes(),
      fc.array(int(0, 99), { minLength: 2, maxLength: 8 }),
      (children, nodeList, arrivals) => {
        // Within the tolerance, a queue is deliberately left a little short.
        const lab = build(children, nodeList, { tolerancePercent: 0 })
        play(
          lab,
          arrivals.map((leaf) => ({
            after: 20,
            leaf,
            cpus: 0.25,
            tasks: 200,
            restartable: true,
            seconds: Infinity,
          })),
        )

        for (const { demand } of lab.jobs) {
          const { guarantee } = lab.scheduler.ledger.partition('').share(demand.queue)
          expect(held(lab, 'cpuMilli', under(demand.queue)), demand.queue).toBeGreaterThan(
            guarantee.cpuMilli - 250,
          )
        }
        expect(lab.events.at(-1)?.time ?? 0).toBeLessThan(1000)
      },
    ),
    RUNS,
  )
})
