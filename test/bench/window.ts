import { goTo, launchApp } from '../lab/window'
import { clickToPaint } from './in-page'
import { medianOf, millisecondsOf, report } from './measure'

const HISTORY = 100_000

export async function window(lab) {
  await lab.serve()
  await lab.call('settings.update', { adminName: 'admin' })
  for (let done = 0; done < HISTORY; done += 5000) {
    await lab.call('jobs.cancel', {
      ids: await Promise.all(Array.from({ length: 5000 }, () => lab.submit('true'))),
    })
  }
  await lab.node('one')
  await lab.killController()

  let page
  const launch = await millisecondsOf(async () => {
    page = (await launchApp(lab)).page
    await page.getByRole('heading', { name: 'Free now' }).waitFor()
  })
  report('Window: launch to Overview, 100,000 jobs of history', launch, ' ms')

  const openJobs = await medianOf(9, async () => {
    await goTo(page, 'Settings')
    return clickToPaint(page.getByRole('link', { name: 'Jobs' }), 'tbody tr')
  })
  report('Window: open Jobs', openJobs, ' ms')

  const submit = await medianOf(9, async () => {
    await goTo(page, 'Submit a job')
    await page.getByLabel('Command', { exact: true }).fill('echo hello')
    return clickToPaint(page.getByRole('button', { name: 'Submit' }), '[role=log] > div')
  })
  report('Window: Submit to the first line of output', submit, ' ms')
}
