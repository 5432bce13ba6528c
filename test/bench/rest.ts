import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { clientOver } from '../../src-main/contract/api'
import { HOUR_MS } from '../../src-main/model/backups'
import { DAY_MS } from '../../src-main/model/retention'
import { Arrivals } from '../../src-main/simulator/demo/arrivals'
import { FastClock } from '../../src-main/simulator/demo/fast-clock'
import { RESEARCH } from '../../src-main/simulator/demo/habits'
import { foundLab } from '../../src-main/simulator/demo/people'
import { PretendConnector } from '../../src-main/simulator/demo/pretend-connector'
import { Store } from '../../src-main/store/store'
import { cpuOf, pssOf } from './agent'
import { addNodes, controllerOver } from './large-lab'
import { report } from './measure'

const NODES = 50
/** The first leaves the compiler time to settle. The second holds one saving of the charts. */
const [SETTLE_MS, WINDOW_MS] = [15_000, 60_000]
const STEP_MS = HOUR_MS / 4
/** So few that the pretend nodes' own memory is full within the first week. */
const ENDS_KEPT = 2

const sum = (values) => values.reduce((total, value) => total + value, 0)
const rssOf = ({ pid }) =>
  Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
const megabytes = (mib) => mib * 1.024 ** 2

export async function rest(lab) {
  await lab.serve()
  for (let first = 0; first < NODES; first += 5)
    await Promise.all(Array.from({ length: 5 }, (_, index) => lab.node(`node-${first + index}`)))
  // A controller at rest has not just installed 50 machines.
  await lab.killController()
  await lab.serve()
  await sleep(SETTLE_MS)

  const processes = [...new Set([lab.pid, lab.server.pid])].map((pid) => ({ pid }))
  const cpuNow = () => sum(processes.map((each) => cpuOf(each, false)))
  const before = cpuNow()
  let [rss, pss] = [0, 0]
  const start = performance.now()
  while (performance.now() - start < WINDOW_MS) {
    await sleep(2000)
    rss = Math.max(rss, sum(processes.map(rssOf)))
    pss = Math.max(pss, sum(processes.map(pssOf)))
  }
  const percent = (100 * (cpuNow() - before)) / (performance.now() - start)
  const { readyNodes } = await lab.call('lab.status')
  if (readyNodes < NODES) throw new Error(`Only ${readyNodes} nodes are ready`)
  report('Controller at rest, 50 nodes over SSH, CPU', percent, '% of a core', { aim: 3 })
  report(
    `The same, most resident memory, started by Node.js ${await lab.sh('node --version')}`,
    megabytes(rss),
    ' MB',
    {
      aim: 150,
    },
  )
  report('The same, as PSS', megabytes(pss), ' MB')
  if (processes.length > 1)
    report('The same, resident in the command that waits for it', megabytes(rssOf(processes[1])), ' MB')
}

export async function month(lab) {
  // What other parts have left behind is freed bit by bit, which would hide a leak.
  if (process.argv.slice(2).join() !== 'month') {
    const { stdout } = await promisify(execFile)(process.execPath, [process.argv[1], 'month'])
    return console.log(stdout.match(/^\| Heap.*/gm).join('\n'))
  }
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const heapNow = () => {
    collect()
    const { heapUsed, external } = process.memoryUsage()
    return (heapUsed + external) / 1e6
  }
  const clock = new FastClock(Date.now())
  const store = new Store(join(lab.folder, 'month.sqlite'), {
    defer: queueMicrotask,
    onFailure: console.error,
  })
  // The disk would take most of the time, and has no part in the heap.
  store.connection.database.pragma('synchronous = OFF')
  addNodes(store, NODES)
  const controller = controllerOver(store, new PretendConnector(clock.exact, ENDS_KEPT), clock)
  const arrivals = new Arrivals(await foundLab(controller), clock.exact, Math.random)
  arrivals.begin(RESEARCH.map((habit) => ({ ...habit, perDay: habit.perDay * 3 })))

  const heaps = []
  for (let week = 0; week < 4; week++) {
    await clock.runUntil(clock.now() + 7 * DAY_MS, STEP_MS)
    heaps.push(heapNow())
  }
  const [newest] = await clientOver(controller.openSession({ kind: 'owner' })).call('jobs.list', { limit: 1 })
  report(
    `Heap of the controller and the bench after four simulated weeks, 50 nodes, ${newest.id.toLocaleString('en')} jobs`,
    heaps[3],
    ' MB',
    {
      peer: ['after one week', heaps[0]],
    },
  )
  if (process.env.EACH) heaps.forEach((heap, week) => report(`Heap after week ${week + 1}`, heap, ' MB'))
  arrivals.close()
  controller.close()
  store.close()
}
