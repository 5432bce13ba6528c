import { join } from 'node:path'
import { expect } from 'vitest'
import { pasteWith } from '../lab/enrolled-lab'
import { hasAccounts, makeKey } from '../lab/machine'
import { computerBeside, moveToStation } from '../lab/station'
import { test } from './fixtures'

test.skipIf(!hasAccounts)(
  'one member enrols with the labyard command, and another with nothing but ssh',
  async ({ lab }) => {
    const [adas, bosKey] = [await computerBeside(lab).serve(), join(lab.folder, 'bo_key')]
    const accounts = { ada: adas.publicKey, bo: makeKey(bosKey) }
    const hub = await moveToStation(lab, 'hub', { machine: { accounts } })
    for (const [name, keys] of Object.entries(accounts)) await lab.call('members.add', { name, keys })
    expect((await lab.cli('node', 'share-account', 'hub')).stderr).toContain('holds the controller')

    await adas.call('computer.join', { target: hub.target, fingerprint: hub.fingerprint })
    const unasked = await adas.cli('enrol', 'ada')
    expect([unasked.code, hub.read('.ssh/authorized_keys', 'ada')]).toEqual([1, accounts.ada])
    expect(unasked.stderr).toMatch(/gain access to that account[^]*--yes/)
    expect((await adas.cli('enrol', 'ada', '--yes')).stdout).toBe('Enrolled on hub\n')
    const { id } = await adas.ended(await adas.submit('id -un'))
    expect(await adas.log(id)).toBe('ada\n')

    const atGate = (words) => pasteWith(bosKey, `ssh -p ${hub.port} lab@127.0.0.1 ${words}`, lab.env)
    const offered = await atGate(`enrol bo --folder '~/big'`)
    expect(offered.stderr).toContain('gain access to that account')
    expect((await pasteWith(bosKey, offered.stdout, lab.env)).stdout).toBe('Enrolled on hub\n')
    const bos = JSON.parse((await atGate('submit --json --memory 64M -- id -un')).stdout).id
    expect((await lab.ended(bos)).tasks[0].folder).toMatch(/^\/home\/bo\/big\//)
    expect((await lab.cli('node', 'show', 'hub')).stdout).toMatch(/Enrolled +ada as ada\nEnrolled +bo as bo/)

    const forAda = await lab.submit('true', { member: 'ada' })
    expect((await adas.cli('show', String(forAda))).stdout).toContain('Runs as')
    expect((await adas.cli('show', String(id))).stdout).not.toContain('Runs as')
    expect((await lab.cli('enrol', '--withdraw', '--member', 'bo')).stdout).toMatch(/hub +\(not enrolled\)/)
    expect((await atGate('enrol')).stdout).toMatch(/hub +\(not enrolled\)/)
  },
)
