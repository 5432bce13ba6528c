import { launchApp } from '../lab/window'
import { gate } from '../lab/lab'
import { button, expect, fillIn, goTo, test } from './fixtures'

test('the page has no Node.js, runs no injected script, fetches nothing and goes nowhere', async ({
  page,
  desktop,
}) => {
  await goTo(page, 'Settings')
  const preferences = await desktop.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
  const navigation = desktop.app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    return new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    )
  })

  const reach = await page.evaluate(async () => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.injected = true' }))
    const fetched = await fetch(location.href).then(
      () => true,
      () => false,
    )
    return {
      node: typeof window.require,
      injected: 'injected' in window,
      fetched,
      opened: window.open('about:blank'),
    }
  })
  await page.evaluate(() => void (location.href = 'file:///etc/hostname'))

  expect(reach).toEqual({ node: 'undefined', injected: false, fetched: false, opened: null })
  expect(await navigation).toBe(true)
  expect(desktop.errors.splice(0).join()).toContain('Content Security Policy')
})

test('jobs are still scheduled with the window closed, and a second start brings it back', async ({
  lab,
  page,
  desktop: { app },
}) => {
  await lab.node('one')
  await page.close()
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')

  const reopened = app.waitForEvent('window')
  Object.assign(lab.env, { DISPLAY: process.env.DISPLAY, XAUTHORITY: process.env.XAUTHORITY })
  expect((await lab.cli()).code).toBe(0)
  await expect((await reopened).getByText('1 of 1 nodes ready')).toBeVisible()
})

test('quitting says what keeps running and what will wait, and both turn out true', async ({
  lab,
  page,
  desktop,
}) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  await lab.submit(`echo >~/started; ${gate('go')}`)
  await lab.submit('true')
  await expect.poll(() => machine.read('started')).toBeDefined()
  // Playwright cannot press the buttons of a native dialog.
  const quit = (response) =>
    desktop.app.evaluate(({ app, dialog }, response) => {
      return new Promise((resolve) => {
        dialog.showMessageBox = async ({ detail }) => (resolve(detail), { response })
        app.quit()
      })
    }, response)

  expect(await quit(1)).toMatch(/1 task will keep running.*1 task will wait/s)
  await goTo(page, 'Jobs')
  quit(0).catch(() => {})
  await desktop.exited

  machine.write('go', '')
  const reopened = await launchApp(lab)
  await goTo(reopened.page, 'Jobs')
  await expect(reopened.page.getByRole('row', { name: 'Succeeded' })).toHaveCount(2)
})

test('the offer to stay awake holds the computer only while jobs wait', async ({
  lab,
  page,
  desktop: { app },
}) => {
  await lab.node('one', { cpuMilli: 1000 })
  await lab.submit('sleep 600')
  const waiting = await lab.submit('true')
  const isHeld = () =>
    app.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)))
  expect(await isHeld()).toBe(false)

  await button(page, 'Keep it awake while jobs wait').click()

  await expect.poll(isHeld).toBe(true)
  await lab.call('jobs.cancel', { ids: [waiting] })
  await expect.poll(isHeld).toBe(false)
})

test('the admin’s jobs follow a change of name', async ({ lab, page }) => {
  await lab.submit('true')
  await goTo(page, 'Settings')
  await fillIn(page, { 'Your name': 'Grace' })
  await button(page, 'Save').click()
  await goTo(page, 'Jobs')
  await expect(page.getByRole('row', { name: 'Grace' })).toContainText('Waiting')
})
