// Every method and event, as each kind of caller. They call a real controller in this process, with real nodes.
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { computerInputs } from '../../src-main/contract/computer'
import { labInputs } from '../../src-main/contract/inputs'
import { AUDIENCES } from '../../src-main/controller/access'
import { nobody } from '../../src-main/model/queues/config'
import { hostController } from '../../src-main/transports/host'
import { startHook } from '../lab/hook'
import { TestLab } from '../lab/lab'
import { actorOf, outcome, publicKeyOf } from '../lab/members'
import { planOf, queue } from '../lab/virtual-lab'

/** The jobs, and the node `one`, are the owner's. The queue's admin administers the jobs' queue. */
const CALLERS = ['admin', 'queueAdmin', 'owner', 'other', 'removed']
const GONE = 'unknownKey'
const EVERYONE = ['ok', 'ok', 'ok', 'ok', GONE]
const ADMINS = ['ok', 'adminsOnly', 'adminsOnly', 'adminsOnly', GONE]
const INSIDERS = ['ok', 'notYourJob', 'ok', 'notYourJob', GONE]
const MANAGERS = ['ok', 'ok', 'ok', 'mayNotAdminister', GONE]
const FOR_OWNER = ['ok', 'adminsOnly', 'ok', 'adminsOnly', GONE]
const NODE_OWNERS = ['ok', 'notYourNode', 'ok', 'notYourNode', GONE]
const NOT_ENROLLED = 'notEnrolledThere'
const onlyOwners = (code) => [code, code, 'ok', code, GONE]

const PLAIN = { command: { shell: 'true' }, memoryMiB: 64, held: true }
const SECRET = {
  name: 's3cret',
  command: { shell: 'echo $TOKEN | tee s3cret.txt' },
  env: { TOKEN: 's3cret' },
  memoryMiB: 64,
}
const ONE = { name: 'one' }
const SPARE = { name: 'spare' }
const NEWCOMER = { name: 'newcomer' }

const as = {}
const heard = Object.fromEntries(CALLERS.map((name) => [name, []]))
/** Jobs by their state, and machines by their name. */
const the = {}
let lab, hosted, first

const submit = (more) => as.owner.call('jobs.submit', { ...SECRET, ...more })
const held = () => submit({ held: true })
const heldIds = async () => ({ ids: [(await held()).id] })
const stateOf = async (job) => (await first.call('jobs.show', job)).state
const ownUpload = (who) => as[who === 'removed' ? 'owner' : who].call('uploads.open', {})
const parcel = { entries: [{ path: 'empty', kind: 'file', size: 0, modified: 1 }], chunks: [] }

async function ended(more) {
  const job = await submit(more)
  await first.call('jobs.wait', { ids: [job.id] })
  return job
}

/** No other connection has opened enough to have one of its number. */
async function ownersTransfer(method, input) {
  const { transfer: last } = await ownUpload('owner')
  for (let transfer = 1; transfer <= last; transfer++) await as.owner.call('transfers.end', { transfer })
  return { transfer: (await as.owner.call(method, input)).transfer }
}

async function lostSpare() {
  await the.spare.cutPower()
  await expect.poll(async () => (await first.call('nodes.show', SPARE)).state).toBe('unreachable')
  return SPARE
}

