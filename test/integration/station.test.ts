import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { gate } from '../lab/lab'
import { hasAccounts } from '../lab/machine'
import { controllersOn, moveToStation, STATION_MACHINE, stationsOn } from '../lab/station'
import { refusal, test } from './fixtures'

describe.skipIf(!hasAccounts)('a controller on a node', () => {
  test('takes the lab along, goes on without the laptop, and comes back whole', async ({ lab }) => {
    const desk = await lab.node('desk')
    const running = await lab.submit(`${gate('go')}; echo ran >>~/runs`, { node: 'desk' })
    const folder = lab.files('project', { 'data.txt': 'carried' })
    const waiting = await lab.submitted('--upload', folder, '--after', running, '--', 'cat', 'data.txt')
    await expect.poll(async () => (await lab.job(running)).state).toBe('running')

    const hub = await moveToStation(lab)
    expect(await lab.call('lab.status')).toMatchObject({ station: { node: 'hub' } })
    expect(existsSync(join(lab.data, 'labyard.sqlite'))).toBe(false)
    await lab.killController()
    desk.write('go', '')
    expect((await lab.cli('wait', waiting)).code).toBe(0)
    expect((await lab.cli('logs', waiting)).stdout).toBe('carried')

    await lab.serve()
    await lab.node('late')
    await lab.call('computer.takeBack')
    expect(await lab.call('computer.status')).toMatchObject({ remote: null, leftovers: [] })
    expect(await lab.ended(await lab.submit('true', { node: 'late' }))).toMatchObject({ state: 'succeeded' })
    expect(desk.read('runs')).toBe('ran\n')
    expect(stationsOn(hub)).toEqual([])
    await expect.poll(() => controllersOn(hub)).toEqual([])
  })
})
