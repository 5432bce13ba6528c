import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { describe, expect, test as plainTest, onTestFinished } from 'vitest'
import { connectionOver } from '../../src-main/transports/socket-client'
import { gate, TestLab } from '../lab/lab'
import { hasAccounts, PASSWORD } from '../lab/machine'
import { publicKeyOf } from '../lab/members'
import {
  controllersOn,
  giveNode,
  moveToStation,
  runtimeArchive,
  serveRuntime,
  STATION_MACHINE,
  stationsOn,
} from '../lab/station'
import { refusal, test } from './fixtures'

const keysOn = (machine) => machine.read('.ssh/authorized_keys').match(/AAAA\S+/g)
const tableOn = (machine) => readdirSync(join(machine.folder, 'cron', 'crontabs'))

/** Calls the controller there, whatever the laptop thinks of it. */
const askerOn = (machine) => async (method, input) => {
  const client = connectionOver(connect(machine.path(`${stationsOn(machine)[0]}/data/run/socket`)))
  return client.call(method, input).finally(client.close)
}

async function takeOverFrom(lab, hub) {
  await lab.call('backups.make')
  await hub.cutPower()
  await lab.call('lab.status').catch(() => {})
  await lab.call('computer.takeOver')
  await lab.call('nodes.declareLost', { name: 'hub' })
  await expect.poll(async () => (await lab.call('lab.status')).recovery).toBe(null)
}

