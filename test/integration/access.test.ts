import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { nobody } from '../../src-main/model/queues/config'
import { hostController } from '../../src-main/transports/host'
import { actorOf, outcome, publicKeyOf } from '../lab/members'
import { planOf, queue } from '../lab/virtual-lab'

const SECRET = { command: { shell: 'echo s3cret' }, env: { TOKEN: 's3cret' }, workdir: '/s3cret' }

/** ada and bo may submit to both leaves under vision, lead administers it, and cy has only the open queue. */
async function labOfFour(labSettings = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  const hosted = await hostController(folder, expect.fail)
  onTestFinished(() => {
    hosted.stop()
    rmSync(folder, { recursive: true })
  })
  const as = (actor) => clientOver(hosted.controller.openSession(actor))
  const people = { as, admin: as({ kind: 'owner' }) }
  for (const [name, groups] of Object.entries({
    ada: ['imaging'],
    bo: ['staff', 'imaging'],
    lead: [],
    cy: [],
  })) {
    await people.admin.call('members.add', { name, groups, keys: publicKeyOf(name) })
    people[name] = as(actorOf(name))
  }
  const lists = {
    submitAcl: { ...nobody(), groups: ['imaging'] },
    adminAcl: { ...nobody(), members: ['lead'] },
  }
  const vision = queue('vision', 50, {
    ...lists,
    maxPriority: 2,
    children: [queue('staff', 50), queue('students', 50)],
  })
  const plan = planOf(
    [vision, queue('open', 50, { submitAcl: { ...nobody(), everyone: true } })],
    {},
    labSettings,
  )
  await people.admin.call('queues.apply', { plan })
  return people
}

const submit = (client, input) => client.call('jobs.submit', { ...SECRET, ...input })

test('queues’ lists and caps decide who may submit, and with what priority', async () => {
  const people = await labOfFour()
  const [ADMINS, NOT_YOURS, NOT_ADMIN] = ['adminsOnly', 'notYourJob', 'mayNotAdminister']
  // The job is ada's, and the columns are: admin, ada, lead, bo, cy.
  const rows = [
    ['jobs.submit', () => ({ ...SECRET, queue: 'students' }), ['ok', 'ok', 'ok', 'ok', 'mayNotSubmit']],
    [
      'jobs.submit',
      () => ({ ...SECRET, queue: 'students', priority: 3 }),
      ['ok', 'priorityTooHigh', 'ok', 'priorityTooHigh', 'mayNotSubmit'],
    ],
    ['jobs.submit', () => ({ ...SECRET, member: 'ada' }), ['ok', 'ok', ADMINS, ADMINS, ADMINS]],
    [
      'jobs.submit',
      () => ({ ...SECRET, member: 'cy', queue: 'staff' }),
      ['mayNotSubmit', ADMINS, ADMINS, ADMINS, 'mayNotSubmit'],
    ],
    [
      'jobs.edit',
      (id) => ({ id, job: { ...SECRET, member: 'bo' } }),
      ['ok', ADMINS, NOT_YOURS, NOT_YOURS, NOT_YOURS],
    ],
    [
      'jobs.edit',
      (id) => ({ id, job: { ...SECRET, queue: 'root.vision.students', priority: 9 } }),
      ['priorityTooHigh', 'priorityTooHigh', NOT_YOURS, NOT_YOURS, NOT_YOURS],
    ],
    ['jobs.prioritise', (id) => ({ id, priority: 9 }), ['ok', 'priorityTooHigh', 'ok', NOT_ADMIN, NOT_ADMIN]],
  ]
  for (const [method, inputFor, expected] of rows) {
    const outcomes = []
    for (const name of ['admin', 'ada', 'lead', 'bo', 'cy']) {
      const { id } = await submit(people.ada, { queue: 'students' })
      outcomes.push(await outcome(people[name].call(method, inputFor(id))))
    }
    expect(outcomes, `${method} ${JSON.stringify(inputFor(1))}`).toEqual(expected)
  }
})

