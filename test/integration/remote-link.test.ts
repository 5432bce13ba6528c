import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import { connectionOver, socketAs } from '../../src-main/transports/socket-client'
import { cableTo } from '../lab/cable'
import { gate } from '../lab/lab'
import { hasAccounts } from '../lab/machine'
import { actorOf, withMembers } from '../lab/members'
import { computerBeside, moveToStation, runtimeArchive, STATION_MACHINE } from '../lab/station'
import { refusal, test } from './fixtures'

describe.skipIf(!hasAccounts)('a member’s own computer', () => {
  test('reaches the lab through a jump host, and follows a job through a broken link', async ({ lab }) => {
    const ada = computerBeside(lab)
    const accounts = { ada: ada.publicKey }
    const hub = await moveToStation(lab, 'hub', { machine: { accounts } })
    const gateway = await lab.machine('gateway', { accounts })
    const cable = await cableTo(gateway)
    lab.cleanups.push(cable.close)
    const config = `Host hub\nHostName 127.0.0.1\nPort ${hub.port}\nProxyJump ${cable.target.replace('lab', 'ada')}\n`
    ada.files('.ssh', { config })
    await lab.call('members.add', { name: 'ada', keys: ada.publicKey })
    await ada.json('join', 'lab@hub', '--fingerprint', `${hub.fingerprint},${gateway.fingerprint}`)
    const backups = async () => (await lab.call('computer.status')).remote.station.backup.at
    const enrolledAt = Date.now()
    await ada.json('enrol', 'ada', '--yes')
    await expect.poll(backups).toBeGreaterThan(enrolledAt)

    const id = String(await ada.submitted('--shell', `echo before; ${gate('go')}; echo after`))
    const following = ada.spawn('logs', '-f', id)
    const [closed, output] = [once(following, 'close'), []]
    await once(
      following.stdout.on('data', (chunk) => output.push(chunk)),
      'data',
    )
    cable.unplug()
    expect((await ada.cli('list')).stderr).toMatch(/out of reach/)
    hub.write('go', '', 'ada')
    cable.plugIn()
    expect([await text(following.stderr), (await closed)[0], output.join('')]).toEqual([
      '',
      0,
      'before\nafter\n',
    ])
  })
})

describe.skipIf(!hasAccounts)('a move', () => {
  test('waits until no member’s task runs under that account', async ({ lab }) => {
    await lab.node('hub', { machine: STATION_MACHINE })
    await withMembers(lab, 'ada')
    await lab.call('nodes.shareAccount', { name: 'hub', shared: true })
    const ada = connectionOver(await socketAs(actorOf('ada').fingerprint, lab.data))
    lab.cleanups.push(ada.close)
    const { id } = await ada.call('jobs.submit', { command: { shell: gate('never') } })
    await expect.poll(async () => (await lab.job(id)).state).toBe('running')
    await lab.call('nodes.shareAccount', { name: 'hub', shared: false })
    const move = () => lab.call('computer.move', { node: 'hub', runtime: runtimeArchive(lab) })
    await expect(move()).rejects.toMatchObject(refusal('sharedWithStation'))
  })
})
