import { mkdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { clientOver } from '../../src-main/contract/api'
import { Controller } from '../../src-main/controller/controller'
import { newAttempt, UNSTARTED } from '../../src-main/model/job'
import { DAY_MS } from '../../src-main/model/retention'
import { RESEARCH } from '../../src-main/simulator/demo/habits'
import { MACHINES, pretendRecord } from '../../src-main/simulator/demo/machines'
import { foundLab } from '../../src-main/simulator/demo/people'
import { PretendConnector } from '../../src-main/simulator/demo/pretend-connector'
import { databaseIn } from '../../src-main/store/backup-shelf'
import { Store } from '../../src-main/store/store'
import { systemClock } from '../../src-main/transports/host'

/** The demo's eight machines, over and over. */
export function addNodes(store, count) {
  const builds = Object.values(MACHINES)
  for (let index = 0; index < count; index++)
    store.saveNode(pretendRecord(`node-${index}`, builds[index % builds.length]))
}

export const controllerOver = (store, connector, clock) =>
  new Controller({
    ...{ store, connector, clock, random: Math.random },
    host: { pid: 0, dataFolder: '', accountName: 'admin' },
  })

/** Over the last four weeks, with an attempt each. The last node has run none, so a search for it reads them all. */
function addHistory(store, jobs, nodes) {
  for (let index = 0; index < jobs; index++) {
    const { member, job } = RESEARCH[index % RESEARCH.length]
    const startedAt = Date.now() - Math.round(28 * DAY_MS * (1 - index / jobs)) - 600_000
    const times = { startedAt, endedAt: startedAt + 500_000 }
    const [state, cause, exitCode] = { 0: ['failed', 'exited', 1], 1: ['cancelled', 'cancelled', 143] }[
      index % 23
    ] ?? ['succeeded', 'exited', 0]
    const record = store.jobs.insert({
      ...{ ...UNSTARTED, ...times, submittedAt: startedAt, filesAt: times.endedAt, state, member },
      ...{ name: job.name, queue: job.queue, priority: 0, taskCount: 1, held: false, steering: null },
      ...{ succeededTasks: Number(state === 'succeeded'), failedTasks: Number(state === 'failed') },
      spec: {
        command: { shell: `${job.command.shell} --config configs/base.yaml --seed ${index}` },
        ...{ workdir: `/home/${member}/projects/study`, env: {}, placement: {}, restartable: false },
        request: { cpuMilli: job.cpuMilli, memoryMiB: job.memoryMiB, gpus: job.gpus ?? 0 },
      },
    })
    const node = `node-${index % (nodes - 1)}`
    const attempt = newAttempt({
      ...{ id: String(index).padStart(18, '1'), jobId: record.id, position: 0, nodeId: node, nodeName: node },
      ...{ account: null, root: `/home/labyard/.labyard/labyard-${node}`, bootId: 'b'.repeat(36) },
      ...{ grant: { cards: [], cores: [] }, startedAt },
    })
    store.attempts.insert(attempt)
    store.attempts.update({ ...attempt, ...times, confirmed: true, cause, exitCode })
  }
}

/** Leaves a busy lab in the data folder, and returns the orders of the tasks that its nodes are running. */
export async function makeLargeLab(dataFolder, { nodes, history, unfinished }) {
  mkdirSync(dataFolder)
  const store = new Store(databaseIn(dataFolder), { defer: setImmediate, onFailure: console.error })
  addNodes(store, nodes)
  addHistory(store, history, nodes)
  const connector = new PretendConnector(systemClock)
  const controller = controllerOver(store, connector, systemClock)
  const members = await foundLab(controller)
  const admin = clientOver(controller.openSession({ kind: 'owner' }))
  await admin.call('nodes.drain', { name: `node-${nodes - 1}` })

  // Four of its tasks end each second, so that the window is never left in peace.
  await admin.call('jobs.submit', {
    ...{
      command: { shell: 'churn' },
      env: { SIMULATED_SECONDS: '5' },
      atOnce: 20,
      cpuMilli: 100,
      memoryMiB: 64,
    },
    sweep: { ranges: [{ first: 1, last: 10_000, step: 1 }] },
  })
  await Promise.all(
    Array.from({ length: unfinished }, (_, index) => {
      const { member, job } = RESEARCH[index % RESEARCH.length]
      const long = { ...job, sweep: undefined, restartable: false, env: { SIMULATED_SECONDS: '86400' } }
      return members.get(member).call('jobs.submit', long)
    }),
  )
  const orders = () =>
    [...connector.nodes.values()].flatMap(({ running }) => [...running.values()].map(({ order }) => order))
  do await sleep(50)
  while (orders().length < (await admin.call('lab.status', {})).runningTasks)

  const running = orders()
  connector.switchOff()
  controller.close()
  store.close()
  return running
}
