import { existsSync } from 'node:fs'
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
