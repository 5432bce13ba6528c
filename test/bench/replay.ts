import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { tryOnLastWeek } from '../../src-main/controller/replay/trial'
import { newAttempt, UNSTARTED } from '../../src-main/model/job'
import { initialPlan } from '../../src-main/model/queues/config'
import { applyPreset } from '../../src-main/model/queues/edits'
import { DAY_MS } from '../../src-main/model/retention'
import { ThreadReplayer } from '../../src-main/simulator/replay/thread-replayer'
import { Store } from '../../src-main/store/store'
import { systemClock } from '../../src-main/transports/host'
import { PROJECT } from '../lab/lab'
import { labWeek } from './lab-week/workload'
import { millisecondsOf, report } from './measure'

function record(store, jobs) {
  const from = Date.now() - 7 * DAY_MS + 60_000
  for (const { at, member, queue, spec, tasks } of jobs) {
    const startedAt = from + at
    const { id: jobId } = store.jobs.insert({
      ...{
        ...UNSTARTED,
        name: '',
        member,
        queue,
        priority: 0,
        held: false,
        steering: null,
        state: 'succeeded',
      },
      ...{
        spec: { ...spec, sweep: { ranges: [{ first: 1, last: tasks.length, step: 1 }] } },
        taskCount: tasks.length,
        submittedAt: startedAt,
      },
    })
    for (const [position, ms] of tasks.entries()) {
      const where = { nodeId: 'n', nodeName: 'n', account: null, root: '/', bootId: 'b' }
      const attempt = newAttempt({
        id: '1',
        jobId,
        position,
        ...where,
        grant: { cards: [], cores: [] },
        startedAt,
      })
      store.attempts.insert(attempt)
      store.attempts.update({ ...attempt, endedAt: startedAt + ms, cause: 'exited', exitCode: 0 })
    }
  }
  return store.committed()
}

/** The history is the lab week's, and then that of four such labs in one. */
export async function replay(lab) {
  const plan = initialPlan()
  applyPreset(plan, 'capacity')
  for (const size of [1, 4]) {
    const weeks = Array.from({ length: size }, (_, index) => labWeek(index + 1))
    const jobs = weeks.flatMap((week) => week.jobs).sort((a, b) => a.at - b.at)
    const nodes = weeks.flatMap(({ nodes }, index) =>
      nodes.map(({ node }) => ({
        record: { ...node, id: `${index}${node.id}`, name: `${index}${node.name}` },
      })),
    )
    const store = new Store(join(lab.folder, `week${size}.sqlite`), {
      defer: setImmediate,
      onFailure: console.error,
    })
    lab.cleanups.push(() => store.close())
    await record(store, jobs)
    const replayer = new ThreadReplayer(join(PROJECT, 'out/main/replay.cjs'))
    const context = { store, replayer, clock: systemClock, scheduler: { ledger: { plan: initialPlan() } } }

    const delay = monitorEventLoopDelay({ resolution: 1 })
    let trial
    delay.enable()
    const ms = await millisecondsOf(async () => {
      trial = await tryOnLastWeek({ context, fleet: { all: () => nodes }, members: { all: [] } }, { plan })
    })
    delay.disable()
    const what = `${nodes.length} nodes and ${trial.today.total.tasks.toLocaleString('en')} tasks`
    report(`Try on last week, ${what}`, ms / 1000, ' s')
    report('Longest stall of the controller meanwhile', delay.max / 1e6, ' ms', { aim: 50 })
  }
}
