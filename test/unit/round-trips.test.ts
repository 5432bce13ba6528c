import { duplexPair } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { withAllTasks } from '../../src-main/cli/commands/job-pages'
import { forEachJob } from '../../src-main/cli/run'
import { RemoteSession } from '../../src-main/transports/remote/remote-session'
import { SpareLine } from '../../src-main/transports/remote/spare-line'
import { serveOver } from '../../src-main/transports/stream-rpc'
import { HostedLab } from '../lab/hosted-lab'
import { indexes } from '../lab/lab'

/** Answers everything but a wait. */
function countingGate() {
  const request = (method) => new Promise((answer) => method === 'jobs.wait' || answer({ result: 1 }))
  const gate = { spare: new SpareLine(), isShut: false, away: (why) => why, channels: [] }
  gate.enter = async () => {
    const [near, far] = duplexPair()
    serveOver(far, { request, onEvent() {} })
    gate.channels.push(near)
    return near
  }
  return gate
}

async function command(gate, work = (session) => session.request('jobs.list', {})) {
  const session = new RemoteSession(gate)
  const outcome = await work(session)
  await nextTurn()
  session.close()
  await nextTurn()
  return outcome
}

test('commands in a row share a channel, until it breaks', async () => {
  const gate = countingGate()
  await command(gate)
  await command(gate)
  expect(gate.channels).toHaveLength(1)
  gate.channels[0].destroy()
  expect(await command(gate)).toEqual({ result: 1 })
  expect(gate.channels).toHaveLength(2)
})

test.for([
  ['a wait', (session) => void session.request('jobs.wait', {})],
  ['a transfer', (session) => session.request('downloads.open', {})],
  ['a subscription', (session) => void session.onEvent(() => {})],
])('a command that leaves %s behind closes its channel', async ([, work]) => {
  const gate = countingGate()
  await command(gate, work)
  expect(gate.channels).toMatchObject([{ destroyed: true }])
})

test('several jobs are asked about at once, each once and in order', async () => {
  const begun = []
  const results = forEachJob([3, 1, 2, 1], async (id) => begun.push(id))
  expect(begun).toEqual([1, 2, 3])
  expect(await results).toEqual([1, 2, 3])
})

test('a job’s pages add up to the whole of it', async () => {
  const lab = await HostedLab.open()
  const stages = ['a', 'b'].map((name) => ({ name, command: { shell: 'true' }, sweep: indexes(2600) }))
  const id = await lab.submit({ command: undefined, stages })
  expect(JSON.stringify(await withAllTasks(lab, id))).toBe(
    JSON.stringify(await lab.call('jobs.show', { id })),
  )
})
