import { existsSync } from 'node:fs'
import { PASSWORD } from '../lab/machine'
import { configure, hostBlock, withPam } from '../lab/ssh-setups'
import { button, expect, field, fillIn, goTo, headerState, picture, test } from './fixtures'

async function openNode(page, name) {
  await goTo(page, 'Nodes')
  await page.getByRole('link', { name }).click()
}

test('a failed onboarding marks its step and names the remedy', async ({ lab, page }) => {
  const machine = await lab.machine('off')
  await machine.cutPower()
  await field(page, 'Add a machine').fill(machine.target)
  await button(page, 'Add').click()
  await expect(page.getByRole('alert')).toContainText('refused the connection. Check the port')
  await expect(page.getByRole('listitem').filter({ has: page.getByLabel('Failed') })).toHaveText('Connect')
  await expect(field(page, 'Add a machine')).toHaveValue(machine.target)
})

test('a lab is added from ticked hosts and a pasted list, with one dialog for fingerprints and one password', async ({
  lab,
  page,
}) => {
  const [first, second, coded, off] = await Promise.all([
    ...['gpu01', 'gpu02'].map((name) => lab.machine(name, { authorizedKeys: '#' })),
    lab.machine('coded', withPam(lab, { password: false, code: true, sshd: ['PubkeyAuthentication no'] })),
    lab.machine('off'),
  ])
  await off.cutPower()
  coded.write('code-123456', '')
  configure(
    lab,
    hostBlock('gpu01', first),
    hostBlock('gpu02', second),
    hostBlock('other', off, 'ProxyJump gate'),
    hostBlock('code', off, 'User git'),
  )
  const [dialog, rows] = [page.getByRole('dialog'), page.getByRole('table', { name: 'Machines being added' })]

  await button(page, 'Add several…').click()
  await button(page, 'Tick all').click()
  await expect(page.getByRole('checkbox', { name: /^code/ })).not.toBeChecked()
  await page.getByRole('checkbox', { name: /^other/ }).uncheck()
  await field(page, 'Or paste a list').fill('gpu[001-999]')
  await button(page, 'Add machines').click()
  await expect(page.getByRole('alert')).toContainText('more than 256 machines')
  await field(page, 'Or paste a list').fill(`gpu[01-02], ${off.target}  # new`)
  await expect(page.getByRole('list', { name: 'To be added' })).toContainText(`gpu01gpu02${off.target}`)
  await expect(page.getByRole('alert')).toHaveCount(0)
  await picture(page, 'add-several')
  await button(page, 'Add 3 machines').click()

  for (const { fingerprint } of [first, second]) await expect(dialog).toContainText(fingerprint)
  await expect(dialog).toContainText(`gpu02 (127.0.0.1:${second.port})`)
  await page.evaluate(() => (location.hash = '/jobs'))
  await expect(page.getByRole('heading', { name: 'Jobs', exact: true })).toBeVisible()
  await picture(page, 'add-several-fingerprints')
  await button(dialog, 'Trust all and connect').click()
  await page.getByLabel('Password for lab').fill(PASSWORD)
  await expect(page.getByLabel('Use it for the other machines')).toBeChecked()
  await expect(page.getByLabel('system keychain')).toHaveCount(0)
  await picture(page, 'add-several-password')
  await button(dialog, 'Log in').click()
  await goTo(page, 'Nodes')
  await expect(page.getByText('2 of 3 added, 1 failed')).toBeVisible()
  await expect(rows.getByRole('row').first()).toContainText('refused the connection')
  await picture(page, 'add-several-results')

  await off.boot()
  await button(rows, 'Retry').click()
  await button(dialog, 'Stop all').click()
  await expect(rows).toContainText('Stopped at your request')
  await button(rows, 'Retry').click()
  await button(dialog, 'Trust and connect').click()
  await expect(page.getByText('3 of 3 added')).toBeVisible()

  await field(page, 'Add a machine').fill('gpu[01-02]')
  await expect(page.getByRole('list', { name: 'To be added' })).toContainText('gpu01gpu02')
  await picture(page, 'add-range')
  await button(page, 'Add').click()
  await expect(page.getByText('2 already in the lab')).toBeVisible()
  await expect(button(rows, 'Retry')).toHaveCount(0)
  await picture(page, 'add-several-again')
  await button(page, 'Dismiss').click()
  await expect(rows).toHaveCount(0)

  await field(page, 'Add a machine').fill(coded.target)
  await button(page, 'Add').click()
  await button(dialog, 'Trust and connect').click()
  await page.getByLabel('STRESS Password').fill('123456')
  await picture(page, 'server-prompt')
  await button(dialog, 'Log in').click()
  await expect(page.getByText('cannot reconnect unattended').first()).toBeVisible()
  await picture(page, 'added-with-warning')
})

test('offering more CPUs starts a waiting job, and removal is refused until tasks end', async ({
  lab,
  page,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  const ids = [await lab.submit('sleep 600'), await lab.submit('sleep 601')]
  await openNode(page, 'one')
  await expect(page.getByRole('link', { name: /sleep/ })).toHaveCount(1)

  await fillIn(page, { CPUs: '64', Memory: '1T' })
  await button(page, 'Save').click()
  await expect(field(page, 'Memory')).toHaveAccessibleDescription(/only 8 GiB/)
  await fillIn(page, { Memory: '6G' })
  await button(page, 'Save').click()
  await expect(page.getByRole('link', { name: /sleep/ })).toHaveCount(2)
  await expect(page.getByRole('row', { name: 'sleep 601' })).toContainText('B/s read')
  await picture(page, 'node')

  await button(page, 'Remove').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Also delete').check()
  await button(dialog, 'Remove').click()
  await expect(dialog.getByRole('alert')).toContainText('2 unfinished tasks')
  await picture(page, 'node-remove')
  await lab.call('jobs.cancel', { ids })
  await lab.call('jobs.wait', { ids })
  await button(dialog, 'Remove').click()
  await expect(page.getByRole('heading', { name: 'Nodes' })).toBeVisible()
  expect(existsSync(machine.path('.labyard'))).toBe(false)
})

test('one banner appears only when every node vanishes, and a node can be declared lost', async ({
  lab,
  page,
}) => {
  const [one, two] = [
    await lab.node('one', { unpluggable: true }),
    await lab.node('two', { unpluggable: true }),
  ]
  await lab.submit('sleep 600', { node: 'one' })
  const banner = page.getByText('network or VPN. Running jobs carry on')

  one.cable.unplug()
  await expect(page.getByText('1 of 2 nodes ready')).toBeVisible()
  await expect(banner).toHaveCount(0)
  two.cable.unplug()
  await expect(banner).toHaveCount(1)
  await goTo(page, 'Jobs')
  await page.getByRole('link', { name: 'sleep 600' }).click()
  await expect(headerState(page)).toHaveText('Unknown')
  await picture(page, 'job-unknown')

  two.cable.plugIn()
  await expect(banner).toHaveCount(0)
  await openNode(page, 'one')
  await button(page, 'Declare lost').click()
  await expect(page.getByRole('dialog')).toContainText('Its unfinished task is marked as failed')
  await button(page.getByRole('dialog'), 'Declare lost').click()
  await goTo(page, 'Jobs')
  await expect(page.getByRole('row', { name: 'sleep 600' })).toContainText('Failed')
})
