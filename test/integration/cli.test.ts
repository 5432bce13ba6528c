import { expect } from 'vitest'
import { actorOf, publicKeyOf } from '../lab/members'
import { CAPACITY_FILE } from '../lab/samples'
import { test } from './fixtures'

test('keys are taken as text, and submitting for a member says what it changes', async ({ lab }) => {
  await lab.json('member', 'add', 'ada', '--key', publicKeyOf('desk'))
  expect(await lab.json('member', 'key', 'add', 'ada', ...publicKeyOf('home').split(' '))).toMatchObject(
    ['desk', 'home'].map((seed) => ({ member: 'ada', fingerprint: actorOf(seed).fingerprint })),
  )
  expect((await lab.cli('submit', '--as', 'ada', '--', 'true')).stderr).toContain('runs under your account')
})

test('the JSON of each command has the documented shape', async ({ lab }) => {
  await lab.json('member', 'add', 'ada')
  const { id } = await lab.json(
    'submit',
    '--as',
    'ada',
    '--queue',
    'default',
    '--cpus',
    '0.5',
    '--time',
    '90m',
    '--shell',
    'echo hi; exit 3',
  )
  expect(await lab.json('show', String(id))).toMatchObject({
    ...{ id, state: 'waiting', queue: 'root.default', member: 'ada' },
    waiting: { code: 'noNodes', message: expect.stringContaining('no nodes') },
    tasks: [{ index: 0, state: 'waiting', node: null, exitCode: null, peakMemoryMiB: null }],
  })
  await lab.node('one')

  const waited = await lab.cli('wait', String(id))

  expect(waited).toMatchObject({
    code: 1,
    stdout: '',
    stderr: 'labyard: job 1 failed. Exited with code 3.\nThe last lines:\n  hi\n',
  })
  expect(await lab.json('show', String(id))).toMatchObject({
    waiting: null,
    tasks: [{ state: 'failed', node: 'one', exitCode: 3 }],
  })
  expect(await lab.json('logs', String(id))).toEqual({ id, log: 'hi\n' })
  expect(JSON.parse((await lab.cli('node', 'list', '--json')).stdout)).toMatchObject([
    { name: 'one', state: 'ready' },
  ])
  expect(await lab.json('queue', 'list')).toMatchObject([
    { path: 'root' },
    { path: 'root.default', guaranteedPercent: 100, maximumPercent: 100 },
  ])
  const again = await lab.json('again', String(id))
  expect(await lab.ended(again.id)).toMatchObject({ member: 'ada', spec: { timeLimitSeconds: 5400 } })
  expect((await lab.json('list')).map((job) => job.id)).toEqual([again.id, id])
})

test('a waiting job is cancelled at once, and one unknown id cancels nothing', async ({ lab }) => {
  const id = String(await lab.submit('true'))
  expect((await lab.cli('cancel', id, '99')).stderr).toContain('no job 99')
  expect((await lab.json('show', id)).state).toBe('waiting')
  await lab.json('cancel', id)
  expect(await lab.json('show', id)).toMatchObject({ state: 'cancelled', tasks: [{ state: 'cancelled' }] })
})

test('wrong usage exits 2 and a refusal exits 1, each naming its cause', async ({ lab }) => {
  await lab.node('one')
  const cases = [
    [['frobnicate'], 2, 'frobnicate'],
    [['submit'], 2, '--shell'],
    [['submit', '--shell', 'true', '--', 'true'], 2, '--shell'],
    [['submit', '--memory', '4', '--', 'true'], 2, 'Give a unit'],
    [['submit', '--env', '1X=2', '--', 'true'], 2, 'NAME=value'],
    [['show', 'abc'], 2, 'whole number'],
    [['node', 'add'], 2, '--local'],
    [['submit', '--cpus', '0', '--', 'true'], 2, '--cpus'],
    [['submit', '--memory', '1T', '--', 'true'], 1, 'largest that fits is 4 CPU · 7.1 GiB'],
    [['submit', '--queue', 'nope', '--', 'true'], 1, 'no queue named nope'],
    [['submit', '--as', 'nobody-here', '--', 'true'], 1, 'no member named nobody-here'],
    [['submit', '--node', 'two', '--', 'true'], 1, 'no node named two'],
    [['submit', '--label', 'a100', '--', 'true'], 1, 'No node has the label a100'],
    [['submit', '--rack', 'east', '--prefer', '--', 'true'], 1, 'No node has the rack east'],
    [['logs', '7'], 1, 'no job 7'],
  ]
  for (const [args, code, cause] of cases) {
    expect(await lab.cli(...args), args.join(' ')).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  }
  expect(await lab.json('list')).toEqual([])
})

test('a name cannot steer the terminal', async ({ lab }) => {
  await lab.submit('true', { name: 'a\u001b[2Jb' })
  expect((await lab.cli('list')).stdout).toContain('a [2Jb')
})

test('status fails once the controller is gone, and a wait does not hang', async ({ lab }) => {
  const waiting = lab
    .call('jobs.wait', { ids: [await lab.submit('true')] })
    .catch((error) => error.problem.code)
  await lab.killController()
  expect(await waiting).toBe('controllerGone')
  expect(await lab.cli('status')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No controller is running'),
  })
})

test('serve outlives a hang-up when its output goes elsewhere than a terminal, as under nohup', async ({
  lab,
}) => {
  lab.server.kill('SIGHUP')
  expect((await lab.json('status')).pid).toBe(lab.pid)
})

test('simulate takes its queues from a Hadoop file beside the scenario, and names what is wrong', async ({
  lab,
}) => {
  const nodes = [{ name: 'a', cpus: 10, memoryMiB: 10_240, gpus: [] }]
  const jobs = [{ at: 1, seconds: 5, cpus: 5, memoryMiB: 1024, queue: 'vision', tasks: 2 }]
  const folder = lab.files('what-if', {
    'queues.xml': CAPACITY_FILE,
    'good.json': JSON.stringify({ nodes, jobs, queues: 'queues.xml' }),
    'cut.json': '{"nodes": [',
    'wide.json': Buffer.from('\ufeff{}', 'utf16le'),
  })
  // The queue may have 8 of the 10 CPUs.
  expect((await lab.json('simulate', `${folder}/good.json`)).tasks).toMatchObject([
    { job: 0, node: 'a', gpus: [], start: 1, end: 6 },
    { job: 0, node: 'a', gpus: [], start: 6, end: 11 },
  ])
  expect((await lab.cli('simulate', `${folder}/good.json`)).stdout).toMatch(/root\.vision +2 +3s +5s/)
  expect(await lab.cli('simulate', `${folder}/cut.json`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cut.json is not JSON'),
  })
  expect((await lab.cli('simulate', `${folder}/wide.json`)).stderr).toContain('wide.json is not UTF-8 text')
})
