import { expect, onTestFinished, test } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { connectionOver, socketAs } from '../../src-main/transports/socket-client'
import { ClockedLab, MINUTE } from '../lab/clocked-lab'
import { HostedLab } from '../lab/hosted-lab'
import { actorOf, outcome, publicKeyOf, withMembers } from '../lab/members'

const JOB = { command: { shell: 'train' } }
const as = (lab, seed, onEnd) => clientOver(lab.controller.openSession(actorOf(seed), onEnd))
const whoIs = async (client) => (await client.call('lab.status', {})).you.name

test('a key names one member, whatever they are called, and only they and admins see it', async () => {
  const lab = await withMembers(await ClockedLab.open(), 'bo', 'cy')
  const bo = as(lab, 'bo')
  await lab.call('members.update', { name: 'bo', newName: 'bob' })
  await lab.call('members.add', { name: 'bo' })
  expect(await whoIs(bo)).toBe('bob')

  const add = (name, ...seeds) =>
    outcome(lab.call('members.addKeys', { name, keys: seeds.map(publicKeyOf).join('\n') }))
  expect([await add('bob', 'bo'), await add('cy', 'new', 'bo')]).toEqual(['ok', 'keyTaken'])
  expect(await add('cy', ...Array.from({ length: 20 }, (_, at) => `key${at}`))).toBe('tooManyKeys')
  expect(await outcome(lab.call('members.add', { name: 'di', keys: 'hello' }))).toBe('notAPublicKey')
  expect(
    await outcome(lab.call('members.removeKey', { name: 'cy', fingerprint: actorOf('bo').fingerprint })),
  ).toBe('noSuchKey')

  const keysSeenBy = async (client) =>
    Object.fromEntries((await client.call('members.list', {})).map(({ name, keys }) => [name, keys.length]))
  expect(await keysSeenBy(lab)).toEqual({ ada: 0, bo: 0, bob: 1, cy: 1 })
  expect(await keysSeenBy(bo)).toEqual({ ada: 0, bo: 0, bob: 1, cy: 0 })
  await lab.call('members.update', { name: 'cy', admin: true })
  expect(JSON.stringify(await lab.call('audit.list'))).not.toContain('AAAA')
})

test('removing a key ends its sessions for good, and no others', async () => {
  const lab = await withMembers(await ClockedLab.open(), 'bo', 'cy')
  await lab.call('members.addKeys', { name: 'bo', keys: publicKeyOf('desk') })
  const endings = []
  const [laptop, desk] = ['bo', 'desk'].map((seed) => as(lab, seed, ({ code }) => endings.push([seed, code])))
  const waiting = outcome(laptop.call('jobs.wait', { ids: [await lab.submit()] }))

  await lab.call('members.removeKey', { name: 'bo', fingerprint: actorOf('bo').fingerprint })
  expect([await waiting, endings]).toEqual(['unknownKey', [['bo', 'unknownKey']]])
  expect(() => as(lab, 'bo')).toThrow('unknownKey')
  await lab.call('members.addKeys', { name: 'bo', keys: publicKeyOf('bo') })
  expect([await outcome(whoIs(laptop)), await whoIs(desk)]).toEqual(['unknownKey', 'bo'])
})

test('a submission that is waiting for a node is dropped when its member is removed', async () => {
  const answer = Promise.withResolvers()
  class SlowLab extends ClockedLab {
    connect(events) {
      return { ...super.connect(events), has: () => answer.promise }
    }
  }
  const lab = await withMembers(await SlowLab.open(), 'bo')
  const submitting = outcome(as(lab, 'bo').call('jobs.submit', { ...JOB, workdir: '/data' }))
  await lab.call('members.remove', { name: 'bo' })
  await withMembers(lab, 'bo')
  answer.resolve(true)
  expect(await submitting).toBe('unknownKey')
  const id = await lab.submit({ workdir: '/data' })
  expect(await lab.call('jobs.list')).toMatchObject([{ id, member: 'ada' }])
})

