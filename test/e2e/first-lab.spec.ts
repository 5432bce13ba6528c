import { gate } from '../lab/lab'
import { PASSWORD } from '../lab/machine'
import { button, expect, field, goTo, headerState, picture, submitFromForm, test } from './fixtures'

test('an admin adds three machines, and a large job runs on the only one with free memory', async ({
  lab,
  desktop: { page },
}) => {
  const machines = await Promise.all([
    lab.machine('small', { memoryMiB: 4096 }),
    lab.machine('crowded', { memoryMiB: 65_536 }),
    lab.machine('roomy', { memoryMiB: 32_768, authorizedKeys: '#' }),
  ])
  const [, crowded, roomy] = machines
  crowded.setMemoryInUse(50_000)

  await field(page, 'Your name').fill('Ada 林')
  await picture(page, 'welcome')
  await button(page, 'Continue').click()
  await expect(page.getByRole('heading', { name: 'Add your first node' })).toBeVisible()
  await picture(page, 'overview-empty')
  await goTo(page, 'Settings')
  await expect(button(page, 'Keep running on…')).toBeDisabled()
  await expect(button(page, 'Join')).toBeVisible()
  await picture(page, 'settings-empty')
  await goTo(page, 'Overview')

  await goTo(page, 'Nodes')
  await page.locator('summary').click()
  await page.getByLabel('Dedicated').check()
  for (const machine of machines) {
    await field(page, 'Add a machine').fill(machine.target)
    await button(page, 'Add').click()
    await expect(page.getByRole('dialog')).toContainText(machine.fingerprint)
    await picture(page, 'fingerprint')
    await button(page, 'Trust and connect').click()
    if (machine === roomy) {
      await page.getByLabel('Password for lab').fill('not it')
      await button(page, 'Log in').click()
      await page.getByLabel('That was refused').fill(PASSWORD)
      await picture(page, 'password')
      await button(page, 'Log in').click()
    }
    await expect(page.getByText(`Added ${machine.name}`)).toBeVisible()
    await expect(page.getByRole('listitem')).toHaveText([
      'Connect',
      'Check',
      'Deploy',
      'First reading',
      'Test job',
    ])
    await expect(page.getByRole('row', { name: machine.name })).toContainText('Ready')
  }
  await picture(page, 'nodes')

  const command = `echo "on $(hostname): <b>中文</b>"; printf '10%%\\r50%%'; ${gate('go')}; echo; echo finished`
  await submitFromForm(page, { Command: command, Memory: '24 GiB', Name: 'large' })
  await expect(headerState(page)).toHaveText('Running')
  await expect(page.getByRole('link', { name: 'roomy' })).toBeVisible()
  await expect(page.getByRole('log')).toHaveText('on roomy: <b>中文</b> 50%')
  await expect(page.getByRole('definition').filter({ hasText: 'Ada 林’s account (lab)' })).toBeVisible()
  await picture(page, 'job-running')

  await submitFromForm(page, { Command: 'true', Memory: '24G', Name: 'second large' })
  await expect(page.getByText(/would fit on crowded, but work outside Labyard uses 48.8 GiB/)).toBeVisible()

  await submitFromForm(page, { Command: 'sleep 600 & sleep 601', Node: 'small' })
  await expect.poll(() => machines[0].running(/^sleep 60/)).toHaveLength(2)
  await goTo(page, 'Overview')
  await expect(page.getByRole('row', { name: 'second large' })).toContainText(
    '24 GiB, and has reserved roomy',
  )
  await picture(page, 'overview')
  await page.emulateMedia({ colorScheme: 'dark' })
  await picture(page, 'overview-dark')

  await goTo(page, 'Jobs')
  await page.getByRole('link', { name: 'sleep 600' }).click()
  await button(page, 'Cancel job').click()
  await button(page.getByRole('dialog'), 'Cancel job').click()
  await expect(headerState(page)).toHaveText('Cancelled')
  expect(machines[0].running(/^sleep 60/)).toEqual([])

  await goTo(page, 'Jobs')
  await expect(page.getByRole('row')).toHaveCount(4)
  await picture(page, 'jobs')
  await page.getByRole('link', { name: 'large', exact: true }).click()
  roomy.write('go', '')
  await expect(page.getByRole('log')).toContainText('finished')
  await expect(headerState(page)).toHaveText('Succeeded')

  await button(page, 'Run again').click()
  await expect(page.getByRole('heading', { name: 'Job 4 large' })).toBeVisible()
  await expect(headerState(page)).toHaveText('Succeeded')
})

test('a newcomer runs a first job on this computer', async ({ lab, page }) => {
  await page.locator('summary').click()
  await page.getByLabel('Dedicated').check()
  await button(page, 'Use this computer').click()
  await button(page, 'Run a first job').click()
  await picture(page, 'submit')
  await button(page, 'Submit').click()

  await expect(page.getByRole('log')).toContainText('step 5 of 5')
  await expect(headerState(page)).toHaveText('Succeeded')
  // Chromium's own sockets and files must not reach a job.
  const { id } = await lab.ended(await lab.submit('exec readlink /proc/$$/fd/*'))
  const openFiles = [...new Set((await lab.log(id)).match(/.*\n/g))].sort().join('')
  expect(openFiles).toMatch(/^\/dev\/null\npipe:\S+\n$/)
  const [{ name }] = await lab.call('nodes.list')
  await lab.call('nodes.remove', { name, outputs: 'delete' })
})
