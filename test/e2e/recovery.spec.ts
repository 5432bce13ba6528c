import { join } from 'node:path'
import { cpSync, mkdirSync } from 'node:fs'
import { TestLab } from '../lab/lab'
import { button, expect, field, goTo, picture, test } from './fixtures'

test('after a restore, the admin releases jobs without a silent node, and confirms the members', async ({
  lab,
  page,
}) => {
  const one = await lab.node('one')
  await lab.call('members.add', { name: 'bo', groups: ['vision'] })
  await lab.call('members.add', { name: 'cy', admin: true })
  const { name } = await lab.call('backups.make')
  await lab.submit('exec sleep 600')
  await expect.poll(() => one.running(/^sleep 600/)).toHaveLength(1)
  const added = await lab.node('added', { unpluggable: true })
  added.cable.unplug()
  await Promise.all([page.waitForEvent('load'), lab.call('backups.restore', { name })])

  const [own, bos] = [await lab.submit('true'), await lab.submit('true', { member: 'bo' })]
  await goTo(page, 'Jobs')
  await expect(page.getByRole('alert').first()).toContainText(/was restored.*Not heard yet: added\./)
  await picture(page, 'recovery')
  await button(page, 'Release jobs').click()
  await picture(page, 'recovery-release')
  await button(page.getByRole('dialog'), 'Release jobs').click()
  await lab.ended(own)
  await expect(page.getByRole('row', { name: 'bo' })).toContainText('yet to confirm')

  await button(page, 'Review members').click()
  await field(page, 'bovision').check()
  await picture(page, 'recovery-members')
  await button(page, 'Confirm').click()
  await lab.ended(bos)
  await expect(page.getByRole('alert')).toContainText('One member may have been removed')
  await goTo(page, 'Members')
  await expect(page.getByRole('row', { name: 'cy' })).toContainText('unconfirmed')

  await goTo(page, 'Nodes')
  await page.getByRole('link', { name: 'one', exact: true }).click()
  await expect(page.getByText('It runs 1 task that this lab has no record of')).toBeVisible()
  await button(page, 'Stop them').click()
  await picture(page, 'strays')
  await button(page.getByRole('dialog'), 'Stop them').click()
  await expect.poll(() => one.running(/^sleep 600/)).toEqual([])
})

test('a window whose lab was taken over says so, and takes it back', async ({ lab, page }) => {
  await lab.node('one')
  const { name } = await lab.call('backups.make')
  const other = new TestLab()
  lab.cleanups.push(() => other.close())
  mkdirSync(other.data)
  cpSync(join(lab.data, 'backups', `${name}.sqlite`), join(other.data, 'labyard.sqlite'))
  await other.serve()

  await expect(page.getByRole('alert')).toContainText('has stood down')
  await picture(page, 'superseded')
  await button(page, 'Take over').click()
  await button(page.getByRole('dialog'), 'Take over').click()
  await expect(page.getByRole('alert')).toBeHidden()
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
})
