import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { EnrolledLab } from '../lab/enrolled-lab'
import { gate } from '../lab/lab'
import { hasAccounts } from '../lab/machine'
import { refusal } from './fixtures'

const KEYS = '.ssh/authorized_keys'
const offerFor = (lab, name, wish) => lab.as(name).call('enrolment.offer', { account: name, ...wish })

describe.skipIf(!hasAccounts)('with real accounts', () => {
  test('the pasted line works from any shell, adds each key once, and goes on past a node that is off', async () => {
    const lab = await EnrolledLab.open()
    const [off, on] = await Promise.all([lab.node('a-off'), lab.node('b-on')])
    await off.cutPower()
    const { command, nodes } = await offerFor(lab, 'ada')
    const own = lab.accounts.ada.trim()
    for (const shell of ['sh', 'bash', 'zsh', 'fish', 'tcsh']) {
      on.write(KEYS, own, 'ada')
      await lab.paste('ada', command, shell)
      expect(on.read(KEYS, 'ada'), shell).toBe([own, ...nodes[1].lines, ''].join('\n'))
    }
    await lab.paste('ada', command)
    expect(on.read(KEYS, 'ada')).toBe([own, ...nodes[1].lines, ''].join('\n'))

    expect(await lab.check('ada')).toEqual(['nodeNotConnected', null])
    expect((await lab.as('ada').call('enrolment.show')).nodes.map(({ account }) => account)).toEqual([
      null,
      'ada',
    ])
    expect((await lab.call('audit.list', { limit: 1 }))[0]).toMatchObject({
      actor: 'ada',
      change: { code: 'enrolled', params: { account: 'ada', nodes: ['b-on'] } },
    })
    for (const account of ["ada'; id #", '-oProxyCommand=x', 'a b', 'ada\n!'])
      await expect(offerFor(lab, 'ada', { account })).rejects.toMatchObject(refusal('badAccountName'))
    await expect(offerFor(lab, 'ada', { folder: '~/$(id)' })).rejects.toMatchObject(
      refusal('badEnrolmentFolder'),
    )
    await expect(lab.call('enrolment.offer', { account: 'lab' })).rejects.toMatchObject(
      refusal('needsNoEnrolment'),
    )
  })

  test('with a moved controller the line ends at the gate, and accounts get the recovery key too', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    await lab.enrol('ada')
    await lab.becomeStation()
    await expect.poll(() => one.read(KEYS, 'ada')).toContain(lab.recoveryKey)

    const { command } = await offerFor(lab, 'bo', { nodes: ['one'], folder: '~/big' })
    expect(command).toContain(lab.recoveryKey)
    expect(command.split('; ').at(-1)).toBe(
      `ssh -p 2222 lab@gate.example enrol bo --check --node one --folder '~/big'`,
    )
  })

  test('nobody can enrol with the lab’s account, another member’s, or one that lacks their lines', async () => {
    const lab = await EnrolledLab.open()
    const accounts = { ...lab.accounts, alias: lab.accounts.bo }
    const atBoot = `sed 's|^alias:\\(.*\\):2[0-9]*:2[0-9]*::/home/alias|alias:\\1:20001:20001::/home/lab|' passwd >p; cat p >passwd`
    const one = await lab.node('one', { machine: { accounts, atBoot } })
    const claim = async (account) => (await lab.check('bo', { account, nodes: ['one'] }))[0]

    await lab.paste('ada', (await offerFor(lab, 'ada')).command)
    expect([await claim('lab'), await claim('ada')]).toEqual(['accountNotOwn', 'notAuthorised'])
    expect(await lab.check('ada')).toEqual([null])
    expect(await claim('ada')).toBe('accountNotOwn')

    const [{ lines }] = (await offerFor(lab, 'bo')).nodes
    one.write(KEYS, `${one.read(KEYS)}${lines.join('\n')}\n`)
    expect([await claim('alias'), await claim('bo')]).toEqual(['accountNotOwn', 'notAuthorised'])
    await lab.paste('bo', (await offerFor(lab, 'bo')).command)
    expect(await claim('bo')).toBe('tooManyChecks')
    expect(one.log.match(/Failed publickey for bo .*/g)).toHaveLength(1)
    lab.aheadMs = 600_000
    await expect.poll(() => claim('bo')).toBe(null)
    expect((await lab.enrolmentsOn('one')).map(({ member, account }) => [member, account])).toEqual([
      ['ada', 'ada'],
      ['bo', 'bo'],
    ])
  })

  test('withdrawing, and removing a member or a node, takes out all but the outputs', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    const [ada, bo] = [await lab.enrol('ada'), await lab.enrol('bo')]
    const leftIn = (user) => ({
      keys: one.read(KEYS, user),
      files: readdirSync(one.path('.labyard', user)).flatMap((root) =>
        readdirSync(one.path(`.labyard/${root}`, user)),
      ),
    })
    const clean = (user) => ({ keys: lab.accounts[user], files: ['attempts'] })

    const id = await ada.submit(gate('go'))
    await expect.poll(async () => (await lab.job(id)).state).toBe('running')
    await expect(ada.call('enrolment.withdraw')).rejects.toMatchObject(refusal('enrolmentBusy'))
    one.write('go', '', 'ada')
    await ada.ended(id)
    await ada.call('enrolment.withdraw')
    expect(leftIn('ada')).toEqual(clean('ada'))
    await expect(ada.log(id)).rejects.toMatchObject(refusal('accountWithdrawn'))
    expect(await lab.whyWaiting(await ada.submit('true'))).toBe('notEnrolled')

    const running = await bo.submit('sleep 601')
    await expect.poll(() => one.running(/^sleep 601/)).toHaveLength(1)
    await lab.call('members.update', { name: 'bo', admin: true })
    const forAda = await bo.submit('true', { member: 'ada', held: true })
    await lab.call('members.remove', { name: 'bo', cancelJobs: true })
    expect(await lab.job(forAda)).toMatchObject({ state: 'cancelled', runsAs: 'a former member' })
    await expect.poll(() => lab.enrolmentsOn('one')).toEqual([])
    expect([leftIn('bo'), (await lab.job(running)).state]).toEqual([clean('bo'), 'cancelled'])

    await lab.enrol('ada')
    await ada.printed('true')
    await expect.poll(async () => (await lab.nodeNamed('one')).runningTasks).toBe(0)
    await lab.call('nodes.remove', { name: 'one', outputs: 'delete' })
    expect(leftIn('ada')).toEqual(clean('ada'))
  })

  test('a withdrawal waits for a node that is off, through a restart, and a refused login ends it', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    const [, bo] = [await lab.enrol('ada'), await lab.enrol('bo')]
    const id = await bo.submit('sleep 601')
    await expect.poll(() => one.running(/^sleep 601/)).toHaveLength(1)
    await one.cutPower()
    await expect.poll(async () => (await lab.job(id)).state).toBe('unknown')
    await lab.call('members.remove', { name: 'ada' })
    await lab.call('enrolment.withdraw', { member: 'bo' })
    lab.stop()
    await lab.start()
    expect((await lab.enrolmentsOn('one')).map(({ isLeaving }) => isLeaving)).toEqual([true, true])

    one.write(KEYS, lab.accounts.bo, 'bo')
    await one.boot()
    await expect.poll(() => lab.enrolmentsOn('one')).toEqual([])
    expect(one.read(KEYS, 'ada')).toBe(lab.accounts.ada)
    expect((await lab.job(id)).tasks[0].ending.code).toBe('lost')
  })
})