/** A method, its outcomes and its input, which may be made anew for each caller. Rows build on those above. */
const ROWS = [
  ['lab.status', EVERYONE],
  ['settings.get', ADMINS],
  ['settings.update', ADMINS, { keepAwake: 'ask' }],
  ['audit.list', ADMINS],
  ['alerts.get', ADMINS],
  ['alerts.update', ADMINS, () => ({ url: the.hook.url })],
  ['alerts.test', ADMINS],

  ['members.list', EVERYONE],
  ['members.add', ADMINS, NEWCOMER],
  ['members.update', ADMINS, { ...NEWCOMER, admin: true }],
  ['members.addKeys', ADMINS, { ...NEWCOMER, keys: publicKeyOf('newcomer') }],
  ['members.removeKey', ADMINS, { ...NEWCOMER, fingerprint: actorOf('newcomer').fingerprint }],
  ['members.confirm', ADMINS, { names: ['newcomer'] }],
  ['members.remove', ADMINS, NEWCOMER],
  ['groups.list', EVERYONE],
  ['groups.add', ADMINS, { name: 'guests' }],
  ['groups.remove', ADMINS, { name: 'guests' }],

  ['enrolment.show', EVERYONE],
  ['enrolment.show', FOR_OWNER, { member: 'owner' }],
  ['enrolment.offer', EVERYONE, { account: 'someone' }],
  ['enrolment.check', EVERYONE, { account: 'lab' }],
  ['enrolment.withdraw', EVERYONE],
  ['enrolment.withdraw', FOR_OWNER, { member: 'owner' }],

  ['queues.list', EVERYONE],
  ['queues.plan', EVERYONE],
  ['queues.plan', ADMINS, { revision: 1 }],
  ['queues.history', ADMINS],
  ['queues.apply', ADMINS, async () => ({ plan: (await first.call('queues.plan', {})).plan })],
  ['queues.readHadoop', ADMINS, { text: '<allocations><queue name="a"/></allocations>' }],
  ['queues.writeHadoop', ADMINS, { format: 'fair' }],
  ['queues.try', ['unknownNode', ...ADMINS.slice(1)], { machine: { kind: 'remove', node: 'none' } }],
  ['queues.stopTrying', ADMINS],

  ['jobs.submit', EVERYONE, PLAIN],
  ['jobs.submit', EVERYONE, () => ({ ...PLAIN, after: [{ ...the.running, on: 'end' }] })],
  ['jobs.submit', FOR_OWNER, { ...PLAIN, member: 'owner' }],
  ['jobs.check', EVERYONE, PLAIN],
  ['jobs.check', FOR_OWNER, { ...PLAIN, member: 'owner' }],
  ['jobs.list', EVERYONE],
  ['jobs.list', EVERYONE, { text: 's3c' }],
  ...['ended', 'failed', 'running'].map((state) => ['jobs.show', EVERYONE, () => the[state]]),
  ['jobs.grid', EVERYONE, () => the.ended],
  ['jobs.wait', EVERYONE, () => ({ ids: [the.ended.id] })],
  ['jobs.describe', INSIDERS, () => the.ended],
  ['jobs.csv', INSIDERS, () => the.ended],
  ['jobs.log', INSIDERS, () => the.ended],
  ['jobs.searchLog', INSIDERS, () => ({ ...the.ended, text: 's3c' })],
  ['jobs.runAgain', INSIDERS, held],
  ['jobs.rerun', INSIDERS, () => ended({ command: { shell: 'false' }, node: 'one' })],
  ['jobs.edit', INSIDERS, async () => ({ ...(await held()), job: PLAIN, asMe: true })],
  ['jobs.hold', MANAGERS, heldIds],
  ['jobs.release', MANAGERS, heldIds],
  ['jobs.cancel', MANAGERS, heldIds],
  ['jobs.move', MANAGERS, async () => ({ ...(await held()), queue: 'b' })],
  ['jobs.prioritise', MANAGERS, async () => ({ ...(await held()), priority: 1 })],
  ['jobs.resize', MANAGERS, () => ({ ...the.running, memoryMiB: 128 })],

  ['environments.list', EVERYONE],
  ['templates.list', EVERYONE],
  ['templates.get', onlyOwners('unknownTemplate'), { name: 's3cret-plan' }],
  ['templates.remove', onlyOwners('unknownTemplate'), { name: 's3cret-plan' }],
  ['templates.save', EVERYONE, { name: 'plain', job: PLAIN }],
  ['formats.readJob', EVERYONE, { text: 'command: echo' }],
  ['formats.readScript', EVERYONE, { text: '#!/bin/sh\n#SBATCH -c 2\necho' }],
  ['formats.readTable', EVERYONE, { text: 'a,b\n1,2' }],
  ['formats.writeJob', EVERYONE, { job: PLAIN }],

  ['uploads.open', EVERYONE],
  ['uploads.write', EVERYONE, async (who) => ({ ...(await ownUpload(who)), ...parcel })],
  ['uploads.finish', EVERYONE, ownUpload],
  ['transfers.end', EVERYONE, ownUpload],
  [
    'uploads.write',
    onlyOwners('unknownTransfer'),
    async () => ({ ...(await ownersTransfer('uploads.open', {})), ...parcel }),
  ],
  ['uploads.finish', onlyOwners('unknownTransfer'), () => ownersTransfer('uploads.open', {})],
  ['downloads.open', INSIDERS, () => the.ended],
  ['downloads.open', INSIDERS, () => ({ ...the.ended, only: ['*'] })],
  ['downloads.read', onlyOwners('unknownTransfer'), () => ownersTransfer('downloads.open', the.ended)],
  ['files.list', INSIDERS, () => the.ended],
  ['files.delete', INSIDERS, async () => ({ ...(await ended()), evenUncollected: true })],
  ['retention.get', EVERYONE],
  ['retention.set', ADMINS, { folderDays: 7, logDays: 7 }],

  ['use.report', EVERYONE],
  ['use.csv', EVERYONE],
  ['use.history', EVERYONE, () => ({ of: { job: the.running.id }, range: 'hour' })],
  ['use.pastRuns', EVERYONE, { command: SECRET.command.shell }],

  ['nodes.list', EVERYONE],
  ['nodes.show', EVERYONE, ONE],
  ['nodes.takeBack', NODE_OWNERS, { ...ONE, seconds: 60 }],
  ['nodes.resume', NODE_OWNERS, ONE],
  ['nodes.add', ADMINS, () => ({ target: the.spare.target, fingerprint: the.spare.fingerprint })],
  ['nodes.answer', ADMINS, { ticket: 'none', answer: null }],
  ['nodes.abandon', ADMINS, { ticket: 'none' }],
  ['nodes.ways', ADMINS],
  ['nodes.sshHosts', ADMINS],
  ['nodes.retry', ADMINS],
  ['nodes.shareAccount', ADMINS, { ...SPARE, shared: false }],
  ['nodes.folders', EVERYONE, { ...ONE, path: '~' }],
  ['nodes.folders', [NOT_ENROLLED, NOT_ENROLLED, NOT_ENROLLED, NOT_ENROLLED, GONE], { ...SPARE, path: '~' }],
  ['nodes.update', ADMINS, async () => ({ ...SPARE, ...(await first.call('nodes.show', SPARE)).settings })],
  ['nodes.reconnect', ADMINS, SPARE],
  ['nodes.stopStrays', ADMINS, SPARE],
  ['nodes.forgetGpus', ADMINS, SPARE],
  ['nodes.checkLogout', ADMINS, SPARE],
  ['nodes.drain', ADMINS, SPARE],
  ['nodes.declareLost', ADMINS, lostSpare],
  ['nodes.remove', ADMINS, SPARE],

  ['recovery.release', ADMINS],
  ['recovery.takeOver', ADMINS.with(0, 'notSuperseded')],
  ['backups.make', ADMINS],
  ['backups.list', ADMINS],
  ['backups.restore', ADMINS, { dryRun: true }],
  ['diagnostics.collect', ADMINS],
]

