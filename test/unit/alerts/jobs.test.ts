import { expect, test, vi } from 'vitest'
import { popsUp } from '../../../src-main/model/alerts'
import { AlertingLab } from '../../lab/alerting-lab'
import { MINUTE } from '../../lab/clocked-lab'
import { indexes } from '../../lab/lab'

async function labWithBo() {
  const lab = await AlertingLab.open()
  await lab.call('members.add', { name: 'bo' })
  const { plan } = await lab.call('queues.plan')
  plan.root.submitAcl = { everyone: true, members: [], groups: [] }
  await lab.call('queues.apply', { plan })
  return lab
}

test('a sweep makes one alert, when its last task has ended, with the cause of its failure', async () => {
  const lab = await AlertingLab.open()
  const id = await lab.run(MINUTE, { sweep: indexes(6) }, { exitCode: 3 })
  await lab.pass(MINUTE)
  expect(lab.heard).toEqual([])

  await lab.endTasks()
  await lab.pass(10 * MINUTE)
  expect(lab.heard).toMatchObject([
    { kind: 'jobEnded', job: { id, state: 'failed', seconds: 120, cause: { params: { code: 3 } } } },
  ])
})

test('1,000 short jobs make a few summaries that count them all, and hold up nobody else’s alert', async () => {
  const lab = await labWithBo()
  for (let job = 1; job <= 1000; job++) await lab.run(100, {}, { exitCode: job === 700 ? 1 : 0 })
  const id = await lab.run(100, { member: 'bo' })
  await lab.pass(1000)
  expect(lab.heard.pop()).toMatchObject({ member: 'bo', job: { id } })

  await lab.pass(2 * MINUTE)
  expect(lab.heard).toHaveLength(5)
  expect(lab.heard.reduce((sum, { counts }) => sum + counts.succeeded, 0)).toBe(999)
  expect(lab.heard.flatMap(({ failures }) => failures)).toMatchObject([{ id: 700 }])

  const later = await lab.run(100)
  await lab.pass(1000)
  expect(lab.heard.at(-1)).toMatchObject({ job: { id: later } })
})

test('a member hears only of their own jobs, and not of those of an earlier holder of their name', async () => {
  const lab = await labWithBo()
  const heard = lab.listen('bo')
  await lab.run(1000)
  const id = await lab.run(1000, { member: 'bo' })
  lab.faults.n = 'loginRefused'
  await lab.pass(MINUTE)
  await lab.call('jobs.cancel', { ids: [await lab.submit({ member: 'bo' })] })
  await lab.call('members.remove', { name: 'bo' })
  await lab.call('members.add', { name: 'bo' })
  await lab.pass(MINUTE)

  expect(lab.heard).toHaveLength(4)
  expect(heard).toMatchObject([{ job: { id } }])
  for (const method of ['alerts.get', 'alerts.update', 'alerts.test'])
    await expect(lab.call(method, {}, 'bo')).rejects.toThrow('adminsOnly')
})

test('without a webhook, alerts write nothing', async () => {
  const lab = await AlertingLab.open()
  const saved = vi.spyOn(lab.store, 'saveDocument')
  await lab.run(1000)
  await lab.pass(MINUTE)
  expect(lab.heard).toHaveLength(1)
  expect(saved).not.toHaveBeenCalled()
  expect(lab.posts).toEqual([])
})

test('what pops up follows the setting, and never a cancelled job', () => {
  const job = (state, member = 'ada') => ({ kind: 'jobEnded', member, job: { state } })
  const burst = (counts) => ({ kind: 'jobsEnded', member: 'ada', counts })
  const alerts = {
    worked: job('succeeded'),
    failed: job('failed'),
    cancelled: job('cancelled'),
    others: job('failed', 'bo'),
    mixed: burst({ succeeded: 9, failed: 1 }),
    allCancelled: burst({ succeeded: 0, failed: 0, cancelled: 9 }),
    node: { kind: 'nodeTrouble' },
  }
  const shown = (choice) => Object.keys(alerts).filter((key) => popsUp(alerts[key], choice, 'ada'))
  expect(shown({ jobs: 'all', nodes: true })).toEqual(['worked', 'failed', 'mixed', 'node'])
  expect(shown({ jobs: 'failed', othersJobs: true })).toEqual(['failed', 'others', 'mixed'])
  expect(shown({ jobs: 'none', othersJobs: true })).toEqual([])
})
