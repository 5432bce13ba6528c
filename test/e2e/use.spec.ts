import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bucketOf, minuteOf, TIERS } from '../../src-main/model/use-series'
import { SeriesTable } from '../../src-main/store/series-table'
import { gate, PROJECT } from '../lab/lab'
import { button, expect, field, fillIn, goTo, picture, submitFromForm, test } from './fixtures'

/** Gives the only node a past with a GPU and with gaps, which a test has no time to live through. */
async function inventPast(lab, app) {
  const { root } = await lab.call('nodes.show', { name: 'one' })
  const subject = `n${root.split('/labyard-').at(-1)}`
  const writes = []
  const series = new SeriesTable({ all: () => [], write: (sql, ...values) => writes.push([sql, values]) })
  for (const tier of TIERS) {
    for (let back = 2; back < 170; back++) {
      if (back % 60 > 20 && back % 60 < 32 && back !== 26) continue
      const scales = [6000, 1500, 40_000, 9000, 9e7, 2e7, 3e6, 8e5, 100, 20_000]
      const values = scales.map((scale, line) => scale * (0.55 + 0.4 * Math.sin(back / 9 + line * 2)))
      series.add(tier, bucketOf(minuteOf(Date.now()), tier) - back, subject, { samples: 1, values })
    }
  }
  // SQLite is built for Electron's Node.js, so the app is asked to write, between two of its own commits.
  await expect(() =>
    app.evaluate(
      (_, { project, file, writes }) => {
        const Sqlite = process.getBuiltinModule('module').createRequire(project)('better-sqlite3')
        const database = new Sqlite(file, { timeout: 0 })
        const revived = (_, value) => (value?.type === 'Buffer' ? Buffer.from(value) : value)
        database.transaction(() => {
          for (const [sql, values] of JSON.parse(writes, revived)) database.prepare(sql).run(values)
        })()
        database.close()
      },
      {
        project: join(PROJECT, 'package.json'),
        file: join(lab.data, 'labyard.sqlite'),
        writes: JSON.stringify(writes),
      },
    ),
  ).toPass()
}

async function inBothThemes(page, name) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    )
    await picture(page, `${name}-${colorScheme}`)
  }
}

test('use shows on the job, the node and the queue, in the form and in the report', async ({
  lab,
  page,
  desktop,
}) => {
  const chart = (name) => page.getByRole('figure', { name: `${name} over time`, exact: true })
  await goTo(page, 'Usage')
  await expect(page.getByText('Nothing ran in this period')).toBeVisible()
  const machine = await lab.node('one')
  await lab.call('settings.update', { adminName: '李雷' })

  const Command = `held=$(seq 3000000); ${gate('done')}`
  await submitFromForm(page, { Command, CPUs: '3', Memory: '2G' })
  await expect(page.getByRole('region', { name: 'Use' }).getByRole('row', { name: 'Memory' })).toContainText(
    '% of the request',
    { timeout: 20_000 },
  )
  await expect(chart('Memory')).toContainText('Request 2 GiB', { timeout: 20_000 })
  await chart('Memory').scrollIntoViewIfNeeded()
  await inBothThemes(page, 'use-job')

  await goTo(page, 'Queues')
  await expect(chart('CPUs')).toContainText(/Held (?!0\D*Waiting)\d/, { timeout: 20_000 })
  await chart('Memory').scrollIntoViewIfNeeded()
  await inBothThemes(page, 'use-queue')
  machine.write('done', '')
  await lab.ended(1)

  await inventPast(lab, desktop.app)
  await goTo(page, 'Nodes')
  await page.getByRole('link', { name: 'one', exact: true }).click()
  await chart('Network').scrollIntoViewIfNeeded()
  await expect(chart('GPU busy')).toContainText(/Busy \d+%/)
  await inBothThemes(page, 'use-node')
  await button(page, '1 y').click()
  await chart('CPUs').hover({ position: { x: 100, y: 60 } })
  await expect(chart('CPUs')).toContainText('Tasks –')
  await picture(page, 'use-node-year')

  await goTo(page, 'Submit a job')
  await fillIn(page, { Command })
  await expect(page.getByRole('note')).toContainText('Your last run of this used')
  await button(page, 'Use suggestion').click()
  await expect(field(page, 'Memory')).toHaveValue('0.25G')
  await expect(field(page, 'Time limit')).toHaveValue('10m')
  await inBothThemes(page, 'use-suggestion')
  await fillIn(page, { Command: 'something else' })
  await expect(page.getByRole('note')).toBeHidden()

  await goTo(page, 'Usage')
  await fillIn(page, { 'Group by': 'both', 'First day': '2999-01-01' })
  await expect(page.getByRole('alert')).toContainText('after its last day')
  await expect(field(page, 'Period')).toHaveValue('custom')
  await fillIn(page, { Period: 'week' })
  await expect(page.getByRole('row', { name: '李雷 root.default' })).toBeVisible()
  await inBothThemes(page, 'use-report')
  const filePath = join(lab.folder, 'usage.csv')
  await desktop.app.evaluate(
    ({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })),
    filePath,
  )
  await button(page, 'Export CSV').click()
  await expect(() =>
    expect(readFileSync(filePath, 'utf8')).toMatch(/^\uFEFFfrom,.*,李雷,root.default,/s),
  ).toPass()
})
