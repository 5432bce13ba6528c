import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { CHANNELS } from '../../src-main/contract/bridge'
import { hasAccounts } from '../lab/machine'
import { computerBeside, moveToStation } from '../lab/station'
import { launchApp } from '../lab/window'
import {
  button,
  catchNotifications,
  copied,
  expect,
  fact,
  field,
  fillIn,
  goTo,
  headerState,
  picture,
  submitFromForm,
  test,
  unfold,
  willPick,
} from './fixtures'

test.skip(!hasAccounts, 'Only root can give a machine a second account.')

const openNode = async (page, name) => {
  await goTo(page, 'Nodes')
  await page.getByRole('link', { name, exact: true }).click()
}

/** OpenSSH takes no notice of HOME, so it is told where this computer's key is. */
function pasteIntoTerminal({ env }, line) {
  const options =
    '-F none -q -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -i ~/.ssh/id_ed25519'
  return promisify(execFile)('sh', ['-c', `ssh() { command ssh ${options} "$@"; }; ${line}`], { env })
}

/** Most refusals of a screen's own calls would show only as a gap, so they are noted in `globalThis.refused`. */
const noteRefusals = ({ app }) =>
  app.evaluate(({ BrowserWindow }, channel) => {
    const handlers = BrowserWindow.getAllWindows()[0].webContents.ipc._invokeHandlers
    const handle = handlers.get(channel)
    globalThis.refused = []
    handlers.set(channel, async (event, method, input) => {
      const outcome = await handle(event, method, input)
      if (outcome.problem) globalThis.refused.push(`${method}: ${outcome.problem.code}`)
      return outcome
    })
  }, CHANNELS.request)