describe.skipIf(!hasAccounts)('a controller on a node', () => {
  test('takes the lab along, goes on without the laptop, and comes back whole', async ({ lab }) => {
    const desk = await lab.node('desk')
    const running = await lab.submit(`${gate('go')}; echo ran >>~/runs`, { node: 'desk' })
    const folder = lab.files('project', { 'data.txt': 'carried' })
    const waiting = await lab.submitted('--upload', folder, '--after', running, '--', 'cat', 'data.txt')
    const hub = await moveToStation(lab)

    const [station] = stationsOn(hub)
    const [adminsKey] = lab.publicKey.match(/AAAA\S+/)
    expect(keysOn(desk)).toEqual([adminsKey, expect.any(String), expect.any(String)])
    expect(hub.read(`${station}/data/id_ed25519`)).not.toBe(
      readFileSync(join(lab.data, 'id_ed25519'), 'utf8'),
    )
    expect(existsSync(join(lab.data, 'labyard.sqlite'))).toBe(false)
    await expect(lab.call('nodes.remove', { name: 'hub' })).rejects.toMatchObject(refusal('holdsController'))
    await expect(lab.call('computer.takeOver')).rejects.toMatchObject(refusal('stationAnswers'))

    await lab.killController()
    desk.write('go', '')
    expect((await lab.cli('wait', waiting)).code).toBe(0)
    expect((await lab.cli('logs', waiting)).stdout).toBe('carried')
    expect((await lab.json('queue', 'try')).today.total.tasks).toBeGreaterThan(0)
    const later = lab.files('later', { 'data.txt': 'brought back' })
    const held = await lab.submitted('--upload', later, '--hold', '--node', 'desk', '--', 'cat', 'data.txt')

    // The controller has no key that this machine knows, and the admin has only a password.
    await lab.serve()
    const late = await lab.machine('late', { authorizedKeys: undefined })
    lab.client.onEvent(
      ({ type, ticket }) => type === 'question' && lab.call('nodes.answer', { ticket, answer: PASSWORD }),
    )
    await lab.call('nodes.add', {
      target: late.target,
      fingerprint: late.fingerprint,
      interactive: true,
      dedicated: true,
    })
    expect(keysOn(late)).toEqual(expect.arrayContaining(keysOn(desk).slice(1)))
    expect(keysOn(late)).toHaveLength(2)
    await lab.call('nodes.reconnect', { name: 'late' })
    await lab.killController()

    // A command that has a connection of its own must not start the controller again.
    const watching = lab.spawn('alerts', 'watch')
    lab.cleanups.push(() => watching.kill())
    expect(await lab.json('controller', 'take-back')).toMatchObject({ remote: null, leftovers: [] })
    await lab.serve()
    await lab.call('jobs.release', { ids: [held] })
    expect(await lab.ended(await lab.submit('true', { node: 'late' }))).toMatchObject({ state: 'succeeded' })
    await lab.ended(held)
    expect([await lab.log(held), desk.read('runs')]).toEqual(['brought back', 'ran\n'])
    expect([stationsOn(hub), tableOn(hub), keysOn(desk).length]).toEqual([[], [], 2])
    await expect.poll(() => hub.running(/station\.cjs|keep/)).toEqual([])
    expect((await lab.cli('audit')).stdout).toMatch(/back from hub[^]*Moved the controller to hub/)
  })

  plainTest('is refused with the cause, and leaves nothing, where it could not work', async () => {
    const lab = new TestLab()
    onTestFinished(() => lab.close())
    const mirror = await serveRuntime(lab)
    await lab.serve()
    const hub = await lab.node('hub', { machine: STATION_MACHINE })
    giveNode(hub, '#!/bin/sh\necho v20.19.0 9\n')
    // Only the admin's own key opens it.
    const keys = join(lab.folder, 'fixed-keys')
    writeFileSync(keys, lab.publicKey)
    await lab.node('strict', {
      machine: {
        sshd: [
          `AuthorizedKeysCommand /usr/bin/echo ${lab.publicKey.trim()}`,
          'AuthorizedKeysCommandUser root',
          'AuthorizedKeysFile none',
        ],
      },
    })
    const moving = (input) => expect(lab.call('computer.move', { node: 'hub', ...input })).rejects

    await moving({ node: 'strict' }).toMatchObject(refusal('noStarter'))
    await moving({ folder: '/run/small' }).toMatchObject(refusal('notLocalDisk', 'folder'))
    await moving({ folder: '~/a b' }).toMatchObject(refusal('stationFolderName', 'folder'))
    await moving({ runtime: keys }).toMatchObject(refusal('runtimeUnfit', 'runtime'))
    await moving({ runtime: runtimeArchive(lab, '#!/bin/sh\necho v22.13.0 9\n') }).toMatchObject({
      problem: { params: { detail: 'it is version 22.13.0' } },
    })
    const { archive } = mirror
    mirror.archive = Buffer.concat([archive, Buffer.from('changed')])
    await moving().toMatchObject(refusal('runtimeChecksum'))
    mirror.archive = archive
    await moving().toMatchObject({
      problem: {
        code: 'outOfStationsReach',
        params: { nodes: [{ name: 'strict', why: { code: 'loginRefused' } }] },
      },
    })
    expect([stationsOn(hub), tableOn(hub), keysOn(hub).length]).toEqual([[], [], 2])
    expect(await lab.call('computer.status')).toEqual({ remote: null, work: null, step: null, leftovers: [] })

    await lab.call('nodes.remove', { name: 'strict' })
    await lab.call('computer.move', { node: 'hub' })
    // The archive that was checked is used again.
    expect(mirror.requests.filter((path) => path.endsWith('.tar.gz'))).toHaveLength(2)
    expect(await lab.ended(await lab.submit('true'))).toMatchObject({ state: 'succeeded' })
  })

  test('is upgraded, and starts again after a crash and a reboot, with its task undisturbed', async ({
    lab,
  }) => {
    const desk = await lab.node('desk')
    const hub = await moveToStation(lab)
    const id = await lab.submit(`echo began >>~/runs; ${gate('go')}`, { node: 'desk' })
    await expect.poll(() => desk.read('runs')).toBe('began\n')
    await expect(lab.call('computer.upgrade')).rejects.toMatchObject(refusal('noUpgrade'))

    await lab.killController()
    const file = join(lab.data, 'remote.json')
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"version": ".*"/, '"version": "0.0.9"'))
    await lab.serve()
    expect((await lab.call('computer.status')).remote.station.upgrade).toMatchObject({ from: '0.0.9' })
    const [before] = controllersOn(hub)
    await lab.call('computer.upgrade')
    expect((await lab.call('computer.status')).remote.station.upgrade).toBe(null)
    const [upgraded] = controllersOn(hub)
    expect(upgraded.command).not.toBe(before.command)

    // With the laptop away, nothing but the machine itself can start it.
    await lab.killController()
    const endpoint = () => hub.read(`${stationsOn(hub)[0]}/log.next`)
    process.kill(upgraded.pid, 'SIGKILL')
    await expect.poll(() => controllersOn(hub).filter(({ pid }) => pid !== upgraded.pid)).toHaveLength(1)
    await hub.cutPower()
    hub.write(`${stationsOn(hub)[0]}/log.next`, '')
    await hub.boot()
    await expect.poll(endpoint).toMatch(/is serving/)
    await lab.serve()
    desk.write('go', '')
    expect([(await lab.ended(id)).state, desk.read('runs')]).toEqual(['succeeded', 'began\n'])

    // Its Node.js is uninstalled, and the account gets another.
    await lab.killController()
    const folder = hub.path(stationsOn(hub)[0])
    rmSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith('runtime-')),
      ),
      { recursive: true },
    )
    giveNode(hub)
    await lab.serve()
    expect((await lab.job(id)).state).toBe('succeeded')
  })

  test('is taken over when its machine dies, and stands down when that returns', async ({ lab }) => {
    const desk = await lab.node('desk', { unpluggable: true })
    const hub = await moveToStation(lab)
    const whole = { cpuMilli: 4000 }
    await lab.submit(gate('never'), { ...whole, node: 'hub' })
    const first = await lab.submit('echo first >>~/runs', { node: 'desk', held: true })
    const after = [{ id: first, on: 'success' }]
    await lab.submit(`echo second >>~/runs; ${gate('go')}`, { ...whole, node: 'desk', after })
    const folder = lab.files('project', { 'run.sh': 'echo third >>~/runs' })
    const third = await lab.submitted('--upload', folder, '--after', first, '--cpus', 4, '--', 'sh', 'run.sh')
    await lab.call('backups.make')
    await lab.call('jobs.release', { ids: [first] })
    await expect.poll(() => desk.read('runs')).toBe('first\nsecond\n')
    await hub.cutPower()

    await expect(lab.call('lab.status')).rejects.toMatchObject({
      problem: { code: expect.stringMatching(/^controller(Away|Gone)/) },
    })
    expect((await lab.cli('controller', 'take-over')).stderr).toMatch(/newest backup/)
    await lab.json('controller', 'take-over', '--yes')
    await expect.poll(async () => (await lab.call('lab.status')).recovery).toMatchObject({ unheard: ['hub'] })
    await lab.call('recovery.release')
    desk.write('go', '')
    expect((await lab.ended(third)).state).toBe('succeeded')
    expect((await lab.call('computer.status')).leftovers).toEqual(['hub'])

    // The old controller still has the third job waiting, and at first can reach only its own node.
    await lab.killController()
    desk.cable.unplug()
    await hub.boot()
    const [[station], askOld] = [stationsOn(hub), askerOn(hub)]
    await expect.poll(async () => (await askOld('jobs.show', { id: 1 })).state).toBe('failed')
    expect((await askOld('jobs.show', { id: third })).waiting).toMatchObject({ code: 'askingNodes' })
    desk.cable.plugIn()
    await expect
      .poll(async () => (await askOld('lab.status', {})).superseded)
      .toMatchObject({ params: { node: 'desk' } })

    await lab.serve()
    await expect.poll(async () => (await lab.call('computer.status')).leftovers).toEqual([])
    expect((await lab.ended(await lab.submit('true', { node: 'hub' }))).state).toBe('succeeded')
    expect([desk.read('runs'), hub.read('runs')]).toEqual(['first\nsecond\nthird\n', undefined])
    expect([readdirSync(hub.path(station)), hub.read(`${station}/data/id_ed25519`)]).toEqual([
      ['data'],
      undefined,
    ])
    await expect.poll(() => keysOn(desk)).toHaveLength(2)
  })

  test('starts nothing when it returns to a lab that has moved on to another node', async ({ lab }) => {
    await lab.node('two', { machine: STATION_MACHINE })
    const hub = await moveToStation(lab)
    const id = await lab.submit('echo ran >>~/runs', { held: true })
    await takeOverFrom(lab, hub)
    await lab.call('computer.move', { node: 'two', runtime: runtimeArchive(lab) })
    await lab.call('jobs.release', { ids: [id] })
    await lab.ended(id)
    await lab.killController()

    await hub.boot()
    const askOld = askerOn(hub)
    await expect.poll(async () => (await askOld('jobs.show', { id })).waiting?.code).toBe('keyWithdrawn')
    await askOld('jobs.release', { ids: [id] })
    await expect.poll(async () => (await askOld('lab.status', {})).readyNodes).toBe(1)
    expect([(await askOld('jobs.show', { id })).state, hub.read('runs')]).toEqual(['waiting', undefined])
  })

  test('lets members in after a takeover, although its home still has the dead one’s entries', async ({
    lab,
  }) => {
    await lab.call('members.add', { name: 'ada', keys: publicKeyOf('ada') })
    const hub = await moveToStation(lab)
    await lab.node('two', { machine: { ...STATION_MACHINE, homeOf: hub } })
    await takeOverFrom(lab, hub)
    await lab.call('computer.move', { node: 'two', runtime: runtimeArchive(lab) })
    const { folder } = (await lab.call('computer.status')).remote.station
    await expect.poll(() => hub.read('.ssh/authorized_keys').match(/\S+(?=\/run gate)/g)).toEqual([folder])

    await lab.call('nodes.remove', { name: 'hub' })
    expect((await lab.call('computer.status')).leftovers).toEqual([])
  })
})
