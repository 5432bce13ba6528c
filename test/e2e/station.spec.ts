import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gate } from '../lab/lab'
import { hasAccounts } from '../lab/machine'
import { controllersOn, moveToStation, runtimeArchive, STATION_MACHINE } from '../lab/station'
import { launchApp } from '../lab/window'
import {
  button,
  expect,
  fact,
  field,
  fillIn,
  goTo,
  headerState,
  picture,
  submitFromForm,
  test,
  willPick,
} from './fixtures'

test.skip(!hasAccounts, 'Only root can give a machine a cron.')

const rail = (page) => page.getByRole('navigation')

async function confirm(page, opener, name, pictureName) {
  await button(page, opener).click()
  const dialog = page.getByRole('dialog')
  await picture(page, pictureName)
  await button(dialog, name).click()
  await expect(dialog).toBeHidden()
}

test('the controller is moved from the window, used from afar, and taken back', async ({
  lab,
  page,
  desktop,
}) => {
  const hub = await lab.node('hub', { cpuMilli: 1000, machine: STATION_MACHINE })
  // It hides any Node.js that the host has.
  hub.write('bin/node', '#!/bin/sh\nexit 1\n')
  chmodSync(hub.path('bin/node'), 0o755)
  const far = await lab.node('far', { cpuMilli: 1000, unpluggable: true })
  const running = await lab.submit(`echo before; ${gate('go')}; echo after`, { node: 'hub' })
  await lab.submit('true', { node: 'hub' })
  const offer = page.getByRole('link', { name: 'Keep running on…' })
  await expect(offer).toBeVisible()
  await picture(page, 'station-offer')
  await offer.click()
  const dialog = page.getByRole('dialog')
  const move = () => button(dialog, 'Move the controller').click()
  await fillIn(dialog, { Node: 'hub' })
  await picture(page, 'station-move')

  // The mirror of a test lab is closed, so there is no Node.js to be had.
  await move()
  await expect(field(dialog, 'Node.js archive on this computer')).toHaveAccessibleDescription(
    /could not be downloaded/,
  )
  await expect(field(dialog, 'Node.js archive on this computer')).toBeFocused()
  await picture(page, 'station-move-no-runtime')

  await willPick(desktop, runtimeArchive(lab, '#!/bin/sh\necho >~/tried; exec sleep 600\n'))
  await button(dialog, 'Browse…').click()
  await expect(field(dialog, 'Node.js archive on this computer')).toHaveValue(/tar\.gz$/)
  await move()
  await expect.poll(() => hub.read('tried')).toBeDefined()
  await picture(page, 'station-moving')
  await button(dialog, 'Stop').click()
  await expect(dialog.getByRole('alert')).toContainText('stopped')

  runtimeArchive(lab)
  far.cable.unplug()
  await move()
  await expect(dialog.getByRole('alert')).toHaveText(/nothing was moved\.\nfar: /, { useInnerText: true })
  await picture(page, 'station-move-refused')

  far.cable.plugIn()
  await move()
  await expect(dialog).toBeHidden()
  await expect(rail(page)).toContainText('Controller on hub')
  await expect(fact(page, 'This computer’s backup')).toContainText('old')
  await expect(page.getByText('Keep it awake')).toHaveCount(0)
  await picture(page, 'station-settings')

  const added = await lab.machine('added')
  await goTo(page, 'Nodes')
  await fillIn(page, { 'Add a machine': added.target })
  await button(page, 'Add').click()
  await button(dialog, 'Trust and connect').click()
  await expect(page.getByText('Added added')).toBeVisible()
  await submitFromForm(page, { Command: 'echo on $LABYARD_NODE', Memory: '64M', Node: 'far' })
  await expect(page.getByRole('log')).toHaveText('on far')

  await goTo(page, 'Settings')
  await confirm(page, 'Take it back', 'Take it back', 'station-take-back')
  await expect(rail(page)).toContainText('Controller on this computer')
  await expect(rail(page)).toContainText('3 of 3 nodes ready')
  await expect.poll(() => controllersOn(hub)).toEqual([])
  hub.write('go', '')
  await page.evaluate((id) => (location.hash = `/jobs/${id}`), running)
  await expect(headerState(page)).toHaveText('Succeeded')
  await expect(page.getByRole('log')).toHaveText(/before\s*after/)
})

test('a newer app upgrades the controller, waits for it while it is away, and takes over when it has died', async ({
  lab,
  page,
  desktop,
}) => {
  await lab.node('one', { cpuMilli: 1000 })
  const hub = await moveToStation(lab, 'hub', { unpluggable: true })
  await lab.submit('echo first; exec sleep 600', { node: 'one' })
  await lab.submit('true', { node: 'one' })
  await expect(rail(page)).toContainText('1 running, 1 waiting')
  // A question about the unfinished jobs would keep it open.
  await desktop.app.evaluate(({ app }) => void setImmediate(() => app.quit()))
  await desktop.exited

  const file = join(lab.data, 'remote.json')
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"build": "\w+"/, '"build": "older"'))
  hub.cable.unplug()
  const again = await launchApp(lab, { isAway: true })
  const window = again.page
  await expect(window.getByRole('heading')).toHaveText('The controller on hub is out of reach')
  await picture(window, 'station-away-screen')
  hub.cable.plugIn()
  await expect(window.getByRole('heading', { name: 'Overview' })).toBeVisible()
  await picture(window, 'station-upgrade-offer')
  await confirm(window, 'Upgrade…', 'Upgrade', 'station-upgrade')
  await expect(button(window, 'Upgrade…')).toBeHidden()

  await goTo(window, 'Settings')
  await button(window, 'Back up now').click()
  await expect(button(window, 'Back up now')).toBeEnabled()
  await goTo(window, 'Jobs')
  await expect(window.getByRole('row', { name: /echo first.*Running/ })).toBeVisible()
  await hub.cutPower()
  await expect(window.getByRole('alert')).toContainText('The controller on hub is out of reach')
  await button(window, 'Log in again').click()
  await expect(button(window, 'Log in again')).toBeEnabled()
  await expect(window.getByRole('row', { name: /echo first.*Running/ })).toBeVisible()
  await picture(window, 'station-away-banner')

  await confirm(window, 'Take over…', 'Take over', 'station-take-over')
  await expect(rail(window)).toContainText('Controller on this computer')
  await expect(window.getByRole('alert')).toContainText('Not heard yet: hub')
  await expect(window.getByRole('row', { name: /echo first.*Running/ })).toBeVisible()
  await goTo(window, 'Settings')
  await expect(window.getByText('yet to be cleared from hub')).toBeVisible()
  await picture(window, 'station-taken-over')
  expect(again.errors).toEqual([])
})
