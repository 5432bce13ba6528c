import { expect } from 'vitest'
import { gate, indexes } from '../lab/lab'
import { refusal, test } from './fixtures'

test('a sweep returns every output of the code as submitted, and another member gets in ahead of its rest', async ({
  lab,
}) => {
  const machines = await Promise.all(
    ['one', 'two', 'three'].map((name) => lab.node(name, { cpuMilli: 2000 })),
  )
  for (const name of ['ada', 'bo']) await lab.json('member', 'add', name)
  const train = (version) => ({
    'train.sh': `${gate('go')}; mkdir out; echo "${version} $LABYARD_INDEX" >out/result; : >scratch`,
  })
  lab.files('study', train('submitted'))
  const sweep = await lab.submitted(
    '--as',
    'ada',
    '--upload',
    'study',
    '--array',
    '1-60',
    '--output',
    'out/*',
    '--',
    'sh',
    'train.sh',
  )
  lab.files('study', train('edited'))
  const short = await lab.submitted('--as', 'bo', '--', 'true')
  expect((await lab.job(short)).state).toBe('waiting')

  for (const machine of machines) machine.write('go', '')

  expect((await lab.cli('wait', String(sweep), String(short))).code).toBe(0)
  await lab.json('download', String(sweep), 'results')
  expect(lab.filesIn('results')).toEqual(
    Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [`${at + 1}/out/result`, `submitted ${at + 1}\n`]),
    ),
  )
  const [{ tasks }, other] = [await lab.json('show', String(sweep)), await lab.job(short)]
  expect(new Set(tasks.map(({ node }) => node)).size).toBe(3)
  // Six were running, and the few that start in the same instant may be a few milliseconds ahead.
  expect(tasks.filter(({ startedAt }) => startedAt < other.startedAt).length).toBeLessThan(12)
})

test('values reach a task as they are, in a shell line or as arguments', async ({ lab }) => {
  await lab.node('one')
  const logsOf = async (id) => Promise.all((await lab.ended(id)).tasks.map(({ name }) => lab.log(id, name)))
  lab.files('.', {
    'runs.csv':
      '\uFEFFMy runs\r\n\r\nLearning rate;PATH;备注\r\n0,01;$(id) *;"it\'s; ""fine"""\r\n0,1;a  b;好\r\n',
  })

  const line = `printf '%s|' $learning_rate {path} "<{备注}>" '[{Learning_rate}]' "$(printf '(%s)' {path} '{path}')" $((1 << 2)) {other} # isn't {path}`
  expect(await logsOf(await lab.submitted('--csv', 'runs.csv', '--shell', line))).toEqual([
    `0.01|$(id) *|<it's; "fine">|[0.01]|($(id) *)($(id) *)|4|{other}|`,
    '0.1|a  b|<好>|[0.1]|(a  b)(a  b)|4|{other}|',
  ])
  const grid = ['--grid', 'size=s,"m,l"', '--grid', 'seed=1..2']
  expect(
    await logsOf(await lab.submitted(...grid, '--', 'printf', '%s', '--size={size}', '/{SEED}')),
  ).toEqual(['s/1', 's/2', 'm,l/1', 'm,l/2'].map((text) => `--size=${text}`))
})

test('values also reach variables and set-up lines, but not a here-document', async ({ lab }) => {
  await lab.node('one')
  const script = "#!/bin/bash\ncat <<'END'\nit's {n}\nEND\necho $OUT $SET {n} {index} {nn}"
  const { stderr } = await lab.cli(
    'submit',
    '--grid',
    'n=08..10',
    '--grid',
    'x=-1,=2',
    '--env',
    'OUT=run-{n}',
    '--setup',
    'SET={n}',
    '--shell',
    script,
  )
  expect(stderr).toContain('{n}, {nn} will be left as written')
  await lab.ended(1)
  expect(await lab.log(1, 3)).toBe("it's {n}\nrun-09 09 3 {nn}\n")
  expect((await lab.cli('show', '1', '--csv')).stdout).toMatch(
    /^\uFEFFtask,n,x,state,node,exit_code,seconds\r\n1,08,-1,succeeded,one,0,[\d.]+\r\n2,08,'=2,/,
  )
})

