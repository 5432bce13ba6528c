import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { goTo, launchApp } from '../lab/window'
import { clickToPaint, typeToPaint } from './in-page'
import { medianOf, millisecondsOf, reportSizes } from './measure'
import { planWith, QUEUE_COUNTS } from './trees'

async function timeEditor(lab, page, count) {
  const button = (name) => page.getByRole('button', { name, exact: true })
  const times = {}
  await lab.call('queues.apply', { plan: planWith(count) })

  times['Editor: open Queues'] = await medianOf(7, async () => {
    await goTo(page, 'Nodes')
    return clickToPaint(page.getByRole('link', { name: 'Queues' }), '.queue-row[aria-label]')
  })
  await button('Edit').click()
  const guarantee = page.getByRole('row', { name: /leaf/ }).first().getByLabel('Guarantee', { exact: true })
  times['Editor: a keystroke to its error'] = await medianOf(7, async () => {
    await guarantee.fill('10')
    return typeToPaint(guarantee, '20', '.banner.danger')
  })
  await button('Rebalance').click()
  times['Editor: Review changes'] = await clickToPaint(button('Review changes'), 'dialog dd')
  times['Editor: Apply'] = await clickToPaint(button('Apply'), 'main:not(:has(.queue-row input))')

  const file = join(lab.home, 'queues.xml')
  times['`labyard queue list`'] = await medianOf(3, () => millisecondsOf(() => lab.json('queue', 'list')))
  times['`labyard queue export`'] = await millisecondsOf(async () =>
    writeFileSync(file, (await lab.json('queue', 'export', '--format', 'capacity')).xml),
  )
  times['`labyard queue import`'] = await millisecondsOf(() => lab.json('queue', 'import', file))
  await goTo(page, 'Nodes')
  return times
}

export async function queues(lab) {
  const { page } = await launchApp(lab)
  await lab.call('settings.update', { adminName: 'admin' })
  await lab.node('one')
  const results = []
  for (const count of QUEUE_COUNTS) results.push(await timeEditor(lab, page, count))
  for (const measure of Object.keys(results[0]))
    reportSizes(
      measure,
      results.map((times) => times[measure]),
      ' ms',
    )
}
