// What the controller relies on, asked of both the real agent and the simulation's node.
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test as base } from 'vitest'
import { attemptIdFrom } from '../../src-main/model/job'
import { attemptFolder } from '../../src-main/model/node'
import { AgentExecutor } from '../../src-main/nodes/agent/agent-executor'
import { AgentChannel } from '../../src-main/nodes/agent/channel'
import { TestLab } from '../lab/lab'
import { connect } from '../simulation/connection'
import { VirtualClock } from '../simulation/virtual-clock'
import { taskLine, VirtualNode } from '../simulation/virtual-node'

const ROOT = '/home/lab/root'

async function realNode(use) {
  const lab = new TestLab()
  const machine = await lab.machine('one')
  async function openShell() {
    const ssh = lab.logIn(machine, 'exec sh')
    const onClose = (listener) => ssh.on('close', () => listener('closed'))
    return {
      input: ssh.stdin.on('error', () => {}),
      output: ssh.stdout,
      errors: ssh.stderr,
      onClose,
      close: () => ssh.kill(),
    }
  }
  const link = { openShell, close() {} }
  await use({
    async connect(events) {
      const executor = await AgentExecutor.attach(
        link,
        await AgentChannel.open(link),
        { root: ROOT, cards: [] },
        events,
      )
      lab.cleanups.push(() => executor.close())
      return executor
    },
    runs: () => machine.read('runs')?.trim().split('\n') ?? [],
    reboot: () => machine.cutPower().then(() => machine.boot()),
    pass: sleep,
  })
  await lab.close()
}

async function virtualNode(use) {
  const clock = new VirtualClock()
  const node = new VirtualNode(clock, 'one')
  const network = { delay: () => 1, fault() {}, isCut: () => false, onRequest() {} }
  let isOver = false
  const ticking = (async () => {
    while (!isOver) await clock.run(10)
  })()
  await use({
    connect: (events) => connect(network, { clock }, node, events),
    runs: () => node.runs.map(({ name }) => name),
    reboot: async () => (node.cutPower(), node.boot()),
    pass: (milliseconds) => new Promise((resolve) => clock.after(milliseconds, resolve)),
  })
  isOver = true
  await ticking
}

