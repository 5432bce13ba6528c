import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY_MS } from '../../src-main/model/retention'
import { ClockedLab, HOUR, MINUTE } from '../lab/clocked-lab'
import { indexes } from '../lab/lab'
import { nodeRecord } from '../lab/virtual-lab'

/** Several nodes, whose tasks end one at a time. */
class FlowLab extends ClockedLab {
  orders = []
  asked = []
  listeners = new Map()

  async addNodes(...names) {
    for (const name of names) this.store.saveNode(nodeRecord(name))
    await this.restart()
  }

  async restart() {
    this.crash()
    await this.start()
  }

  connect(events, { name }) {
    this.listeners.set(name, events)
    const here = () => this.live.filter(({ node }) => node === name).map(({ attemptId }) => attemptId)
    return {
      ...super.connect(events),
      files: {
        absent: async () => [],
        list: async () => [],
        supply: async () => {},
        pruneArchives: async () => {},
      },
      launch: async (order) => this.orders.push({ ...order, node: name, at: this.time }),
      stop: async (id) => void (this.orders.find(({ attemptId }) => attemptId === id).isStopped = true),
      asks: async () => this.asked.splice(0).map((words) => ({ path: words.join(), words })),
      answer: async () => {},
      reconcile: async () => ({ ended: [], absent: [], running: here(), paused: [] }),
    }
  }

  get live() {
    return this.orders.filter(({ isOver }) => !isOver)
  }

  async end(order, exitCode = 0) {
    order.isOver = true
    const cause = order.isStopped ? 'cancelled' : 'exited'
    const times = { startedAt: order.at, endedAt: this.time, cpuSeconds: null }
    this.listeners.get(order.node).onEnded({ attemptId: order.attemptId, cause, exitCode, ...times })
    await new Promise(setImmediate)
  }

  /** Has the one running driver ask for these. */
  async request(...requests) {
    this.asked.push(...requests.map((words) => ['request', ...words.split(' '), '--', 'true']))
    await this.pass(3000)
  }

  async editQueues(change) {
    const { plan } = await this.call('queues.plan')
    change(plan)
    await this.call('queues.apply', { plan })
  }

  job(id) {
    return this.call('jobs.show', { id })
  }
}

test('a failed task is not tried again unless that was asked for', async () => {
  const lab = await FlowLab.open()
  const id = await lab.submit()
  await lab.end(lab.live[0], 1)
  await lab.pass(MINUTE)
  expect([(await lab.job(id)).state, lab.orders.length]).toEqual(['failed', 1])
})

test('retries wait longer each time, go to another node, and are remembered across a crash', async () => {
  const lab = await FlowLab.open()
  await lab.addNodes('m')
  const id = await lab.submit({ retries: 3 })
  for (const pause of [5000, 10_000, 20_000]) {
    await lab.end(lab.live[0], 1)
    await lab.restart()
    await lab.pass(pause - 1)
    expect((await lab.job(id)).waiting).toEqual({ code: 'backingOff', params: { at: lab.time + 1 } })
    await lab.pass(1)
    expect(lab.live.length).toBe(1)
    expect(lab.orders.at(-1).node).not.toBe(lab.orders.at(-2).node)
  }
  await lab.end(lab.live[0], 1)
  expect(await lab.job(id)).toMatchObject({ state: 'failed', tasks: [{ attempts: 4 }] })
})

test('a retry returns to its node where there is no other', async () => {
  const lab = await FlowLab.open()
  await lab.addNodes('m')
  await lab.submit({ retries: 1, node: 'm' })
  await lab.end(lab.live[0], 1)
  await lab.pass(5000)
  expect(lab.live.map(({ node }) => node)).toEqual(['m'])
})

test('a job starts at its time, even if the laptop slept through part of the wait', async () => {
  const lab = await FlowLab.open()
  const id = await lab.submit({ startAt: lab.time + 40 * DAY_MS })
  await lab.pass(MINUTE)
  expect([(await lab.job(id)).waiting.code, (await lab.call('lab.status')).waitingTasks]).toEqual([
    'startsLater',
    1,
  ])
  for (const timer of lab.timers) timer.at += 40 * DAY_MS
  lab.time += 40 * DAY_MS
  await lab.pass(MINUTE)
  expect(lab.live.length).toBe(1)
})

test('a hold keeps the rest of a sweep back, and lasts through a crash', async () => {
  const lab = await FlowLab.open()
  const id = await lab.submit({ sweep: indexes(5), atOnce: 2 })
  expect([(await lab.job(id)).waiting.code, lab.live.length]).toEqual(['atOnceLimit', 2])
  await lab.call('jobs.hold', { ids: [id] })
  await lab.restart()
  for (const order of lab.live) await lab.end(order)
  await lab.pass(HOUR / 10)
  expect([(await lab.job(id)).waiting.code, lab.orders.length]).toEqual(['held', 2])
  await lab.call('jobs.release', { ids: [id] })
  await lab.pass(1)
  await expect.poll(() => lab.live.map(({ env }) => env.LABYARD_INDEX)).toEqual(['3', '4'])
})

test('a long chain of dependencies fails to its end, after a crash too', async () => {
  const lab = await FlowLab.open()
  const ids = [await lab.submit()]
  while (ids.length < 3000) ids.push(await lab.submit({ after: [{ id: ids.at(-1), on: 'success' }] }))
  await lab.restart()
  await lab.end(lab.live[0], 1)
  expect((await lab.job(ids.at(-1))).ending).toEqual({
    code: 'dependencyFailed',
    params: { id: ids.at(-2), state: 'cancelled' },
  })
})