/** An event, who hears it, and what brings it about. */
const EVENTS = [
  ['changed', ['admin', 'queueAdmin', 'owner', 'other'], held],
  ['alert', ['admin', 'owner'], ended],
  ['step', ['admin'], askAboutAMachine],
  ['question', ['admin'], askAboutAMachine],
]

function askAboutAMachine() {
  void outcome(as.admin.call('nodes.add', { target: the.unknown.target, ticket: 'new', interactive: true }))
}

beforeAll(async () => {
  lab = new TestLab()
  vi.stubEnv('HOME', lab.home)
  vi.stubEnv('SSH_AUTH_SOCK', '')
  hosted = await hostController(lab.data, expect.fail)
  lab.client = first = { ...clientOver(hosted.controller.openSession({ kind: 'owner' })), close() {} }
  for (const name of CALLERS) {
    await first.call('members.add', { name, admin: name === 'admin', keys: publicKeyOf(name) })
    // Not through the switchboard, which would itself refuse the removed member.
    as[name] = clientOver(hosted.running.controller.openSession(actorOf(name)))
    as[name].onEvent((event) => heard[name].push(event))
  }
  await first.call('members.update', { name: 'removed', admin: true })
  await first.call('members.remove', { name: 'removed' })
  const lists = {
    submitAcl: { ...nobody(), everyone: true },
    adminAcl: { ...nobody(), members: ['queueAdmin'] },
  }
  await first.call('queues.apply', { plan: planOf([queue('b', 50, lists), queue('a', 50, lists)]) })

  // An account that can read the database is never shared.
  const atBoot = `mount -t tmpfs tmpfs '${lab.data}'`
  await lab.node('one', { owner: 'owner', machine: { atBoot } })
  await first.call('nodes.shareAccount', { ...ONE, shared: true })
  for (const name of ['spare', 'unknown']) the[name] = await lab.machine(name)
  the.hook = await startHook(lab)
  await as.owner.call('templates.save', { name: 's3cret-plan', job: SECRET })
})

