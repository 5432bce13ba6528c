// What members' accounts have run while the controller was away, and what they only claim to have.
import { appendFileSync, readdirSync, renameSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { EnrolledLab } from '../lab/enrolled-lab'
import { gate } from '../lab/lab'
import { hasAccounts } from '../lab/machine'

const rootIn = (machine, user) => `.labyard/${readdirSync(machine.path('.labyard', user))[0]}`
const stateOf = (lab, id) => async () => (await lab.job(id)).state

async function restore(lab, { name }) {
  await lab.call('backups.restore', { name })
  await expect.poll(() => lab.call('members.confirm', { names: ['ada'] })).toBeUndefined()
}

describe.skipIf(!hasAccounts)('with real accounts', () => {
  test('members’ tasks outlive the controller, and a restore runs none of them again', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    const run = (name, rest = '') => lab.as('ada').submit(`echo ${name} >>~/runs; ${rest}`)
    const [ended, running] = [await run('ended', 'exit 3'), await run('running', gate('go'))]
    const withdrawn = await lab.as('bo').submit('true')
    const backup = await lab.call('backups.make')

    await lab.enrol('ada')
    await (await lab.enrol('bo')).ended(withdrawn)
    await lab.as('bo').call('enrolment.withdraw')
    await lab.ended(ended)
    const later = await run('later')
    await lab.ended(later)
    lab.stop()
    await lab.start()
    await expect.poll(stateOf(lab, running)).toBe('running')

    const keys = one.read('.ssh/authorized_keys', 'ada')
    lab.stop()
    one.write('.ssh/authorized_keys', lab.accounts.ada, 'ada')
    await lab.start()
    await restore(lab, backup)
    await expect.poll(async () => (await lab.enrolmentsOn('one'))[0].problem?.code).toBe('accountRefuses')
    await expect.poll(async () => (await lab.nodeNamed('one')).state).toBe('ready')
    expect((await lab.call('lab.status')).recovery.unheard).toEqual(['one'])

    one.write('.ssh/authorized_keys', keys, 'ada')
    expect(await lab.check('ada')).toEqual([null])
    expect((await lab.call('lab.status')).recovery).toBe(null)
    expect(await lab.job(ended)).toMatchObject({ state: 'failed', tasks: [{ exitCode: 3, account: 'ada' }] })
    expect(await lab.job(withdrawn)).toMatchObject({ held: true })
    one.write('go', '', 'ada')
    expect((await lab.ended(running)).state).toBe('succeeded')
    expect(one.read('runs', 'ada').split('\n').sort()).toEqual(['', 'ended', 'later', 'running'])
    expect(await lab.submit('true')).toBeGreaterThan(later)
  })

  test('a restore withdraws the enrolment of someone who was no member yet', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    await lab.call('members.remove', { name: 'bo' })
    const backup = await lab.call('backups.make')
    await lab.addMember('bo')
    await lab.enrol('bo')
    await restore(lab, backup)
    await expect.poll(() => one.read('.ssh/authorized_keys', 'bo')).toBe(lab.accounts.bo)
    await expect.poll(() => lab.enrolmentsOn('one')).toEqual([])
  })

  test('what an account claims touches no other member’s job, nor the controller', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    const [ada, bo] = [await lab.enrol('ada'), await lab.enrol('bo')]
    const [running, held] = [
      await bo.submit(`echo >~/began; ${gate('go')}`),
      await bo.submit('true', { held: true }),
    ]
    const own = await ada.submit('sleep 601')
    await expect.poll(() => [one.read('began', 'bo'), one.running(/^sleep 601/).length]).toEqual(['\n', 1])
    const [root, attemptOf] = [
      rootIn(one, 'ada'),
      async (id) => (await lab.job(id)).tasks[0].folder.split('/').at(-2),
    ]
    const [victim, given] = [await attemptOf(running), await attemptOf(own)]

    // The second end is believed, which shows that the first has been heard.
    const ends = `ended ${victim} exited 9 - - - - -\nended ${given} preempted - - - - - -\n`
    appendFileSync(one.path(`${root}/events`, 'ada'), ends)
    await expect.poll(async () => (await lab.job(own)).waiting?.params.why?.code).toBe('taskGivenBack')
    expect((await lab.job(running)).state).toBe('running')

    const launch = async (attempt, id, submittedAt) =>
      `${attempt} ${id} 0 ${submittedAt ?? (await lab.job(id)).submittedAt} 0   ${Date.now()}\n`
    const adas = await ada.submit('true', { held: true })
    const launches = [
      await launch('1'.repeat(18), held),
      await launch(victim, adas),
      await launch('2'.repeat(18), 999_999_999_999, 1),
    ]
    await lab.call('jobs.cancel', { ids: [own] })
    lab.stop()
    one.write(`${root}/launched/99999`, launches.join(''), 'ada')
    await lab.start()
    await expect
      .poll(async () => (await lab.call('audit.list', { limit: 1 }))[0].change)
      .toEqual({ code: 'launchesAdopted', params: { attempts: 0, jobs: 0, unknownJobs: 1 } })
    expect((await lab.call('members.list')).some(({ unconfirmed }) => unconfirmed)).toBe(false)
    expect(await lab.submit('true')).toBe(adas + 1)

    lab.stop()
    const generations = one.path(`${root}/generation`, 'ada')
    renameSync(`${generations}/${readdirSync(generations)[0]}`, `${generations}/999999.rival`)
    await lab.start()
    await expect.poll(async () => (await lab.enrolmentsOn('one'))[0].problem?.code).toBe('accountTaken')
    one.write('go', '', 'bo')
    expect(await lab.ended(running)).toMatchObject({ state: 'succeeded', tasks: [{ attempts: 1 }] })
    expect(await lab.as('bo').printed('id -un')).toBe('bo')
    expect(await lab.job(held)).toMatchObject({ state: 'waiting', tasks: [{ attempts: 0 }] })
  })
})
