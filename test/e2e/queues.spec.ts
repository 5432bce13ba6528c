import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CAPACITY_FILE } from '../lab/samples'
import { button, expect, field, fillIn, goTo, headerState, picture, submitFromForm, test } from './fixtures'

const row = (page, path) => page.getByRole('row', { name: path, exact: true })
const choose = (page, path) => row(page, path).getByRole('img').click()
const unfold = (page, title) => page.locator('summary').getByText(title, { exact: true }).click()

async function addQueue(page, parent, name, guarantee) {
  await choose(page, parent)
  await button(page, 'Add a queue inside').click()
  await fillIn(page.locator('.queue-row.selected'), { Name: name, Guarantee: guarantee })
}

async function apply(page) {
  if (!(await page.getByRole('dialog').isVisible())) await button(page, 'Review changes').click()
  await button(page, 'Apply').click()
  await expect(button(page, 'Edit')).toBeEnabled()
}

test('an admin divides the lab, a borrower gives a share back, and access and stopping hold', async ({
  lab,
  page,
}) => {
  const machines = [await lab.node('one', { cpuMilli: 5000 }), await lab.node('two', { cpuMilli: 5000 })]
  await goTo(page, 'Members')
  for (const [name, groups] of [
    ['ada', 'vision'],
    ['bo', 'speech'],
  ]) {
    await fillIn(page.locator('form').first(), { 'Add a member': name, Groups: groups })
    await button(page, 'Add').first().click()
    await expect(page.getByRole('link', { name, exact: true })).toBeVisible()
  }

  await goTo(page, 'Queues')
  await button(page, 'Edit').click()
  await fillIn(row(page, 'root.default'), { Guarantee: '20' })
  await addQueue(page, 'root', 'q1', '60%')
  await expect(page.getByRole('alert')).toContainText('inside root add up to 80%')
  await expect(button(page, 'Review changes')).toBeDisabled()
  await button(page, 'Remove Everyone').click()
  await page.getByRole('group', { name: 'May submit' }).getByRole('combobox').selectOption('Group vision')
  await addQueue(page, 'root.q1', 'q11', '70')
  await expect(page.getByRole('region', { name: 'Who can submit' })).toContainText(
    /ada through the group vision, in root\.q1 At most 10 CPU.*No access: bo/,
  )
  await addQueue(page, 'root.q1', 'q12', '30')
  await addQueue(page, 'root', 'q2', '20')
  await expect(row(page, 'root.q1.q11')).toContainText('4.2 CPU')
  await picture(page, 'queue-editor')
  await button(page, 'Review changes').click()
  await expect(page.getByRole('dialog')).toContainText(
    /root\.default.*100% → 20%.*root\.q1\.q11New, guaranteed 42%/,
  )
  await picture(page, 'queue-review')
  await apply(page)

  for (let job = 0; job < 9; job++)
    await lab.submit('exec sleep 600', { queue: 'q2', member: 'bo', restartable: true })
  await goTo(page, 'Submit a job')
  await page.getByLabel('Restartable').check()
  await submitFromForm(page, { Command: 'exec sleep 600', Queue: 'root.q2', Member: 'bo' })
  await expect(headerState(page)).toHaveText('Running')
  await goTo(page, 'Queues')
  await expect(row(page, 'root.q2').getByRole('img')).toHaveAccessibleName(/20% used, 80% borrowed/)

  await submitFromForm(page, { Command: 'exec sleep 700', CPUs: '4', Queue: 'root.q1.q11', Member: 'bo' })
  await expect(field(page, 'Queue')).toHaveAccessibleDescription(/bo may not submit to root\.q1\.q11/)
  await picture(page, 'submit-more')
  await submitFromForm(page, { Member: 'ada' })
  await expect(headerState(page)).toHaveText('Running')
  await goTo(page, 'Queues')
  await expect(row(page, 'root.q1.q11').getByRole('img')).toHaveAccessibleName(/42% guaranteed, 40% used/)
  await expect(row(page, 'root.q2')).toContainText('6 running, 4 waiting')
  expect(machines.flatMap((machine) => machine.running(/^sleep 600/))).toHaveLength(6)
  await choose(page, 'root.q2')
  await picture(page, 'queues')
  await goTo(page, 'Members')
  await picture(page, 'members')

  await goTo(page, 'Queues')
  await choose(page, 'root.q1')
  await button(page, 'Stop').click()
  await apply(page)
  await expect(row(page, 'root.q1.q11')).toContainText('Stopped, finishing')
  await submitFromForm(page, { Command: 'true', Queue: 'root.q1.q12', Member: 'ada' })
  await expect(field(page, 'Queue')).toHaveAccessibleDescription(/root\.q1 is stopped/)
  await goTo(page, 'Settings')
  await expect(page.getByRole('region', { name: 'Audit log' })).toContainText(
    'Applied version 3 of the queues: changed root.q1.',
  )
  await picture(page, 'settings')
})

