import { test as base, expect } from '@playwright/test'
import { TestLab } from '../lab/lab'
import { goTo, launchApp } from '../lab/window'

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
  async lab({}, use) {
    const lab = new TestLab()
    await use(lab)
    await lab.close()
  },
  /** The app on its first run. */
  async desktop({ lab }, use) {
    const desktop = await launchApp(lab)
    await use(desktop)
    expect(desktop.errors).toEqual([])
  },
  /** The window of an admin who has given their name. */
  async page({ lab, desktop }, use) {
    await lab.call('settings.update', { adminName: 'admin' })
    await use(desktop.page)
  },
})

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const field = (scope, name) => scope.getByLabel(name, { exact: true })
export const headerState = (page) => page.locator('header').getByRole('status')

export const willPick = ({ app }, path) =>
  app.evaluate(({ dialog }, path) => (dialog.showOpenDialog = async () => ({ filePaths: [path] })), path)
export const fact = (page, term) =>
  page
    .locator('.facts > div')
    .filter({ has: page.getByText(term, { exact: true }) })
    .locator('dd')

export const copied = ({ app }) => app.evaluate(({ clipboard }) => clipboard.readText())

/** Playwright can neither see nor click the system's notifications, so they go into `globalThis.shown`. */
export const catchNotifications = ({ app }) =>
  app.evaluate(({ Notification }) => {
    globalThis.shown = []
    Notification.prototype.show = function () {
      if (this.title !== 'Labyard') globalThis.shown.push(this)
    }
  })

/** Leaves a picture in test-results, for a person to look at. */
export const picture = (page, name) => page.screenshot({ path: `test-results/screens/${name}.png` })

export async function fillIn(scope, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = field(scope, name)
    if ((await control.evaluate((element) => element.tagName)) === 'SELECT') await control.selectOption(value)
    else await control.fill(value)
  }
}

export async function unfold(page) {
  await expect(button(page, 'Open a file…')).toBeVisible()
  for (const fold of await page.locator('details').all())
    if ((await fold.getAttribute('open')) === null) await fold.locator('summary').click()
}

export async function submitFromForm(page, values) {
  await goTo(page, 'Submit a job')
  await unfold(page)
  await fillIn(page, values)
  await button(page, 'Submit').click()
}

export { expect, goTo }
