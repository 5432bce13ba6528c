import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { attemptIdFrom } from '../../src-main/model/job'
import { AgentExecutor } from '../../src-main/nodes/agent/agent-executor'
import { AgentChannel } from '../../src-main/nodes/agent/channel'
import { localLink } from '../../src-main/nodes/local-link'

/** Two agents on one folder, as when a connection has died silently and another has been made. */
async function twoAgents() {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  const root = join(folder, 'root')
  const attach = async () =>
    AgentExecutor.attach(
      localLink,
      await AgentChannel.open(localLink),
      { root, cards: [] },
      {
        onEnded() {},
        onDisconnected() {},
      },
    )
  const agents = [await attach(), await attach()]
  onTestFinished(async () => {
    for (const agent of agents) agent.close()
    const channel = await AgentChannel.open(localLink)
    await channel.text('uninstall', root, 'delete')
    channel.close()
    rmSync(folder, { recursive: true, maxRetries: 5 })
  })

  const runs = join(folder, 'runs')
  function order() {
    const attemptId = attemptIdFrom(Math.random)
    const command = { shell: `echo ${attemptId} >>runs` }
    return {
      attemptId,
      bootId: agents[0].bootId,
      jobId: 1,
      member: 'ada',
      command,
      workdir: folder,
      env: {},
      graceSeconds: 1,
      ...{ memoryMiB: 64, strictMemory: false, lowered: false, cores: [], logLimitMiB: 1 },
    }
  }
  const endsOf = async (orders) => (await agents[1].reconcile(orders.map(({ attemptId }) => attemptId))).ended
  return {
    agents,
    order,
    endsOf,
    ran: () => (existsSync(runs) ? readFileSync(runs, 'utf8').trim().split('\n') : []),
  }
}

test('a launch that is repeated, even through two agents at once, runs once', async () => {
  const { agents, order, endsOf, ran } = await twoAgents()
  const orders = Array.from({ length: 100 }, order)
  for (let round = 0; round < 2; round++) {
    await Promise.all(agents.flatMap((agent) => orders.map((each) => agent.launch(each))))
    await expect.poll(() => endsOf(orders)).toHaveLength(orders.length)
  }
  expect((await endsOf(orders)).map(({ exitCode }) => exitCode)).toEqual(orders.map(() => 0))
  expect(ran().sort()).toEqual(orders.map(({ attemptId }) => attemptId).sort())
})

test('a launch is not run on another boot than it names, nor after a stop that overtook it', async () => {
  const {
    agents: [agent],
    order,
    endsOf,
    ran,
  } = await twoAgents()
  const [stale, stopped, ordinary] = [{ ...order(), bootId: 'an earlier boot' }, order(), order()]

  await expect(agent.launch(stale)).rejects.toThrow('launchRefused')
  await agent.stop(stopped.attemptId, 'TERM', 1)
  await agent.launch(stopped)
  await agent.launch(ordinary)

  await expect
    .poll(() => endsOf([stale, stopped, ordinary]))
    .toMatchObject([{ cause: 'cancelled' }, { cause: 'exited' }])
  expect(ran()).toEqual([ordinary.attemptId])
})
