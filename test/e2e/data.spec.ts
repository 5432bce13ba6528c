import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { launchApp } from '../lab/window'
import { button, expect, goTo, picture, test } from './fixtures'

test('Settings makes a backup, shows a failing one, restores one and saves diagnostics', async ({
  lab,
  page,
  desktop: { app },
}) => {
  await lab.submit('true', { name: 'Earlier' })
  await goTo(page, 'Settings')
  const panel = page.getByRole('region', { name: 'Backups' })
  writeFileSync(join(lab.data, 'backups'), '')
  await button(panel, 'Back up now').click()
  await expect(panel.getByRole('alert')).toContainText('The backup could not be made')
  await picture(page, 'backup-failing')
  await goTo(page, 'Jobs')
  await expect(page.getByRole('alert')).toContainText('Backups are failing')
  await picture(page, 'backup-banner')
  await page.getByRole('link', { name: 'See the backups' }).click()
  rmSync(join(lab.data, 'backups'))
  await button(panel, 'Back up now').click()
  await expect(panel.getByRole('alert')).toBeHidden()

  await lab.submit('true', { name: 'Later' })
  await button(panel.getByRole('row', { name: 'Made on request' }), 'Restore…').click()
  await expect(page.getByRole('dialog')).toContainText(/is \d+ ?s old.*drops 1 job/s)
  await picture(page, 'restore')
  await Promise.all([page.waitForEvent('load'), button(page.getByRole('dialog'), 'Restore').click()])
  await expect(panel.getByRole('row', { name: 'Replaced by a restore' })).toBeVisible()

  const filePath = join(lab.home, 'report.json')
  await app.evaluate(
    ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ filePath })),
    filePath,
  )
  await button(page, 'Save diagnostics…').click()
  await expect(page.getByRole('form', { name: 'Diagnostics' }).getByRole('status')).toHaveText('Saved')
  expect(JSON.parse(readFileSync(filePath, 'utf8')).database.check).toBe('ok')
  await picture(page, 'backups')

  await goTo(page, 'Jobs')
  await expect(page.getByRole('row', { name: 'Earlier' })).toBeVisible()
  await expect(page.getByRole('row', { name: 'Later' })).toBeHidden()
})

test('the app offers the backups for a damaged database, at its start and later', async ({ lab }) => {
  await lab.serve()
  await lab.call('settings.update', { adminName: 'admin' })
  await lab.submit('true', { name: 'Earlier' })
  await lab.call('backups.make')
  const newest = await lab.call('backups.make')
  await lab.killController()
  const file = join(lab.data, 'labyard.sqlite')
  for (const damaged of [file, join(lab.data, 'backups', `${newest.name}.sqlite`)]) truncateSync(damaged, 0)

  // Playwright cannot press the buttons of a native dialog, and this one comes before any window.
  const answering = join(lab.folder, 'answering.cjs')
  writeFileSync(
    answering,
    `globalThis.asked = []
    require('electron').dialog.showMessageBox = async ({ detail, buttons }) =>
      (asked.push(detail), { response: buttons.indexOf('Restore this backup') })`,
  )
  const { app, page } = await launchApp(lab, { args: ['-r', answering] })
  await goTo(page, 'Jobs')
  await expect(page.getByRole('row', { name: 'Earlier' })).toBeVisible()
  expect(await app.evaluate(() => globalThis.asked)).toEqual([
    expect.stringMatching(/database .* is damaged.*The backup .* is damaged.*is \d+ ?s old/s),
  ])

  await lab.submit('true', { name: 'Later' })
  await expect(page.getByRole('row', { name: 'Later' })).toBeVisible()
  rmSync(file)
  const reloaded = page.waitForEvent('load')
  await expect(lab.call('backups.make')).rejects.toThrow('databaseDamaged')
  await reloaded
  await expect(page.getByRole('row', { name: 'Earlier' })).toBeVisible()
  await expect(page.getByRole('row', { name: 'Later' })).toBeHidden()
})
