import { startHook } from '../lab/hook'
import {
  button,
  catchNotifications,
  expect,
  field,
  fillIn,
  goTo,
  headerState,
  picture,
  test,
} from './fixtures'

test('a chosen job pops up with the window closed, and a click opens it', async ({
  lab,
  page,
  desktop: { app },
}) => {
  await catchNotifications({ app })
  await lab.node('one')
  await goTo(page, 'Settings')
  await fillIn(page, { 'Notify me of': 'Failed jobs only' })
  await expect.poll(async () => (await lab.call('alerts.get')).desktop.jobs).toBe('failed')
  await page.close()

  await lab.ended(await lab.submit('true'))
  const id = await lab.submit('exit 3', { name: 'fit' })
  await expect
    .poll(() => app.evaluate(() => globalThis.shown.map(({ title, body }) => `${title}|${body}`)))
    .toEqual([expect.stringContaining(`Job ${id} failed: fit|Exited with code 3.`)])

  const opening = app.waitForEvent('window')
  await app.evaluate(() => void globalThis.shown[0].emit('click'))
  const reopened = await opening
  await expect(headerState(reopened)).toHaveText('Failed')
  expect(reopened.url()).toContain(`#/jobs/${id}`)
})

test('the webhook is set, tested and turned off in Settings', async ({ lab, page }) => {
  const hook = await startHook(lab)
  await goTo(page, 'Settings')
  const panel = page.getByRole('region', { name: 'Webhook' })
  await fillIn(panel, { 'Webhook URL': 'chat' })
  await button(panel, 'Turn on').click()
  await expect(panel.getByRole('alert')).toContainText('not a web address')
  await fillIn(panel, { 'Webhook URL': hook.url })
  await button(panel, 'Turn on').click()
  await expect(field(panel, 'Webhook URL')).toHaveValue('')

  hook.status = 404
  await button(panel, 'Send a test').click()
  await expect(panel.getByRole('status')).toContainText('HTTP status 404')
  await picture(page, 'alerts')
  hook.status = 200
  await button(panel, 'Send a test').click()
  await expect(panel.getByRole('status')).toContainText('was delivered')

  await button(panel, 'Turn off').click()
  await expect(button(panel, 'Send a test')).toBeHidden()
  expect((await lab.call('alerts.get')).host).toBeNull()
})
