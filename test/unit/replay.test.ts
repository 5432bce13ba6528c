import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { MOST_REPLAYED_TASKS } from '../../src-main/controller/replay/trial'
import { nobody } from '../../src-main/model/queues/config'
import { compare } from '../../src-main/simulator/replay/compare'
import { ThreadReplayer } from '../../src-main/simulator/replay/thread-replayer'
import { ClockedLab, HOUR, MINUTE } from '../lab/clocked-lab'
import { planOf, queue } from '../lab/virtual-lab'

/** Replays in the test's own thread, since a thread's program exists only once it is built. */
async function openLab() {
  const lab = await ClockedLab.open()
  lab.controller.lab.context.replayer = {
    during(work) {
      const stages = []
      return work({
        add: (more) => stages.push(...more),
        answer: async (question) => compare(stages, question),
      })
    },
  }
  return Object.assign(lab, { try: (input) => lab.call('queues.try', input) })
}

/** The node has 8 CPUs, so these run one after the other, for a minute each. */
async function runInTurn(lab, ...jobs) {
  for (const job of jobs) await lab.submit({ cpuMilli: 8000, ...job })
  for (let turn = 0; turn < jobs.length; turn++) {
    await lab.pass(MINUTE)
    await lab.endTasks()
  }
}

const waits = (rows) => Object.fromEntries(rows.map(({ name, meanWaitSeconds }) => [name, meanWaitSeconds]))

test('today’s side repeats what happened, and the other follows the machines', async () => {
  const lab = await openLab()
  await runInTurn(lab, { queue: 'a' }, { queue: 'b' })
  const { today, tried } = await lab.try({ machine: { kind: 'copy', node: 'n' } })
  expect(Object.values(waits(today.queues)).sort()).toEqual([0, 60])
  expect(today.total.cpuHours).toBeCloseTo(16 / 60)
  expect(waits(tried.queues)).toEqual({ 'root.a': 0, 'root.b': 0 })

  const added = (cpuMilli) => lab.try({ machine: { kind: 'add', cpuMilli, memoryMiB: 8192, gpus: 1 } })
  expect((await added(8000)).tried.total.meanWaitSeconds).toBe(0)
  expect((await added(4000)).tried.total.meanWaitSeconds).toBe(30)
  expect(await lab.try({ machine: { kind: 'remove', node: 'n' } })).toMatchObject({
    tried: { total: { tasks: 0, unplacedJobs: 2, meanWaitSeconds: null } },
    reasons: [{ why: { code: 'noNodes' }, jobs: 2 }],
  })
})

test('a job still waits for the one that it was after, however many machines there are', async () => {
  const lab = await openLab()
  await runInTurn(lab, {}, { after: [{ id: 1, on: 'success' }] })
  const { tried } = await lab.try({ machine: { kind: 'remove', node: 'n' } })
  expect(tried.total.unplacedJobs).toBe(2)
  // Waiting for another job is no wait for room.
  expect((await lab.try({})).today.total).toMatchObject({ tasks: 2, p95WaitSeconds: 0 })
})

test('jobs are routed by the new rules, unless they named a queue that is still there, and its lists hold', async () => {
  const lab = await openLab()
  await lab.call('members.add', { name: 'bo' })
  const open = { submitAcl: { ...nobody(), everyone: true } }
  await lab.call('queues.apply', {
    plan: planOf([queue('gone', 20), queue('kept', 40), queue('usual', 40)], open),
  })
  await runInTurn(lab, { queue: 'gone', member: 'bo' }, { queue: 'kept', member: 'bo' }, { member: 'bo' })
  const rules = [{ match: 'member', name: 'bo', queue: 'new' }]
  const plan = planOf([queue('new', 20, open), queue('kept', 40), queue('usual', 40)], {}, { rules })
  const { tried, reasons } = await lab.try({ plan })
  expect(tried.queues).toMatchObject([
    { name: 'root.kept', tasks: 0, unplacedJobs: 1 },
    { name: 'root.new', tasks: 2 },
  ])
  expect(reasons).toMatchObject([{ why: { code: 'mayNotSubmit' }, jobs: 1 }])
  expect((await lab.call('queues.plan')).plan.rules).toEqual([])
})

test('only the last seven days count, and only tasks that have started', async () => {
  const lab = await openLab()
  await expect(lab.try({})).rejects.toMatchObject({ problem: { code: 'nothingToReplay' } })
  await runInTurn(lab, {})
  lab.time += 7 * 24 * HOUR
  await expect(lab.try({})).rejects.toMatchObject({ problem: { code: 'nothingToReplay' } })

  for (let job = 0; job < 60; job++) await lab.submit({ cpuMilli: 4000 })
  await lab.pass(MINUTE)
  expect(await lab.try({})).toMatchObject({ tasksLeftOut: 58, today: { total: { tasks: 2 } } })
})

test('a long history is read over many turns, and one that is too long is refused', async () => {
  const lab = await openLab()
  const id = await lab.submit({ held: true, sweep: { ranges: [{ first: 1, last: 100_000, step: 1 }] } })
  // Each task has been tried three times.
  lab.store.connection.write(`
    WITH RECURSIVE runs (run) AS (SELECT 0 UNION ALL SELECT run + 1 FROM runs LIMIT ${MOST_REPLAYED_TASKS + 1})
    INSERT INTO attempts (id, jobId, position, nodeId, nodeName, root, bootId, confirmed, intent, startedAt, cause)
    SELECT run, ${id}, run / 3, 'n', 'n', '', '', 1, 'run', ${lab.time}, 'exited' FROM runs`)
  const turns = vi.spyOn(lab.controller.lab.context.clock, 'soon').mockImplementation(setImmediate)
  await expect(lab.try({})).rejects.toMatchObject({ problem: { code: 'tooMuchToReplay' } })
  expect(turns.mock.calls.length).toBeGreaterThan(100)
})

test('a replay that would never end is stopped on request, or by the next', async () => {
  const lab = await ClockedLab.open()
  const program = join(lab.folder, 'endless.cjs')
  writeFileSync(program, 'for (;;);')
  lab.controller.lab.context.replayer = new ThreadReplayer(program)
  await runInTurn(lab, {})
  const codeOf = (trial) => trial.catch(({ problem }) => problem.code)
  const [first, second] = [codeOf(lab.call('queues.try')), codeOf(lab.call('queues.try'))]
  expect(await first).toBe('replayStopped')
  await lab.call('queues.stopTrying')
  expect(await second).toBe('replayStopped')
})