describe.each([
  ['the real agent', realNode],
  ['a virtual node', virtualNode],
])('%s', (_, start) => {
  // eslint-disable-next-line no-empty-pattern -- vitest requires the pattern
  const test = base.extend({ node: ({}, use) => start(use) })

  async function agentOn(node, generation = '1.a') {
    const agent = { pushed: [] }
    const executor = await node.connect({
      generationAfter: async (holder) => ((agent.holder = holder), generation),
      onEnded: (end) => agent.pushed.push(end),
      onDisconnected: () => (agent.isBroken = true),
    })
    await executor.read(0)
    const order = (task, more = {}) => ({
      ...{ attemptId: attemptIdFrom(Math.random), bootId: executor.bootId, jobId: 7, member: 'ada', env: {} },
      entry: {
        position: 2,
        submittedAt: 1e12,
        editedAt: 0,
        grant: { cards: ['GPU-1', 'GPU-2'], cores: [] },
        startedAt: 1.5e12,
      },
      ...{ graceSeconds: 1, memoryMiB: 64, strictMemory: false, lowered: false, cores: [], logLimitMiB: 1 },
      command: { shell: taskLine(task) },
      ...more,
    })
    const until = async (isSo) => {
      for (let tries = 0; !(await isSo()); await node.pass(50)) expect(++tries).toBeLessThan(1200)
    }
    const ask = ({ attemptId }) => executor.reconcile([attemptId])
    return Object.assign(agent, {
      ...{ executor, order, until, ask },
      async start(task, more) {
        const started = order(task, more)
        await executor.launch(started)
        await until(() => node.runs().includes(task.name))
        return started
      },
      endOf: (each) =>
        until(async () => (await ask(each)).ended[0]).then(async () => (await ask(each)).ended[0]),
    })
  }

  test('runs a launch once, however often and through however many agents it comes', async ({ node }) => {
    const agents = [await agentOn(node), await agentOn(node)]
    const orders = Array.from({ length: 50 }, (_, at) => agents[0].order({ name: `t${at}`, code: at % 3 }))
    expect(await agents[0].ask(orders[0])).toEqual({
      absent: [orders[0].attemptId],
      ended: [],
      running: [],
      paused: [],
    })
    for (let round = 0; round < 2; round++) {
      await Promise.all(agents.flatMap(({ executor }) => orders.map((order) => executor.launch(order))))
      for (const [at, order] of orders.entries())
        expect(await agents[1].endOf(order)).toMatchObject({ cause: 'exited', exitCode: at % 3 })
    }
    expect(node.runs().sort()).toEqual(orders.map((_, at) => `t${at}`).sort())
    // Ends are pushed to the newer connection.
    await agents[1].until(() => agents[1].pushed.length === orders.length)
    expect(agents[0].pushed).toEqual([])
  })

  test('stops, pauses and times tasks, and lets a stop win over a launch that it overtakes', async ({
    node,
  }) => {
    const { executor, order, start, ask, endOf } = await agentOn(node)
    const [polite, stubborn, limited, paused] = [
      await start({ name: 'polite', seconds: 600 }),
      await start({ name: 'stubborn', seconds: 600, stubborn: true }),
      await start({ name: 'limited', seconds: 600 }, { timeLimitSeconds: 1 }),
      await start({ name: 'paused', seconds: 600 }),
    ]
    const [overtaken, withdrawn] = [order({ name: 'overtaken' }), order({ name: 'withdrawn' })]
    for (const { attemptId } of [polite, stubborn, overtaken]) await executor.stop(attemptId, 'TERM', 1)
    for (const { attemptId } of [withdrawn, paused]) await executor.withdraw(attemptId)
    for (const late of [overtaken, withdrawn]) await executor.launch(late)
    await executor.pause(paused.attemptId, 600)

    expect(await Promise.all([polite, stubborn, limited, overtaken, withdrawn].map(endOf))).toMatchObject([
      { cause: 'cancelled', exitCode: 143 },
      { cause: 'cancelled', exitCode: 137 },
      { cause: 'timeLimit', exitCode: 143 },
      { cause: 'cancelled', exitCode: null },
      { cause: 'preempted', exitCode: null },
    ])
    expect(node.runs()).toEqual(['polite', 'stubborn', 'limited', 'paused'])
    expect(await ask(paused)).toMatchObject({ running: [paused.attemptId], paused: [paused.attemptId] })
    await executor.pause(paused.attemptId, 0)
    expect(await ask(paused)).toMatchObject({ running: [paused.attemptId], paused: [] })
  })

  test('keeps results through a reboot, and refuses a launch for the boot before', async ({ node }) => {
    const before = await agentOn(node)
    const [done, cut] = [
      await before.start({ name: 'done', code: 4 }),
      await before.start({ name: 'cut', seconds: 600 }),
    ]
    await before.endOf(done)
    await node.reboot()
    await expect(before.ask(done)).rejects.toThrow('connectionLost')

    const { executor, endOf, ask } = await agentOn(node)
    const stale = before.order({ name: 'stale' })
    await expect(executor.launch(stale)).rejects.toThrow('launchRefused')
    await executor.launch(cut)
    expect([await endOf(done), await endOf(cut)]).toMatchObject([{ exitCode: 4 }, { cause: 'rebooted' }])
    expect((await ask(stale)).absent).toEqual([stale.attemptId])
    expect(node.runs()).toEqual(['done', 'cut'])
  })

  test('serves only the latest generation, and remembers launches whose folders are gone', async ({
    node,
  }) => {
    const first = await agentOn(node, '1.a')
    expect(first.holder).toEqual({ generation: undefined, lastLaunch: undefined })
    const [kept, cleaned] = [await first.start({ name: 'kept' }), await first.start({ name: 'cleaned' })]
    await Promise.all([kept, cleaned].map(first.endOf))
    await first.executor.files.delete([attemptFolder({ root: ROOT, id: cleaned.attemptId })])

    const second = await agentOn(node, '2.b')
    const entries = [kept, cleaned].map(({ attemptId, entry }) => ({ attemptId, jobId: 7, ...entry }))
    expect(second.holder).toEqual({ generation: '1.a', lastLaunch: entries[1] })
    await expect(
      first.executor.files.delete([attemptFolder({ root: ROOT, id: kept.attemptId })]),
    ).rejects.toThrow()
    await expect(first.executor.launch(first.order({ name: 'late' }))).rejects.toThrow('connectionLost')
    expect(first.isBroken).toBe(true)

    expect(await Array.fromAsync(second.executor.files.launches(1e12))).toEqual(entries)
    expect(await Array.fromAsync(second.executor.files.launches(2e12))).toEqual([])
    expect(await second.executor.reconcile([kept.attemptId, cleaned.attemptId])).toMatchObject({
      ended: [{ attemptId: kept.attemptId }],
      absent: [cleaned.attemptId],
    })
    expect(node.runs()).toEqual(['kept', 'cleaned'])
  })
})