afterAll(async () => {
  hosted?.stop()
  await lab.close()
  vi.unstubAllEnvs()
})

test('every method and every event has a row', () => {
  expect(new Set(ROWS.map(([method]) => method))).toEqual(new Set(Object.keys(labInputs)))
  expect(EVENTS.map(([type]) => type)).toEqual(Object.keys(AUDIENCES))
})

test.each(EVENTS)('the event %s reaches only %j', async (type, audience, cause) => {
  for (const events of Object.values(heard)) events.length = 0
  const hears = (name) => heard[name].some((event) => event.type === type)
  await cause()
  // All who hear of a thing do so in one turn.
  await expect.poll(() => hears('admin')).toBe(true)
  expect(CALLERS.filter(hears)).toEqual(audience)
  await as.admin.call('nodes.abandon', { ticket: 'new' })
})

test('each method is open to exactly those who should have it, and tells nobody else what is in a job', async () => {
  the.ended = await ended()
  the.failed = await ended({ command: { shell: 'echo s3cret; false' }, outputs: ['s3cret'], node: 'one' })
  the.running = await submit({ command: { shell: 'sleep 600 # s3cret' } })
  await expect.poll(() => stateOf(the.running)).toBe('running')

  for (const [method, expected, given = {}] of ROWS) {
    const outcomes = []
    // The admin goes last, so that the others are refused what would have worked.
    for (const who of CALLERS.toReversed()) {
      const input = typeof given === 'function' ? await given(who) : given
      const call = as[who].call(method, input)
      outcomes.unshift(await outcome(call))
      if (who === 'admin' || who === 'owner') continue
      const told = JSON.stringify([await call.catch(({ problem }) => problem)])
      expect(told.replace(input.name, ''), `${method} as ${who}`).not.toContain('s3cret')
    }
    expect.soft(outcomes, method).toEqual(expected)
  }
})

test('a controller answers nothing that is meant for the caller’s own computer', async () => {
  const direct = clientOver(hosted.running.controller.openSession({ kind: 'owner' }))
  const byKey = clientOver(hosted.controller.openSession(actorOf('admin')))
  for (const method of [...Object.keys(computerInputs), 'constructor'])
    for (const client of [direct, byKey, ...Object.values(as)])
      await expect(client.call(method, {})).rejects.toMatchObject({
        problem: { params: { field: 'method' } },
      })
})
