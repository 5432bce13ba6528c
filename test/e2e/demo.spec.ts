import { readdirSync } from 'node:fs'
import { button, expect, fillIn, goTo, picture, test } from './fixtures'

const titles = ({ app }) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().flatMap((window) => (window.isVisible() ? [window.getTitle()] : [])),
  )

test('the demo is labelled, pretends to run a job, refuses a real machine, and leaves the real lab as it was', async ({
  lab,
  desktop,
}) => {
  const realLab = async () => ({
    files: readdirSync(lab.data).filter((name) => name !== 'backups'),
    answers: await Promise.all(
      ['settings.get', 'nodes.list', 'jobs.list', 'members.list', 'audit.list'].map((method) =>
        lab.call(method),
      ),
    ),
  })
  const before = await realLab()
  const opened = desktop.app.waitForEvent('window')
  await button(desktop.page, 'Explore a demo lab').click()
  const page = await opened
  page.on('pageerror', (error) => desktop.errors.push(error.message))

  await expect(page.getByText('8 of 8 nodes ready')).toBeVisible()
  await expect(page.getByRole('complementary', { name: 'Demo' })).toContainText('This lab is simulated')
  expect(await titles(desktop)).toEqual(['Labyard demo: a simulated lab'])
  await picture(page, 'demo')

  await goTo(page, 'Submit a job')
  await fillIn(page, { Command: `touch ${lab.data}/ran`, CPUs: '0.1' })
  await button(page, 'Submit').click()
  await expect(page.getByRole('log')).toContainText('This task is simulated. Nothing is run.')

  await goTo(page, 'Submit a job')
  await button(page, 'Choose…').click()
  await expect(page.locator('.field', { has: button(page, 'Choose…') })).toContainText('The demo')
  await picture(page, 'demo-no-files')

  await goTo(page, 'Nodes')
  await button(page, 'Disk free').click()
  await expect(page.locator('tbody tr').first()).toContainText('ember')
  await page.getByPlaceholder('user@host').fill('lab@127.0.0.1')
  await button(page, 'Add').click()
  await expect(page.getByText('The demo connects to no real machine')).toBeVisible()

  await button(page, 'Leave the demo').click({ noWaitAfter: true })
  await expect.poll(() => titles(desktop)).toEqual(['Labyard'])
  await expect(desktop.page.getByText('Welcome to Labyard')).toBeVisible()
  expect(await realLab()).toEqual(before)
})
