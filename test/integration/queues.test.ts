import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { CAPACITY_FILE } from '../lab/samples'
import { refusal, test } from './fixtures'

const shares = (queues) =>
  Object.fromEntries(queues.map((queue) => [queue.path, [queue.guaranteedPercent, queue.maximumPercent]]))
const refusalOf = async (lab, ...args) => (await lab.cli(...args)).stderr

test('queues are added, stopped, restarted, deleted and restored with jobs running', async ({ lab }) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await lab.json('queue', 'add', 'vision', '--guarantee', '60')
  await lab.json('queue', 'add', 'vision.students')
  const ids = [
    await lab.submit(gate('go'), { queue: 'students' }),
    await lab.submit('true', { queue: 'students' }),
  ]
  await lab.json('queue', 'add', 'vision.staff', '--guarantee', '25%', '--maximum', '50%')
  const before = await lab.json('queue', 'list')
  expect(shares(before)).toMatchObject({
    'root.default': [40, 100],
    'root.vision.students': [45, 100],
    'root.vision.staff': [15, 50],
  })

  await lab.json('queue', 'stop', 'vision')
  expect(await refusalOf(lab, 'submit', '--queue', 'staff', '--', 'true')).toContain('root.vision is stopped')
  expect(await refusalOf(lab, 'queue', 'remove', 'vision')).toContain(
    'root.vision.students has unfinished jobs',
  )
  expect(await refusalOf(lab, 'queue', 'set', 'staff', '--maximum', '1%')).toContain('more than its maximum')
  machine.write('go', '')
  expect(await lab.call('jobs.wait', { ids })).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }])
  await lab.json('queue', 'start', 'vision')
  await lab.json('queue', 'remove', 'vision')
  expect([shares(await lab.json('queue', 'list'))['root.default'], (await lab.job(ids[0])).queue]).toEqual([
    [100, 100],
    'root.vision.students',
  ])

  await lab.killController()
  await lab.serve()
  await lab.json('queue', 'restore')
  expect(shares(await lab.json('queue', 'list'))).toEqual(shares(before))
  expect((await lab.json('audit')).map(({ change }) => change.message).slice(0, 2)).toEqual([
    expect.stringContaining('added root.vision, root.vision.students'),
    expect.stringContaining('deleted root.vision'),
  ])
})

test('an edit that is based on an older version is refused', async ({ lab }) => {
  const { plan, revision } = await lab.call('queues.plan')
  await lab.json('queue', 'preset', 'fifo')
  await expect(lab.call('queues.apply', { plan, basedOn: revision })).rejects.toMatchObject(
    refusal('planChanged'),
  )
  expect((await lab.call('queues.plan')).plan.root).toMatchObject({ ordering: 'fifo', childOrder: 'age' })
})

test('a Hadoop file is previewed, applied with its access and rules, and exported to the same queues', async ({
  lab,
}) => {
  const file = join(lab.home, 'capacity-scheduler.xml')
  writeFileSync(file, `\uFEFF${CAPACITY_FILE.replaceAll('\n', '\r\n')}`)
  const preview = await lab.json('queue', 'import', file, '--dry-run')
  expect(shares(preview.queues)).toEqual({
    root: [100, 100],
    'root.default': [30, 100],
    'root.vision': [70, 80],
  })
  expect(preview.notices.map(({ message }) => message).join()).toMatch(/node-locality-delay/)
  expect(await lab.json('queue', 'list')).toHaveLength(2)

  await lab.json('queue', 'import', file, '--close-root')
  await lab.json('member', 'add', 'ada', '--group', 'imaging')
  await lab.json('member', 'add', 'bo')
  expect((await lab.job((await lab.json('submit', '--as', 'ada', '--', 'true')).id)).queue).toBe(
    'root.vision',
  )
  expect(await refusalOf(lab, 'submit', '--as', 'bo', '--queue', 'vision', '--', 'true')).toContain(
    'bo may not submit to root.vision',
  )

  for (const format of ['capacity', 'fair']) {
    writeFileSync(file, (await lab.cli('queue', 'export', '--format', format)).stdout)
    expect(shares((await lab.json('queue', 'import', file, '--dry-run')).queues)).toEqual(
      shares(preview.queues),
    )
  }
})

test('the preview names queues that would refuse an ordinary job on this lab', async ({ lab }) => {
  await lab.node('one', { cpuMilli: 1000 })
  writeFileSync(join(lab.home, 'file.xml'), CAPACITY_FILE)
  expect((await lab.cli('queue', 'import', 'file.xml', '--dry-run')).stderr).toContain(
    'would be refused in root.vision.',
  )
})

test('a bad file changes nothing, and its refusal names the place and the cause', async ({ lab }) => {
  const file = join(lab.home, 'bad.xml')
  for (const [content, cause] of [
    [CAPACITY_FILE.replace('>70<', '>60<'), /root.*add up to 90%/],
    [CAPACITY_FILE.replace('</configuration>', ''), /line \d+/i],
    [`<!DOCTYPE c [<!ENTITY a "b">]>\n${CAPACITY_FILE}`, /entit/i],
    [CAPACITY_FILE + ' '.repeat(6_000_000), /5 MB/],
  ]) {
    writeFileSync(file, content)
    expect(await lab.cli('queue', 'import', file)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    })
  }
  expect(await refusalOf(lab, 'queue', 'import', 'missing.xml')).toContain('no such file')
  expect(await lab.json('queue', 'history')).toHaveLength(1)
})

test('a job’s priority and queue can be changed, and stay so after a restart', async ({ lab }) => {
  await lab.json('queue', 'add', 'other')
  const id = String((await lab.json('submit', '--priority', '-3', '--', 'true')).id)
  await lab.json('priority', id, '-5')
  await lab.json('move', id, 'other')
  await lab.killController()
  await lab.serve()
  expect(await lab.json('show', id)).toMatchObject({ priority: -5, queue: 'root.other' })
})
