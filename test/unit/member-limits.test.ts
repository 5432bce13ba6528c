import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { connectionOver, connectTo, socketAs } from '../../src-main/transports/socket-client'
import { ClockedLab } from '../lab/clocked-lab'
import { HostedLab } from '../lab/hosted-lab'
import { actorOf, outcome, withMembers } from '../lab/members'

const [MiB, GiB] = [1024 ** 2, 1024 ** 3]
const JOB = { command: { shell: 'true' }, held: true }
const times = (count, work) => Promise.all(Array.from({ length: count }, work))

/** bo and cy connect as the gate does. */
async function openLab() {
  const lab = await withMembers(await HostedLab.open(), 'bo', 'cy')
  const socketOf = async (name) => {
    const socket = await socketAs(actorOf(name).fingerprint, lab.folder)
    onTestFinished(() => socket.destroy())
    return socket
  }
  return { lab, socketOf, connect: (name) => socketOf(name).then(connectionOver) }
}

const callLine = (id, method, input) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method: 'call', params: { method, input } })}\n`
const closed = (socket) => new Promise((resolve) => socket.once('close', resolve))

test('a request that is too long is refused in words, and the connection goes on', async () => {
  const { lab, connect } = await openLab()
  for (const client of [await connect('bo'), await connectTo(lab.folder)]) {
    const calls = [
      client.call('formats.readScript', { text: 'x'.repeat(33 * MiB) }),
      client.call('uploads.write', { transfer: 1, entries: [], chunks: [Buffer.alloc(33 * MiB, 10)] }),
      client.call('lab.status', {}),
    ]
    expect(await Promise.all(calls.map(outcome))).toEqual(['requestTooLarge', 'requestTooLarge', 'ok'])
    client.close()
  }
})

test('a request without an end is refused while it still arrives', async () => {
  const { socketOf } = await openLab()
  const socket = await socketOf('bo')
  socket.write(`{"jsonrpc":"2.0","id":7,"method":"${'x'.repeat(33 * MiB)}`)
  const [reply] = await once(socket.resume(), 'data')
  expect(JSON.parse(reply)).toMatchObject({ id: 7, result: { problem: { code: 'requestTooLarge' } } })
})

test('connections are counted for each member', async () => {
  const { connect } = await openLab()
  const [first] = await times(32, () => connect('bo'))
  expect([await outcome(connect('bo')), await outcome(connect('cy'))]).toEqual(['tooManyConnections', 'ok'])
  first.close()
  await expect.poll(() => outcome(connect('bo'))).toBe('ok')
})

test('calls under way are counted, and a wait ends with its connection', async () => {
  const { lab, connect } = await openLab()
  const [id, bo] = [await lab.submit(JOB), await connect('bo')]
  const waits = times(256, () => outcome(bo.call('jobs.wait', { ids: [id] })))
  expect(await outcome(bo.call('lab.status', {}))).toBe('tooManyCalls')

  const job = lab.hosted.running.controller.lab.jobs.live.get(id)
  expect(job.watchers).toHaveLength(256)
  bo.close()
  await waits
  await expect.poll(() => job.watchers).toHaveLength(0)
})

test('a client that never reads is cut off, and the member’s other connections are not', async () => {
  const { connect, socketOf } = await openLab()
  const [bo, deaf] = [await connect('bo'), await socketOf('bo')]
  await bo.call('templates.save', { name: 'big', job: { setup: 'x'.repeat(8 * MiB) } })
  // Only a write shows that the other end has gone.
  const asking = setInterval(() => deaf.write(callLine(1, 'templates.get', { name: 'big' })), 1)
  onTestFinished(() => clearInterval(asking))
  await closed(deaf)
  expect(await bo.call('templates.list', {})).toEqual(['big'])
})

test('requests that are never finished count together', async () => {
  const { socketOf } = await openLab()
  const sockets = await times(5, () => socketOf('bo'))
  for (const socket of sockets) socket.resume().write('x'.repeat(26 * MiB))
  await Promise.race(sockets.map(closed))
  expect(sockets.filter(({ destroyed }) => destroyed)).toHaveLength(1)
})