test('a value that makes no pattern gives no outputs', async ({ lab }) => {
  await lab.node('one')
  const id = await lab.submitted('--grid', 'file=a,"",..', '--output', '{file}', '--', 'touch', 'a')
  await lab.ended(id)
  expect(await lab.json('download', String(id), 'got')).toMatchObject({ files: 1 })
})

test('only the failed tasks are rerun, and the job then has all its outputs', async ({ lab }) => {
  const machine = await lab.node('one')
  const id = await lab.submitted(
    '--array',
    '1-6',
    '--shell',
    'echo $LABYARD_INDEX | tee -a ~/runs >result; [ -e ~/fixed ] || [ $((LABYARD_INDEX % 3)) != 0 ] || { echo broken; exit 4; }',
  )
  const waited = await lab.cli('wait', String(id))
  expect([waited.code, waited.stderr]).toEqual([
    1,
    expect.stringMatching(
      /4 of 6 succeeded, 2 failed\. Exited with code 4\.\nThe last lines of task 3:\n {2}broken/,
    ),
  ])
  machine.write('fixed', '')

  expect(await lab.json('rerun', String(id))).toEqual([{ id, tasks: 2 }])

  expect(await lab.ended(id)).toMatchObject({ state: 'succeeded', succeededTasks: 6, failedTasks: 0 })
  expect(machine.read('runs').trim().split('\n').sort().join('')).toBe('12334566')
  expect(await lab.json('download', String(id), 'got')).toMatchObject({ files: 6 })
  await expect(lab.call('jobs.rerun', { id })).rejects.toMatchObject(refusal('nothingToRerun'))
})

test('100,000 tasks are taken and one more is refused', async ({ lab }) => {
  const id = await lab.submit('true', { sweep: indexes(100_000) })
  expect((await lab.call('jobs.grid', { id, from: 99_999 })).tasks).toEqual([
    { name: '100000', state: 'waiting' },
  ])
  for (const sweep of [
    ['--array', '0-100000'],
    ['--grid', 'a=1..1000', '--grid', 'b=1..101'],
  ]) {
    const { code, stderr } = await lab.cli('submit', ...sweep, '--', 'true')
    expect([code, stderr]).toEqual([1, expect.stringContaining('a job may have 100,000')])
  }
  await lab.call('jobs.cancel', { ids: [id] })
  expect((await lab.call('jobs.grid', { id, limit: 0 })).counts.cancelled).toBe(100_000)
})

test('a waiting job is edited, exported, saved as a template and found', async ({ lab }) => {
  await lab.node('one')
  lab.files('study', { version: 'one' })
  const id = String(
    await lab.submitted(
      '--hold',
      '--upload',
      'study',
      '--env',
      'A=1',
      '--grid',
      'x=1,2',
      '--shell',
      'cat version',
    ),
  )
  lab.files('study', { version: 'two' })

  await lab.json(
    'edit',
    id,
    '--cpus',
    '2',
    '--env',
    'B=2',
    '--shell',
    'echo $(cat version) $A $B {x} $LABYARD_CPUS',
  )
  await lab.json('template', 'save', 'usual', '--job', id)
  lab.files('.', { 'job.yaml': (await lab.cli('export', id)).stdout })
  const copies = [await lab.submitted('--template', 'usual'), await lab.submitted('--file', 'job.yaml')]
  await lab.json('release', id, ...copies.map(String))

  for (const [each, version] of [[Number(id), 'one'], ...copies.map((copy) => [copy, 'two'])]) {
    await lab.ended(each)
    expect(await lab.log(each, 2)).toBe(`${version} 1 2 2 2\n`)
  }
  expect((await lab.cli('edit', id, '--cpus', '1')).stderr).toContain('has already ended')
  await lab.submit('true', { name: 'Other' })
  const found = async (...filter) => (await lab.json('list', ...filter)).map((job) => job.id)
  expect([
    await found('--search', 'CAT V'),
    await found('--search', 'other'),
    await found('--search', 'cpuMilli'),
  ]).toEqual([[3, 2, 1], [4], []])
  expect(
    await found(
      '--node',
      'one',
      '--queue',
      'default',
      '--state',
      'succeeded',
      '--search',
      'study',
      '--limit',
      '2',
    ),
  ).toEqual([3, 2])
})