test('neither a retry nor a rerun gets round the limit on running jobs', async () => {
  const lab = await FlowLab.open()
  await lab.editQueues(({ root }) => (root.limits = { runningJobs: 1 }))
  const [retried, swept, other] = [
    await lab.submit({ retries: 1 }),
    await lab.submit({ sweep: indexes(2) }),
    await lab.submit(),
  ]
  await lab.end(lab.live[0], 1)
  for (const order of lab.live) await lab.end(order, 1)
  await lab.call('jobs.rerun', { id: swept })
  await lab.pass(MINUTE)
  expect(lab.live.map(({ jobId }) => jobId)).toEqual([other])
  for (const id of [retried, swept]) expect((await lab.job(id)).waiting.code).toBe('runningJobsLimit')
})

test.for([
  ['a driver’s tasks', { driver: true }],
  ['tasks that were between two tries', { sweep: indexes(2), retries: 1 }],
])('after a rerun, %s wait with their job for its turn', async ([, kind]) => {
  const lab = await FlowLab.open()
  await lab.editQueues(({ root }) => (root.limits = { runningJobs: 1 }))
  const id = await lab.submit(kind)
  if (kind.driver) await lab.request('trials --count 3')
  else for (const order of lab.live) await lab.end(order, 1)
  await lab.call('jobs.cancel', { ids: [id] })
  await lab.pass(1)
  for (const order of lab.live) await lab.end(order)
  const other = await lab.submit()

  await lab.call('jobs.rerun', { id })

  await lab.pass(MINUTE)
  expect(lab.live.map(({ jobId }) => jobId)).toEqual([other])
  await lab.end(lab.live[0])
  expect(lab.live.length).toBe(kind.driver ? 4 : 2)
})

test('a driver gets one job’s share, however many kinds of task it asks for', async () => {
  const lab = await FlowLab.open()
  await lab.editQueues(({ root }) => (root.ordering = 'drf'))
  const driver = await lab.submit({ driver: true, cpuMilli: 1000 })
  await lab.request(...Array.from({ length: 40 }, (_, at) => `r${at} --count 9 --time ${at + 1}h`))
  const sweep = await lab.submit({ sweep: indexes(100), cpuMilli: 1000 })

  for (const order of lab.live.slice(1)) await lab.end(order)

  const [own, theirs] = [driver, sweep].map((id) => lab.live.filter(({ jobId }) => jobId === id).length)
  expect(own).toBe(theirs)
})

test('whatever happens to a pipeline, its caps and order hold and each task succeeds once', async () => {
  const actions = [
    'succeed',
    'succeed',
    'succeed',
    'fail',
    'fail',
    'wait',
    'crash',
    'hold',
    'release',
    'rerun',
    'cancel',
    'move',
  ]
  const stage = fc.record({
    tasks: fc.integer({ min: 1, max: 5 }),
    atOnce: fc.integer({ min: 1, max: 4 }),
    retries: fc.nat(2),
    cpuMilli: fc.constantFrom(1000, 3000),
  })
  const steps = fc.array(fc.tuple(fc.constantFrom(...actions), fc.nat(9)), { minLength: 10, maxLength: 40 })
  await fc.assert(
    fc.asyncProperty(fc.array(stage, { minLength: 1, maxLength: 3 }), steps, async (shapes, happenings) => {
      const lab = await FlowLab.open()
      await lab.addNodes('m')
      const stages = shapes.map(({ tasks, ...rest }, at) => ({
        name: `s${at}`,
        sweep: indexes(tasks),
        ...rest,
      }))
      const id = await lab.submit({ stages })
      const successes = []
      const nameOf = ({ env }) => `${env.LABYARD_STAGE}/${env.LABYARD_INDEX}`
      const attempt = (method, input) =>
        lab
          .call(method, input)
          .catch((error) =>
            expect(['jobHasEnded', 'nothingToRerun', 'beingCancelled']).toContain(error.problem.code),
          )
      async function happen(action, pick) {
        const order = lab.live[pick % lab.live.length]
        if (order && action === 'succeed' && !order.isStopped) successes.push(nameOf(order))
        if (order && (action === 'succeed' || action === 'fail'))
          await lab.end(order, Number(action === 'fail'))
        if (action === 'wait') await lab.pass(6000)
        if (action === 'rerun') await attempt('jobs.rerun', { id })
        if (action === 'move') await attempt('jobs.move', { id, queue: 'ab'[pick % 2] })
        if (['hold', 'release', 'cancel'].includes(action)) await attempt(`jobs.${action}`, { ids: [id] })
        // Inputs are written to the disk, which takes real time.
        while (lab.controller.lab.jobs.live.get(id)?.inputsWait) await new Promise(setImmediate)
        await new Promise(setImmediate)
        if (action === 'crash') await lab.restart()
        const at = Number(lab.live[0]?.env.LABYARD_STAGE.slice(1) ?? 0)
        expect(lab.live.every(({ env }) => env.LABYARD_STAGE === `s${at}`)).toBe(true)
        expect(lab.live.length).toBeLessThanOrEqual(shapes[at].atOnce)
        expect(successes.length).toBeGreaterThanOrEqual(
          shapes.slice(0, at).reduce((sum, { tasks }) => sum + tasks, 0),
        )
      }
      for (const [action, pick] of happenings) await happen(action, pick)
      for (let round = 0; round < 60 && (await lab.job(id)).state !== 'succeeded'; round++)
        for (const action of ['release', 'rerun', 'wait', 'succeed']) await happen(action, 0)

      const job = await lab.job(id)
      expect([job.state, successes.sort()]).toEqual(['succeeded', job.tasks.map(({ name }) => name).sort()])
      const [root] = await lab.call('queues.list')
      expect([root.runningTasks, root.waitingTasks, root.used.cpuMilli]).toEqual([0, 0, 0])
    }),
    { numRuns: Number(process.env.RUNS ?? 40) },
  )
})