test('a member may submit thousands at once, and then goes on at a steady rate', async () => {
  const lab = await withMembers(await ClockedLab.open(), 'bo', 'cy')
  const call = (method, input, name = 'bo') => outcome(lab.call(method, input, name))
  const outcomes = new Set()
  for (let count = 0; count < 10_000; count += 25)
    for (const each of await times(25, () => call('jobs.submit', JOB))) outcomes.add(each)
  expect([...outcomes]).toEqual(['ok'])

  for (const [method, input] of Object.entries({
    'jobs.submit': JOB,
    'jobs.edit': { id: 1, job: JOB },
    'jobs.runAgain': { id: 1 },
    'jobs.rerun': { id: 1 },
  }))
    expect(await call(method, input)).toBe('submittingTooFast')
  const ids = Array.from({ length: 100 }, (_, at) => at + 1)
  expect([await call('jobs.cancel', { ids }), await call('jobs.submit', JOB, 'cy')]).toEqual(['ok', 'ok'])
  await lab.pass(1000)
  expect(await times(11, () => call('jobs.submit', JOB))).toEqual([
    ...Array(10).fill('ok'),
    'submittingTooFast',
  ])
})

test('uploads make room from the member’s own spare snapshots, and are refused past that', async () => {
  const { lab, connect } = await openLab()
  const [bo, cy] = [await connect('bo'), await connect('cy')]
  async function begin(client, size, chunks = []) {
    const { transfer } = await client.call('uploads.open', {})
    await client.call('uploads.write', {
      transfer,
      chunks,
      entries: [{ path: 'f', kind: 'file', size, modified: 1 }],
    })
    return transfer
  }
  async function upload(client, letter) {
    const transfer = await begin(client, MiB, [Buffer.alloc(MiB, letter)])
    return (await client.call('uploads.finish', { transfer })).id
  }
  const stored = () =>
    readdirSync(join(lab.folder, 'archives')).flatMap((name) => name.match(/^\w{32}/) ?? [])
  const ids = []
  for (const [client, letter] of [
    [cy, 'a'],
    [bo, 'b'],
    [bo, 'c'],
    [bo, 'd'],
  ]) {
    ids.push(await upload(client, letter))
    lab.aheadMs += 1000
  }
  const [others, needed, , newest] = ids
  await bo.call('jobs.submit', { ...JOB, upload: { id: needed, folder: 'f' } })

  expect(await outcome(begin(bo, 50 * GiB - MiB / 2))).toBe('uploadSpaceFull')
  expect(stored()).toEqual(ids.toSorted())
  const transfer = await begin(bo, 50 * GiB - 2.5 * MiB)
  expect(stored()).toEqual([others, needed, newest].sort())

  const tries = [await connect('bo'), cy].map((client) => outcome(begin(client, GiB)))
  expect(await Promise.all([...tries, outcome(begin(lab, 60 * GiB))])).toEqual([
    'uploadSpaceFull',
    'ok',
    'ok',
  ])
  await bo.call('transfers.end', { transfer })
  await expect.poll(() => outcome(begin(bo, GiB))).toBe('ok')
})

test('a request of a million wrong values is refused before they are looked at, and a long table is not', async () => {
  const { connect } = await openLab()
  const bo = await connect('bo')
  const wrong = Array(1_000_000).fill(0)
  for (const [method, input] of [
    ['jobs.list', { states: wrong }],
    ['jobs.check', { ...JOB, sweep: { table: { columns: ['a'], rows: [wrong] } } }],
  ])
    expect(await outcome(bo.call(method, input))).toBe('tooManyValues')
  const table = { columns: ['a', 'b', 'c'], rows: Array(100_000).fill(['1', '2', '3']) }
  expect(await outcome(bo.call('jobs.check', { ...JOB, sweep: { table } }))).toBe('ok')
})