test('every kind of setting can be edited, mistakes show as they are typed, and History undoes it all', async ({
  lab,
  page,
}) => {
  await lab.call('members.add', { name: 'ada', groups: ['vision'] })
  await lab.node('fast', { label: 'a100' })
  const before = (await lab.call('queues.plan')).plan
  await goTo(page, 'Queues')
  await button(page, 'Edit').click()
  await addQueue(page, 'root', 'extra', 'lots')
  await expect(page.getByText('"lots" is not a share')).toBeVisible()
  await expect(button(page, 'Review changes')).toBeDisabled()
  await fillIn(row(page, 'root.extra'), { Guarantee: '25' })
  await field(row(page, 'root.extra'), 'Name').fill('default')
  await expect(page.getByText('The name default is already in use.')).toBeVisible()
  await field(row(page, 'root.extra'), 'Name').fill('extra')
  await button(page, 'Fit siblings').click()
  await expect(field(row(page, 'root.default'), 'Guarantee')).toHaveValue('75%')
  await field(page, 'Nodes that the shares are of').selectOption('a100')
  await fillIn(row(page, 'root.extra'), { Guarantee: '100' })

  const side = page.getByRole('complementary')
  await unfold(page, 'Access')
  const edits = {
    'State and ordering': { Ordering: 'Round robin', 'Time slice': '2m', 'Highest priority': '3' },
    'Sharing with other queues': { 'Queue priority': '2' },
    'Sharing between members': { Factor: '1.5', Weights: 'ada = 2' },
    Preemption: {
      'Tasks that may be taken': 'Any',
      'Take a guarantee back after': 'never',
      'Grace period': '0',
    },
    Labels: { 'Allowed labels': 'a100' },
    'Job limits for each member': { 'Running jobs': '4' },
    'Shares and labels': { 'Allocation unit': '2G', 'Labels that lend': 'a100' },
    'Shared and personal job limits': {
      'Shared limit on': 'Running jobs',
      Jobs: '50',
      'Own limits for': 'ada',
      'Active tasks': '7',
    },
  }
  for (const [group, values] of Object.entries(edits)) {
    await unfold(page, group)
    await fillIn(side, values)
    await picture(page, `queue-settings-${Object.keys(edits).indexOf(group)}`)
    await unfold(page, group)
    await expect(field(side, Object.keys(values)[0])).toHaveCount(0)
  }
  await unfold(page, 'Which queue a job goes to')
  await button(page, 'Add a rule').click()
  await fillIn(page.getByRole('group', { name: 'Rule 1' }), { Queue: 'nowhere' })
  await expect(page.getByRole('alert')).toContainText('no queue named nowhere')
  await picture(page, 'queue-rules')
  await fillIn(page.getByRole('group', { name: 'Rule 1' }), { Queue: 'extra' })
  await apply(page)

  const { plan } = await lab.call('queues.plan')
  expect(plan).toMatchObject({
    defaultQueue: 'root.default',
    ...{ allocationUnitMiB: 2048, sharedLabels: ['a100'], sharedJobLimit: { form: 'running', jobs: 50 } },
    ...{
      namedLimits: [{ member: 'ada', activeTasks: 7 }],
      rules: [{ match: 'group', name: 'vision', queue: 'extra' }],
    },
  })
  expect(plan.root.children[1]).toMatchObject({
    ...{
      ordering: 'roundRobin',
      sliceSeconds: 120,
      maxPriority: 3,
      priority: 2,
      memberFactor: 1.5,
      memberWeights: [{ member: 'ada', weight: 2 }],
    },
    ...{
      preemptible: 'any',
      guaranteeTimeoutSeconds: null,
      graceSeconds: 0,
      labels: ['a100'],
      memberLimits: { runningJobs: 4 },
    },
    ...{ guarantee: { value: 25 }, labelShares: [{ label: 'a100', guarantee: { value: 100 } }] },
  })

  await button(page, 'FIFO').click()
  await expect(page.getByRole('dialog')).toContainText('Ordering: Round robin → inherited')
  await button(page, 'Cancel').click()
  await expect(button(page, 'Edit')).toBeEnabled()
  await button(page, 'History').click()
  await button(page, 'Restore').click()
  await expect(page.getByRole('dialog')).toContainText('root.extraDeleted')
  await apply(page)
  expect((await lab.call('queues.plan')).plan).toEqual(before)
})

