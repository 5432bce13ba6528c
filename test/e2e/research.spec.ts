import { join } from 'node:path'
import { gate, indexes, PROJECT } from '../lab/lab'
import {
  button,
  expect,
  fact,
  field,
  fillIn,
  goTo,
  headerState,
  picture,
  test,
  unfold,
  willPick,
} from './fixtures'

test('a sweep over an attached folder is watched, mended and downloaded', async ({ lab, desktop, page }) => {
  const machine = await lab.node('one')
  machine.write('miniforge3/envs/torch/conda-meta/history', '')
  const train = `echo "training $CONDA_DEFAULT_ENV $1 $2"; [ $2 != 7 ] || [ -e ~/fixed ] || exit 3; [ $1 = 0.1 ] || ${gate('go')}; mkdir out; echo $1 >out/loss`
  await willPick(
    desktop,
    lab.files('study', {
      'train.sh': train,
      '.gitignore': '.env',
      '.env': 'secret',
      'data/set.bin': 'x'.repeat(300_000),
    }),
  )
  await goTo(page, 'Submit a job')
  await picture(page, 'submit-folded')
  await button(page, 'Choose…').click()
  await expect(field(page, 'Attached folder')).toHaveAccessibleDescription(
    /^3 files, 293 KiB in all. Ignored: .env. Largest: data\//,
  )
  await unfold(page)
  await fillIn(page, {
    Command: 'sh train.sh {lr} $seed',
    Memory: '64M',
    Outputs: 'out/*',
    'Conda environment': 'torch',
    Tasks: 'grid',
    Parameters: 'lr=0.1,0.01\nseed=1..30',
    'At most at once': '3',
  })
  await expect(field(page, 'Conda environment')).toHaveAccessibleDescription('On one.')
  await expect(field(page, 'Parameters')).toHaveAccessibleDescription(/^60 tasks/)
  await picture(page, 'submit-sweep')
  await button(page, 'Submit').click()

  await expect(button(page, 'Task 33: Running')).toBeVisible()
  await expect(button(page, 'Task 34: Waiting')).toBeVisible()
  await expect(page.getByRole('log')).toHaveText('training torch 0.1 7')
  await expect(page.getByRole('alert')).toHaveText('Exited with code 3.')
  await picture(page, 'sweep-running')
  machine.write('go', '')
  await expect(headerState(page)).toHaveText('Failed')
  await button(page, 'Failed 2').click()
  await expect(page.getByRole('button', { name: /^Task \d+: / })).toHaveCount(2)
  machine.write('fixed', '')
  await button(page, 'Rerun failed').click()
  await expect(headerState(page)).toHaveText('Succeeded')

  await willPick(desktop, lab.files('results', { '1/out/loss': 'older' }))
  await button(page, 'Download outputs').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is there already and differs')
  await button(page, 'Overwrite').click()
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Saved 60 files')
  await picture(page, 'downloaded')
  expect(Object.values(lab.filesIn('results')).sort()).toEqual([
    ...Array(30).fill('0.01\n'),
    ...Array(30).fill('0.1\n'),
  ])
  await button(page, 'Close').click()

  await willPick(desktop, join(lab.home, 'single'))
  await button(page, 'data').click()
  await button(page, 'Download set.bin').click()
  await button(page, 'Close').click()
  expect(Object.keys(lab.filesIn('single'))).toEqual(['7/data/set.bin'])
  await picture(page, 'job-files')
  await button(page, 'Delete files').click()
  await button(page.getByRole('dialog'), 'Delete files').click()
  await expect(page.getByRole('region', { name: 'Files' })).toContainText('Deleted')
})

test('the examples run from their job files', async ({ lab, desktop, page }) => {
  await lab.node('one')
  for (const [example, last] of [
    ['word-count', 'Task reduce: Succeeded'],
    ['adaptive-search', 'Task round5/5: Succeeded'],
  ]) {
    await willPick(desktop, join(PROJECT, 'examples', example, 'job.yaml'))
    await goTo(page, 'Submit a job')
    await button(page, 'Open a file…').click()
    await expect(field(page, 'Attached folder')).toHaveAccessibleDescription(/files, /)
    await picture(page, `submit-${example}`)
    await button(page, 'Submit').click()
    await expect(headerState(page)).toHaveText('Succeeded')
    await button(page, last).click()
    await expect(fact(page, 'Command')).toContainText(example === 'word-count' ? 'reduce.sh' : 'trial.sh')
    await picture(page, example)
  }
  await expect(page.getByText(/^100% loss .* at x = 3\./)).toBeVisible()
})

