import { chmodSync } from 'node:fs'
import { NOEXEC_TMP } from '../lab/oddities'
import { button, expect, goTo, picture, test } from './fixtures'

// What a real logind does is tested in test/vm.
const LOGINCTL = '#!/bin/sh\n[ "$*" = show-session ] && exec cat ~/logind'

test('a node’s page warns of a logout that harms tasks, hands over the command, and checks again', async ({
  lab,
  desktop,
  page,
}) => {
  const machine = await lab.machine('one', { atBoot: `mkdir -p /run/systemd/system; ${NOEXEC_TMP}` })
  machine.write('bin/loginctl', LOGINCTL)
  chmodSync(machine.path('bin/loginctl'), 0o755)
  machine.write('logind', 'KillUserProcesses=yes\nRemoveIPC=yes\n')
  await lab.call('nodes.add', {
    target: machine.target,
    fingerprint: machine.fingerprint,
    folder: '/var/tmp',
  })
  await goTo(page, 'Nodes')
  await page.getByRole('link', { name: 'one' }).click()

  const warning = page.getByText('When lab logs out there')
  await expect(warning).toContainText('run this on the node: sudo')
  await expect(page.getByText('/var/tmp is on a disk that is mounted noexec')).toBeVisible()
  await button(page, 'Copy command').click()
  await expect
    .poll(() => desktop.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^sudo .* lab$/)
  await picture(page, 'node-warnings')

  machine.write('logind', 'KillUserProcesses=no\nRemoveIPC=no\n')
  await button(page, 'Check again').click()
  const row = page.getByRole('row', { name: 'Surviving logout' })
  await expect(row).toContainText('systemd leaves tasks alone')
  await expect(warning).toHaveCount(0)
  await row.scrollIntoViewIfNeeded()
  await picture(page, 'node-logout')
})