test('a Hadoop file is previewed, imported with root closed, and exported', async ({
  lab,
  page,
  desktop: { app },
}) => {
  const bring = (text) =>
    page
      .locator('[type=file]')
      .setInputFiles({ name: 'capacity-scheduler.xml', mimeType: 'text/xml', buffer: Buffer.from(text) })
  await goTo(page, 'Queues')
  await bring(CAPACITY_FILE.replace('>70<', '>60<'))
  await expect(page.getByRole('alert')).toContainText('add up to 90%')
  await button(page, 'Cancel').click()

  await bring(CAPACITY_FILE)
  await expect(page.getByRole('dialog')).toContainText(/root\.vision\s*70%80%.*node-locality-delay/)
  await page.getByLabel('Close root').check()
  await fillIn(page, { 'Default queue': 'root.vision' })
  await picture(page, 'queue-import')
  await button(page, 'Review changes').click()
  await apply(page)
  expect((await lab.call('queues.plan')).plan).toMatchObject({
    defaultQueue: 'root.vision',
    root: { submitAcl: { everyone: false }, adminAcl: { everyone: false } },
  })

  const filePath = join(lab.home, 'saved.xml')
  await app.evaluate(({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })), filePath)
  await button(page, 'Export').click()
  await fillIn(page, { File: 'fair' })
  await expect(page.getByRole('dialog').getByRole('listitem').first()).toBeVisible()
  await picture(page, 'queue-export')
  await button(page, 'Save as…').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect(readFileSync(filePath, 'utf8')).toContain('<queue name="vision"')
})

test('a member’s page says what they can get, and a job is moved and reprioritised from its own', async ({
  lab,
  page,
}) => {
  await lab.node('one')
  await lab.json('queue', 'add', 'vision', '--guarantee', '25', '--maximum', '50', '--submit', '@vision')
  await lab.call('members.add', { name: 'ada' })
  await goTo(page, 'Members')
  await page.getByRole('link', { name: 'ada' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('root.default as root.default is open to everyone')
  await expect(dialog).not.toContainText('root.vision')
  await fillIn(dialog, { Groups: 'vision' })
  await expect(dialog).toContainText('through the group vision, in root.vision At most 2 CPU')
  await picture(page, 'member')
  await button(dialog, 'Save').click()
  await expect(page.getByRole('region', { name: 'Groups' })).toContainText('visionada')

  await submitFromForm(page, { Command: 'sleep 600', Member: 'ada', Priority: '1', Node: 'one' })
  await button(page, 'Queue or priority').click()
  await fillIn(dialog, { Queue: 'root.vision', Priority: '5' })
  await button(dialog, 'Save').click()
  await expect(page.locator('dl')).toContainText(/Queueroot\.vision.*Priority5/)

  await goTo(page, 'Members')
  await page.getByRole('link', { name: 'ada' }).click()
  await button(page, 'Remove member').click()
  await expect(dialog).toContainText('Their unfinished jobs are cancelled')
  await picture(page, 'member-removal')
  await button(page, 'Remove').click()
  await expect(page.getByRole('link', { name: 'ada' })).toBeHidden()
  expect((await lab.ended(1)).state).toBe('cancelled')
})

test('an admin tries other queues and machines on last week, and nothing is applied', async ({
  lab,
  page,
}) => {
  await goTo(page, 'Queues')
  await button(page, 'Edit').click()
  await button(page, 'Try on last week').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('there is nothing to replay')
  await button(dialog, 'Close').click()

  await lab.node('one')
  const ids = []
  for (const member of ['ada', 'bo']) await lab.call('members.add', { name: member })
  for (const [member, cpuMilli] of [
    ['ada', 2000],
    ['ada', 2000],
    ['bo', 4000],
  ])
    ids.push(await lab.submit('sleep 0.7', { member, cpuMilli }))
  await lab.call('jobs.wait', { ids })

  await fillIn(row(page, 'root.default'), { Maximum: '50%', Guarantee: '50' })
  await addQueue(page, 'root', 'spare', '50')
  await button(page, 'Try on last week').click()
  const lastCell = (name) =>
    dialog
      .getByRole('row', { name: new RegExp(`^${name} `) })
      .getByRole('cell')
      .last()
  await expect(lastCell('bo')).toHaveText('1')
  await expect(dialog).toContainText(/One job could not run.*root\.default/)
  await picture(page, 'queue-trial')

  await fillIn(dialog, { Machines: 'With a new machine…' })
  await fillIn(dialog, { CPUs: '12' })
  await button(dialog, 'Replay').click()
  await expect(lastCell('bo')).toHaveText('0')
  await picture(page, 'queue-trial-machine')
  expect((await lab.json('queue', 'try', '--without', 'one')).tried.total.unplacedJobs).toBe(3)
  expect(await lab.call('queues.list')).toHaveLength(2)
})