test('a Slurm script and a table become a template, and a held job is edited', async ({
  lab,
  desktop,
  page,
}) => {
  await lab.node('one')
  lab.files('.', { 'runs.csv': 'Name;Rate\r\n甲;0,5\r\n乙;0,25\r\n' })
  await goTo(page, 'Submit a job')
  await fillIn(page, {
    Command:
      '#!/bin/bash\n#SBATCH -c 2 --mem=64M -J tune\n#SBATCH --mail-user=me\necho $name $rate $LABYARD_CPUS',
  })
  await expect(page.getByRole('note')).toContainText('Name tune · CPUs 2 · Memory 64M')
  await expect(page.getByRole('listitem')).toContainText('--mail-user')
  await willPick(desktop, join(lab.home, 'runs.csv'))
  await button(page, 'Open a file…').click()
  await expect(page.getByRole('cell', { name: '0.25' })).toBeVisible()
  await picture(page, 'submit-slurm')
  await button(page, 'Save as template').click()
  await fillIn(page.getByRole('dialog'), { Name: 'tuning' })
  await button(page, 'Save').click()
  await expect(field(page, 'Template')).toHaveValue('tuning')
  await page.reload()

  await fillIn(page, { Template: 'tuning' })
  await expect(page.getByRole('cell', { name: '乙' })).toBeVisible()
  await unfold(page)
  await page.getByLabel('Hold it').check()
  await button(page, 'Submit').click()
  await expect(page.getByText('It is on hold')).toBeVisible()
  await button(page, 'Edit').click()
  await fillIn(page, { CPUs: '3', 'After jobs': '1' })
  await button(page, 'Save changes').click()
  await expect(field(page, 'After jobs')).toHaveAccessibleDescription(/in a circle/)
  await fillIn(page, { 'After jobs': '' })
  await button(page, 'Save changes').click()
  await button(page, 'Release').click()
  await expect(page.getByRole('log')).toHaveText('甲 0.5 3')
  expect((await lab.call('jobs.list')).length).toBe(1)

  await button(page, 'Edit a copy').click()
  await expect(field(page, 'CPUs')).toHaveValue('3')
  await fillIn(page, { Command: '#SBATCH --mem=32M\necho {nmae} $LABYARD_MEMORY_MIB' })
  await expect(page.getByRole('listitem').last()).toContainText('{nmae} will be left as written')
  await button(page, 'Submit').click()
  await expect(page.getByRole('log')).toHaveText('{nmae} 32')
})

test('jobs are found, and changed together', async ({ lab, page }) => {
  await lab.node('one')
  await lab.ended(await lab.submit('[ $LABYARD_INDEX -gt 2 ]', { name: 'train small', sweep: indexes(8) }))
  await lab.submit('true', { name: 'report', after: [{ id: 1, on: 'success' }] })
  for (let seed = 0; seed < 60; seed++) await lab.submit(`echo train ${seed}`, { held: true })
  const other = await lab.submit('echo evaluate', { held: true })
  await goTo(page, 'Jobs')
  await field(page, 'Search jobs').fill('TRAIN')
  await expect(page.getByRole('link', { name: 'echo evaluate' })).toBeHidden()
  await field(page, 'Select this page').check()
  await button(page, 'Select all pages').click()
  await expect(page.getByText('61 selected')).toBeVisible()
  await button(page, 'Release').click()
  await expect(page.getByRole('alert')).toContainText(
    'That was done for 60 of 61 jobs. Job 1 was left as it is',
  )
  await expect.poll(async () => (await lab.call('jobs.list', { states: ['succeeded'] })).length).toBe(60)
  expect((await lab.job(other)).held).toBe(true)

  await field(page, 'Search jobs').fill('')
  await expect(page.getByRole('link', { name: 'echo evaluate' })).toBeVisible()
  await button(page, 'Older').click()
  await field(page, 'Select job 1').check()
  await expect(page.getByText('6 of 8 succeeded, 2 failed')).toBeVisible()
  await picture(page, 'jobs-selected')

  await goTo(page, 'Settings')
  await fillIn(page, { 'Days to keep working folders': '7', 'Days to keep logs': '' })
  await button(page, 'Save the rule').click()
  await expect(page.getByText(/Working folders go 7 days after .* Logs are kept/)).toBeVisible()
  await picture(page, 'settings-clean-up')
})
