import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { gate, indexes, PROJECT } from '../lab/lab'
import { test } from './fixtures'

const stage = (name, shell, more) => ({ name, command: { shell }, ...more })

test('the word count example, on three machines, equals sort | uniq -c', async ({ lab }) => {
  await Promise.all(['one', 'two', 'three'].map((name) => lab.node(name, { cpuMilli: 1000 })))
  cpSync(join(PROJECT, 'examples', 'word-count'), join(lab.home, 'count'), { recursive: true })
  cpSync(join(PROJECT, 'docs', 'scheduling.md'), join(lab.home, 'count/texts/more/a page.md'))
  const folder = lab.files('count', { 'texts/中文.txt': '你好 世界 你好\n1 01 1.0 1' })

  const { id } = await lab.json('submit', '--file', 'count/job.yaml')

  const { state, tasks } = await lab.ended(id)
  expect([state, tasks.map(({ name }) => name)]).toEqual(['succeeded', ['map/1', 'map/2', 'map/3', 'reduce']])
  expect(new Set(tasks.map(({ node }) => node)).size).toBe(3)
  await lab.json('download', String(id), 'counts')
  const plain = `find texts -type f -exec awk 1 {} + | tr -s ' \\t' '\\n\\n' | grep . | sort | uniq -c`
  expect(lab.filesIn('counts')['reduce/counts.txt']).toBe(
    execFileSync('sh', ['-c', plain], { cwd: folder, env: { ...lab.env, LC_ALL: 'C' } }).toString(),
  )
})

test('a failed stage stops the later ones, and a rerun goes on from there', async ({ lab }) => {
  const machine = await lab.node('one')
  const stages = [
    stage('make', 'echo made | tee -a ~/runs >seed'),
    stage(
      'grow',
      '[ -e ~/fixed ] || [ $LABYARD_INDEX = 1 ] && echo $(cat $LABYARD_INPUTS/seed)$LABYARD_INDEX >crop',
      { sweep: indexes(2), cpuMilli: 2000 },
    ),
    stage('reap', 'cd $LABYARD_INPUTS; grep -r . | sort'),
  ]
  const id = await lab.submit(undefined, { stages })
  const failed = await lab.ended(id)
  expect([failed.state, failed.ending]).toEqual([
    'failed',
    { code: 'stageFailed', params: { stage: 'grow', tasks: 1 } },
  ])
  expect(failed.tasks.map(({ state }) => state)).toEqual(['succeeded', 'succeeded', 'failed', 'cancelled'])
  expect(failed.tasks.map(({ grant }) => grant?.cpuMilli)).toEqual([1000, 2000, 2000, undefined])
  machine.write('fixed', '')

  await lab.call('jobs.rerun', { id })

  expect((await lab.ended(id)).state).toBe('succeeded')
  expect([await lab.log(id, 'reap'), machine.read('runs')]).toEqual([
    '1/crop:made1\n2/crop:made2\n',
    'made\n',
  ])
})

test('a stage does not run on inputs that lack a part', async ({ lab }) => {
  await lab.node('one')
  const endingWith = async (outputs) => {
    const stages = [
      stage('map', '[ {index} = 2 ] || : >part', { sweep: indexes(3), outputs }),
      stage('reduce', 'true'),
    ]
    return (await lab.ended(await lab.submit(undefined, { stages }))).ending?.params.why.params
  }
  expect([await endingWith(['part']), await endingWith(['prt*']), await endingWith(['par*'])]).toEqual([
    { pattern: 'part', task: 'map/2', tasks: 1 },
    { pattern: 'prt*', task: 'map/1', tasks: 3 },
    undefined,
  ])
})

test('an edit reaches every stage, and one that could not is refused', async ({ lab }) => {
  await lab.node('one')
  const stages = [
    stage('a', 'true', { env: { OWN: 'a' } }),
    stage('b', 'echo $ALL $OWN', { timeLimitSeconds: 5 }),
  ]
  const id = await lab.submit(undefined, { stages, env: { ALL: 'old' }, held: true })
  const job = await lab.call('jobs.describe', { id })
  await lab.call('jobs.edit', { id, job: { ...job, env: { ALL: 'new' } } })
  expect((await lab.cli('edit', id, '--shell', 'true')).stderr).toContain('would never run')

  await lab.json('edit', id, '--unset', 'hold,time')

  expect((await lab.ended(id)).stages.map(({ spec }) => spec.timeLimitSeconds)).toEqual([
    undefined,
    undefined,
  ])
  expect(await lab.log(id, 'b')).toBe('new\n')
})

test('a stage waits for inputs on a node that is away, across a crash of the controller', async ({ lab }) => {
  const [one, two] = await Promise.all([
    lab.node('one', { cpuMilli: 1000 }),
    lab.node('two', { cpuMilli: 1000 }),
  ])
  two.write('go', '')
  const id = await lab.submit(undefined, {
    stages: [
      stage('a', `${gate('go')}; echo $LABYARD_NODE >out`, { sweep: indexes(2) }),
      stage('b', 'sort $LABYARD_INPUTS/*/out'),
    ],
  })
  await expect.poll(async () => (await lab.job(id)).succeededTasks).toBe(1)
  await two.cutPower()
  await lab.killController()
  one.write('go', '')
  await lab.serve()

  await expect
    .poll(async () => (await lab.job(id)).waiting)
    .toMatchObject({ code: 'inputsDelayed', params: { why: { code: 'filesAway' } } })
  await two.boot()
  await lab.ended(id)
  expect(await lab.log(id, 'b')).toBe('one\ntwo\n')
})

test('dependencies hold jobs, a failed one is explained, and a circle is refused', async ({ lab }) => {
  const machine = await lab.node('one')
  const first = String(await lab.submit(`${gate('go')}; exit 1`))
  const needy = String(await lab.submitted('--after', first, '--', 'true'))
  const chained = String(await lab.submitted('--after', needy, '--', 'true'))
  const tidy = String(await lab.submitted('--after-any', `${first},${chained}`, '--', 'true'))
  expect((await lab.json('show', needy)).waiting).toEqual({
    code: 'awaitingJob',
    message: 'It waits for job 1 to succeed.',
  })
  expect((await lab.cli('edit', needy, '--after', tidy)).stderr).toContain('in a circle: 2 → 4 → 3 → 2.')
  expect((await lab.cli('submit', '--after', '99', '--', 'true')).stderr).toContain('There is no job 99')

  machine.write('go', '')

  expect((await lab.cli('wait', tidy)).code).toBe(0)
  expect((await lab.cli('wait', needy)).stderr).toContain('it needed job 1 to succeed and that job failed')
  expect(await lab.json('show', chained)).toMatchObject({
    state: 'cancelled',
    startedAt: null,
    ending: { code: 'dependencyFailed' },
  })
})