test('others see whose job it is and what it asks for, but nothing that is in it', async () => {
  const { admin, ada, lead, bo } = await labOfFour()
  const sweep = { grid: [{ name: 'key', values: ['s3cret'] }] }
  const { id } = await submit(ada, {
    queue: 'students',
    stages: [
      { name: 'a', sweep },
      { name: 'b', setup: 's3cret' },
    ],
  })
  const found = async (client) => (await client.call('jobs.list', { text: 's3c' })).length
  expect(await Promise.all([admin, ada, lead, bo].map(found))).toEqual([1, 1, 0, 0])
  await ada.call('templates.save', { name: 'mine', job: SECRET })
  expect(await outcome(bo.call('templates.get', { name: 'mine' }))).toBe('unknownTemplate')
  const seenBy = async (client) =>
    JSON.stringify([await client.call('jobs.show', { id }), await client.call('jobs.list', {})])

  for (const client of [admin, ada]) expect(await seenBy(client)).toContain('s3cret')
  for (const client of [lead, bo]) expect(await seenBy(client)).not.toContain('s3cret')
  expect(await bo.call('jobs.show', { id })).toMatchObject({ member: 'ada', request: { cpuMilli: 1000 } })
})

test('an owner cannot move a job to a queue that they may not use', async () => {
  const { cy } = await labOfFour()
  expect(await outcome(cy.call('jobs.move', { id: (await submit(cy)).id, queue: 'staff' }))).toBe(
    'mayNotSubmit',
  )
})

test('a move cannot get round rules that override', async () => {
  const { ada, lead } = await labOfFour({
    rules: [{ match: 'everyone', name: '', queue: 'students' }],
    rulesOverride: true,
  })
  const move = { id: (await submit(ada)).id, queue: 'staff' }
  expect([await outcome(ada.call('jobs.move', move)), await outcome(lead.call('jobs.move', move))]).toEqual([
    'mayNotSubmit',
    'ok',
  ])
})

test('rules choose the queue, in order, unless the job names one', async () => {
  const rules = [
    { match: 'member', name: 'cy', queue: null },
    { match: 'everyone', name: '', queue: 'vision.%primary_group' },
    { match: 'group', name: 'imaging', queue: 'students' },
  ]
  const queueOf = async (client, input) => (await client.call('jobs.show', await submit(client, input))).queue
  const { ada, bo, lead, cy } = await labOfFour({ rules })
  expect([
    await queueOf(bo),
    await queueOf(ada),
    await queueOf(lead),
    await queueOf(ada, { queue: 'open' }),
  ]).toEqual(['vision.staff', 'vision.students', 'open', 'open'].map((path) => `root.${path}`))
  expect(await outcome(submit(cy))).toBe('refusedByRule')
  expect(await queueOf((await labOfFour({ rules, rulesOverride: true })).ada, { queue: 'open' })).toBe(
    'root.vision.students',
  )
})

test('access follows a rename, and ends with removal for whoever takes the name next', async () => {
  const { admin, lead, as } = await labOfFour()
  const mayUse = (member) => outcome(submit(admin, { member, queue: 'staff' }))
  await admin.call('members.update', { name: 'lead', newName: 'chief' })
  expect([await mayUse('chief'), await outcome(lead.call('jobs.list', {}))]).toEqual(['ok', 'ok'])

  expect(await outcome(admin.call('members.remove', { name: 'chief' }))).toBe('memberBusy')
  await admin.call('jobs.cancel', { ids: [1] })
  await admin.call('members.remove', { name: 'chief' })
  await admin.call('groups.remove', { name: 'imaging' })
  await admin.call('members.add', { name: 'chief', groups: ['imaging'], keys: publicKeyOf('chief') })
  expect(await mayUse('chief')).toBe('mayNotSubmit')
  expect(await outcome(as(actorOf('chief')).call('jobs.log', { id: 1 }))).toBe('notYourJob')

  const { adminName } = await admin.call('settings.get', {})
  expect(await outcome(admin.call('members.update', { name: adminName, admin: false }))).toBe('ownerStays')
  expect((await admin.call('audit.list', { limit: 9 })).reverse().map(({ change }) => change.code)).toEqual([
    ...['queuesApplied', 'submittedFor', 'cancelledFor', 'memberRemoved'],
    ...['queuesApplied', 'groupRemoved', 'queuesApplied', 'memberSaved', 'keyAdded'],
  ])
})
