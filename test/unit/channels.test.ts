import { PassThrough } from 'node:stream'
import { expect, test } from 'vitest'
import { BulkChannel } from '../../src-main/nodes/agent/bulk-channel'
import { AgentChannel } from '../../src-main/nodes/agent/channel'

/** A node whose shells greet properly, and then say what the test makes them. */
async function connect() {
  const shells = []
  const link = {
    async openShell() {
      const [input, output, errors] = [new PassThrough(), new PassThrough(), new PassThrough()]
      const shell = { input, output, errors, onClose() {}, close: () => (shell.isClosed = true) }
      input.on('data', (sent) => {
        const [, nonce] = /(?:echo|serve) ([\da-f-]{36})/.exec(sent) ?? []
        if (nonce) setImmediate(() => output.write(`${(shell.marker = `\n${nonce} `)}0\n`))
      })
      shells.push(shell)
      return shell
    },
  }
  const [control, log, bulk] = [
    await AgentChannel.open(link),
    await AgentChannel.open(link),
    await BulkChannel.open(link),
  ]
  const node = { shells, control, log, bulk, events: 0 }
  control.onEvent = () => node.events++
  control.onBroken = ({ problem }) => (node.problem = problem)
  return node
}

const BREACHES = {
  'an unasked reply': ['unasked', (shell) => shell.output.write(`${shell.marker}0\n`.repeat(2))],
  'a status that is no number': ['nonsense', (shell) => shell.output.write(`${shell.marker}ok\n`)],
  'a status without an end': ['nonsense', (shell) => shell.output.write(`${shell.marker}00000`)],
  'a reply without an end': ['flood', (shell) => shell.output.write(Buffer.alloc(17 << 20))],
}

test.for(
  Object.keys(BREACHES).flatMap((breach) => ['control', 'log', 'bulk'].map((channel) => [breach, channel])),
)('%s on the %s channel closes all of that node’s, and no other’s', async ([breach, channel]) => {
  const [node, other] = [await connect(), await connect()]
  const [kind, commit] = BREACHES[breach]
  const asked = node[channel].text('read')
  commit(node.shells[['control', 'log', 'bulk'].indexOf(channel)])
  const problem = { code: 'sentGarbage', params: { kind } }
  await expect(asked).rejects.toMatchObject({ problem })
  expect(node.problem).toMatchObject(problem)
  expect([node, other].map(({ shells }) => shells.filter(({ isClosed }) => isClosed).length)).toEqual([3, 0])
})

test.for([0, 2])(
  'a little stray output on idle channel %i is put up with, and a stream of it is not',
  async (index) => {
    const node = await connect()
    node.shells[index].output.write('You have new mail.\n')
    await new Promise(setImmediate)
    expect(node.problem).toBeUndefined()
    node.shells[index].output.write(Buffer.alloc(1 << 20))
    await expect.poll(() => node.problem?.params.kind).toBe('flood')
  },
)

test('5,000 tasks that end at once, during the longest answer of a probe, are no flood', async () => {
  const node = await connect()
  const end = `ended 123456789123456789 exited 0 ${'b'.repeat(36)} 1700000000 1000.00 2000.00 12345\n`
  node.shells[0].errors.write(end.repeat(5000) + `probe census ${'x'.repeat(1000)}\n`.repeat(20_000))
  await expect.poll(() => node.events).toBe(25_000)
  expect(node.problem).toBeUndefined()
})