test('a member goes with their unfinished jobs in one step, even if they do it themselves', async () => {
  const lab = await withMembers(await ClockedLab.open(), 'bo', 'cy')
  await lab.call('members.update', { name: 'bo', admin: true })
  const bo = as(lab, 'bo')
  for (const more of [{}, { held: true }, { held: true, member: 'cy' }])
    await bo.call('jobs.submit', { ...JOB, ...more })
  await lab.submit({ held: true })
  await lab.pass(1)
  expect(await outcome(lab.call('members.remove', { name: 'bo' }))).toBe('memberBusy')
  await outcome(bo.call('members.remove', { name: 'bo', cancelJobs: true }))
  await withMembers(lab, 'bo')

  expect((await lab.call('jobs.list')).reverse()).toMatchObject([
    { member: 'bo (removed)', state: 'running', cancelRequested: true },
    { member: 'bo (removed)', state: 'cancelled' },
    // It could run only under the account of the one who has gone.
    { member: 'cy', state: 'cancelled' },
    { member: 'ada', state: 'waiting' },
  ])
  expect(await outcome(as(lab, 'bo').call('jobs.describe', { id: 1 }))).toBe('notYourJob')
  await lab.endTasks()
  expect((await lab.call('jobs.show', { id: 1 })).member).toBe('bo (removed)')
})

test('a member for whom an admin has submitted cannot look through the admin’s account', async () => {
  const lab = await withMembers(await ClockedLab.open(), 'bo')
  const id = await lab.submit({ member: 'bo', held: true, workdir: '~', outputs: ['out'] })
  const calls = [
    ['files.list', { id }],
    ['downloads.open', { id, only: ['.ssh/*'] }],
    ['downloads.open', { id }],
  ]
  const outcomesFor = (client) => Promise.all(calls.map((call) => outcome(client.call(...call))))
  const bo = as(lab, 'bo')
  expect(await outcomesFor(bo)).toEqual(['notYourAccount', 'notYourAccount', 'notStarted'])
  expect(await outcomesFor(lab)).toEqual(['notStarted', 'notStarted', 'notStarted'])

  await bo.call('jobs.edit', {
    id,
    job: { ...(await bo.call('jobs.describe', { id })), outputs: ['.ssh/*'] },
  })
  expect((await bo.call('jobs.show', { id })).runsAs).toBe('bo')
})

test('a door that cannot be written is told of, and tried again', async () => {
  const lab = await ClockedLab.open()
  const { context } = lab.controller.lab
  let admitted
  context.connector.publicKeys = () => []
  context.door = { opensAccount: () => false, admit: () => Promise.reject(new Error('full')) }
  expect(await outcome(withMembers(lab, 'bo'))).toBe('keysNotWritten')
  context.door.admit = async (keys) => (admitted = keys)
  await lab.pass(MINUTE)
  expect(admitted).toMatchObject([{ fingerprint: actorOf('bo').fingerprint }])
})

test('a restore ends the connections of keys that it does not know, and trusts none that it brings back', async () => {
  const lab = await withMembers(await HostedLab.open(), 'bo')
  const { you } = await lab.call('lab.status')
  await lab.call('members.addKeys', { name: you.name, keys: publicKeyOf('lost') })
  const { name } = await lab.call('backups.make')
  await withMembers(lab, 'cy')
  const clients = []
  for (const seed of ['bo', 'cy', 'lost'])
    clients.push(connectionOver(await socketAs(actorOf(seed).fingerprint, lab.folder)))
  onTestFinished(() => clients.forEach((client) => client.close()))

  await lab.call('backups.restore', { name })
  expect(await Promise.all(clients.map((client) => outcome(whoIs(client))))).toEqual([
    'memberUnconfirmed',
    'unknownKey',
    'unknownKey',
  ])
})