test('a member joins from their own app, enrols, runs a job as themselves, and is removed', async ({
  lab,
  page: admin,
  desktop,
}) => {
  const computer = computerBeside(lab)
  const machine = { accounts: { ada: computer.publicKey } }
  const hub = await moveToStation(lab, 'hub', { machine })
  const desk = await lab.node('desk', { machine })

  await goTo(admin, 'Members')
  await fillIn(admin, { 'Add a member': 'ada' })
  const [chooser] = await Promise.all([
    admin.waitForEvent('filechooser'),
    button(admin, 'Choose a .pub file…').click(),
  ])
  await chooser.setFiles(join(computer.home, '.ssh', 'id_ed25519.pub'))
  await expect(field(admin, 'SSH public key')).toHaveValue(computer.publicKey.trim())
  await button(admin, 'Add').first().click()
  await expect(admin.getByRole('row', { name: 'ada' })).toContainText('0 of 2 nodes')
  await button(admin.getByRole('group', { name: 'The lab’s address' }), 'Copy').click()
  await expect.poll(() => copied(desktop)).toBe(hub.target)
  await picture(admin, 'members-connecting')

  const theirs = await launchApp(computer)
  const { page } = theirs
  const dialog = page.getByRole('dialog')
  await catchNotifications(theirs)
  await fillIn(page, { 'The lab’s address': hub.target })
  await button(page, 'Join').click()
  await expect(dialog).toContainText(hub.fingerprint)
  await button(dialog, 'Trust and connect').click()
  await expect(page.getByRole('navigation')).toContainText('You are ada')
  await expect(page.getByText('they wait until you enrol')).toBeVisible()
  await noteRefusals(theirs)
  await page.reload()
  await expect(page.getByRole('article', { name: 'desk' })).toBeVisible()
  await picture(page, 'member-overview')

  await button(page, 'Enrol…').click()
  await expect(dialog).toContainText('gain access to that account')
  await fillIn(dialog, { 'Your account on the nodes': 'ada' })
  await picture(page, 'enrol')
  await button(dialog, 'Enrol').click()
  await expect(dialog.getByRole('row', { name: 'Enrolled' })).toHaveCount(2)
  await picture(page, 'enrolled')
  await button(dialog, 'Close').click()

  await goTo(page, 'Settings')
  const onDesk = page.getByRole('region', { name: 'Enrolment' }).getByRole('row', { name: 'desk' })
  await onDesk.getByRole('link', { name: 'Withdraw' }).click()
  await button(dialog, 'Withdraw').click()
  await expect(onDesk).toContainText('Not enrolled')
  await expect(button(page, 'Enrol…')).toBeEnabled()
  await picture(page, 'member-settings')
  await button(page, 'Enrol…').click()
  await button(dialog, 'Paste a command instead').click()
  await button(dialog, 'Copy').click()
  await expect.poll(() => copied(theirs)).toContain(String(desk.port))
  await button(dialog, 'Check').click()
  await expect(dialog.getByRole('row', { name: 'desk' })).toContainText('does not have your enrolment')
  await picture(page, 'enrol-command')
  await pasteIntoTerminal(computer, await copied(theirs))
  await button(dialog, 'Check').click()
  await button(dialog, 'Close').click()
  await expect(onDesk).toContainText('Enrolled as ada')

  await willPick(theirs, computer.files('study', { 'run.sh': 'id -un | tee who.txt' }))
  await goTo(page, 'Submit a job')
  await button(page, 'Choose…').click()
  await expect(field(page, 'Attached folder')).toHaveAccessibleDescription(/^1 file/)
  await expect(field(page, 'Member')).toHaveCount(0)
  await submitFromForm(page, { Command: 'sh run.sh', Memory: '64M', Node: 'desk' })
  await expect(page.getByRole('log')).toHaveText('ada')
  await expect(headerState(page)).toHaveText('Succeeded')
  await expect(fact(page, 'Runs under')).toHaveText('ada’s account (ada)')
  await willPick(theirs, computer.files('results', { '.keep': '' }))
  await button(page, 'Download outputs').click()
  await expect(dialog).toContainText('Saved 1 file')
  await button(dialog, 'Close').click()
  expect(Object.values(computer.filesIn('results'))).toContain('ada\n')
  await picture(page, 'member-job')
  await expect
    .poll(() => theirs.app.evaluate(() => globalThis.shown.map(({ title }) => title)))
    .toEqual([expect.stringContaining('Job 1 succeeded')])

  const adminsJob = await lab.submit('echo secret; exec sleep 600')
  await goTo(admin, 'Submit a job')
  await unfold(admin)
  await fillIn(admin, { Command: 'id -un; exec sleep 600', Memory: '64M', Member: 'ada' })
  await expect(admin.getByRole('note')).toContainText('It runs under your account')
  await button(admin, 'Submit').scrollIntoViewIfNeeded()
  await picture(admin, 'submit-for')
  await button(admin, 'Submit').click()
  await expect(headerState(admin)).toHaveText('Running')

  async function look(name, sign, absentButtons) {
    await expect(sign).toBeVisible()
    await picture(page, `member-${name}`)
    await expect(page.getByRole('alert')).toHaveCount(0)
    for (const absent of absentButtons) await expect(button(page, absent)).toHaveCount(0)
  }
  await goTo(page, 'Jobs')
  await look('jobs', field(page, 'Select job 3'), [])
  await expect(field(page, `Select job ${adminsJob}`)).toHaveCount(0)
  await page.getByRole('link', { name: `Job ${adminsJob}` }).click()
  await look('others-job', page.getByText('Only admin and the lab’s admins'), [
    'Cancel job',
    'Resize',
    'Edit a copy',
  ])
  await goTo(page, 'Jobs')
  await page.getByRole('link', { name: 'id -un' }).click()
  await expect(page.getByRole('log')).toHaveText('lab')
  await look('job-for', page.getByText('cannot browse its folder'), ['Refresh'])
  await goTo(page, 'Queues')
  await look('queues', page.getByText('Who can submit'), ['Edit', 'History', 'Stop'])
  await goTo(page, 'Nodes')
  await look('nodes', page.getByRole('link', { name: 'desk' }), ['Add'])
  await openNode(page, 'desk')
  await look(
    'node',
    page.getByRole('region', { name: 'Members’ accounts' }).getByRole('row', { name: 'ada' }),
    ['Take my machine back', 'Drain', 'Remove', 'Save'],
  )
  await lab.call('nodes.update', { name: 'desk', ...(await lab.nodeNamed('desk')).settings, owner: 'ada' })
  await look('own-node', button(page, 'Take my machine back'), ['Drain'])
  await goTo(page, 'Members')
  await look('members', page.getByRole('row', { name: 'ada' }), ['Add'])
  await goTo(page, 'Usage')
  await look('usage', page.getByRole('row', { name: 'ada' }), [])

  await goTo(page, 'Settings')
  await expect(button(page, 'Back up now')).toHaveCount(0)
  const submitLine = page.getByRole('group', { name: 'To submit with nothing installed' }).locator('code')
  const { stdout } = await pasteIntoTerminal(computer, await submitLine.innerText())
  expect(await lab.ended(Number(stdout))).toMatchObject({ member: 'ada', state: 'succeeded' })
  expect(await theirs.app.evaluate(() => globalThis.refused)).toEqual([])
  await lab.call('members.update', { name: 'ada', admin: true })
  await look('as-admin', button(page, 'Back up now'), ['Take it back', 'Save'])

  const held = await computer.submitted('--hold', '--name', 'theirs', '--memory', '64M', '--', 'true')
  await goTo(admin, 'Jobs')
  await admin.getByRole('link', { name: 'theirs' }).click()
  await button(admin, 'Edit').click()
  await fillIn(admin, { Command: 'id -un' })
  await admin.getByRole('checkbox', { name: 'run it under my account' }).check()
  await picture(admin, 'edit-as-me')
  await button(admin, 'Save changes').click()
  await button(admin, 'Release').click()
  expect(await lab.log((await lab.ended(held)).id)).toBe('lab\n')

  const share = button(admin, 'Run members’ jobs under this node’s account…')
  await openNode(admin, 'hub')
  await expect(share).toBeDisabled()
  await openNode(admin, 'desk')
  await share.click()
  await picture(admin, 'node-share')
  await button(admin, 'Share the account').click()
  await button(admin, 'Stop sharing…').scrollIntoViewIfNeeded()
  await picture(admin, 'node-shared')
  expect((await lab.nodeNamed('desk')).sharedAccount).toBe(true)

  await goTo(admin, 'Members')
  await admin.getByRole('link', { name: 'ada' }).click()
  await picture(admin, 'member-keys')
  await admin.getByRole('link', { name: 'Remove key' }).click()
  await button(admin, 'Remove key').click()
  await expect(page.getByRole('alert')).toContainText('No lab there knows your key')
  await fillIn(admin, { 'Add an SSH public key': computer.publicKey })
  await button(admin, 'Save').click()
  await expect(admin.getByRole('dialog')).toBeHidden()
  await button(page, 'Log in again').click()
  await expect(page.getByRole('alert')).toBeHidden()

  await admin.getByRole('link', { name: 'ada' }).click()
  await button(admin, 'Remove member').click()
  await button(admin, 'Remove').click()
  await expect(page.getByRole('alert')).toContainText('No lab there knows your key')
  await picture(page, 'member-removed')
  await button(page.getByRole('alert'), 'Leave this lab').click()
  await button(dialog, 'Leave').click()
  await expect(page.getByRole('heading', { name: 'Join a lab' })).toBeVisible()
  expect(theirs.errors).toEqual([])
})
