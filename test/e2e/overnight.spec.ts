import { hasAccounts } from '../lab/machine'
import { computerBeside, controllersOn, serveRuntime, STATION_MACHINE } from '../lab/station'
import { launchApp } from '../lab/window'
import { button, expect, fillIn, goTo, picture, test } from './fixtures'

const NAMES = ['ada', 'bo', 'cy']
/** Every tenth job fails. Each writes down that it ran, and as whom. */
const WORK =
  'echo $LABYARD_JOB_ID $(id -un) >>~/runs; until [ -e ~/go ]; do sleep 0.1; done; sleep 0.1; echo result of $LABYARD_JOB_ID; [ $((LABYARD_JOB_ID % 10)) -ne 0 ]'
const times = (count, work) => Promise.all(Array.from({ length: count }, work))

test('the lab works through the night, for members who submit for themselves', async ({ lab }) => {
  test.skip(!hasAccounts, 'Only root can give a test machine several accounts.')
  test.setTimeout(240_000)
  const computers = Object.fromEntries(NAMES.map((name) => [name, computerBeside(lab)]))
  const { ada, bo, cy } = computers
  const accounts = Object.fromEntries(NAMES.map((name) => [name, computers[name].publicKey]))

  // In the evening the admin moves the controller to a machine that stays on.
  await serveRuntime(lab)
  const evening = await launchApp(lab)
  await lab.call('settings.update', { adminName: 'admin' })
  const hub = await lab.node('hub', { machine: { ...STATION_MACHINE, accounts } })
  const machines = [hub, await lab.node('desk', { machine: { accounts } })]
  for (const name of NAMES) await lab.call('members.add', { name, keys: accounts[name] })
  await goTo(evening.page, 'Settings')
  await button(evening.page, 'Keep running on…').click()
  await fillIn(evening.page.getByRole('dialog'), { Node: 'hub' })
  await button(evening.page, 'Move the controller').click()
  await expect(button(evening.page, 'Take it back')).toBeVisible({ timeout: 60_000 })

  // ada and cy have Labyard. bo has nothing but ssh.
  for (const [name, computer] of Object.entries({ ada, cy })) {
    expect(await computer.json('join', hub.target, '--fingerprint', hub.fingerprint)).toEqual({
      member: name,
    })
    await computer.json('enrol', name, '--yes')
    await computer.serve()
  }
  bo.trust(...machines)
  bo.files('.', { 'work.sh': WORK })
  const ssh = `ssh -p ${hub.port} lab@127.0.0.1`
  await bo.sh(await bo.sh(`${ssh} enrol bo`))

  const owners = new Map()
  const queue = (name, count, submit) => times(count, async () => owners.set(Number(await submit()), name))
  const bySsh = () => bo.sh(`${ssh} submit --memory 64M --script - <work.sh`)
  await queue('ada', 46, () => ada.submit(WORK))
  await queue('bo', 8, bySsh)
  await queue('cy', 46, () => cy.submit(WORK))
  await expect(evening.page.getByRole('navigation')).toContainText('8 running, 92 waiting')

  // The lid closes. Nothing asks what becomes of the jobs.
  await evening.app.close()
  await evening.exited
  for (const computer of [ada, cy]) await computer.killController()
  await queue('ada', 2, () => ada.submitted('--shell', WORK))
  await queue('bo', 2, bySsh)
  await queue('cy', 2, () => cy.submitted('--shell', WORK))

  const runs = () =>
    machines.flatMap((machine) =>
      ['lab', ...NAMES].flatMap((user) => machine.read('runs', user)?.trim().split('\n') ?? []),
    )
  for (const machine of machines) for (const name of NAMES) machine.write('go', '', name)
  await expect.poll(() => runs().length, { intervals: [20] }).toBeGreaterThan(20)
  const [killed] = controllersOn(hub)
  process.kill(killed.pid, 'SIGKILL')
  expect(runs().length).toBeLessThan(owners.size)
  await expect.poll(() => runs().length, { timeout: 90_000 }).toBeGreaterThanOrEqual(106)
  expect(controllersOn(hub).map(({ pid }) => pid === killed.pid)).toEqual([false])

  const morning = await launchApp(lab)
  const ids = [...owners.keys()].sort((a, b) => b - a)
  await lab.call('jobs.wait', { ids })
  expect(runs().sort()).toEqual([...owners].map(([id, name]) => `${id} ${name}`).sort())
  expect(
    (await lab.call('jobs.list', { limit: 200 })).map(({ id, state, member, runsAs }) => [
      id,
      state,
      member,
      runsAs,
    ]),
  ).toEqual(ids.map((id) => [id, id % 10 === 0 ? 'failed' : 'succeeded', owners.get(id), owners.get(id)]))

  const { page } = morning
  await expect(page.getByRole('navigation')).toContainText('0 running, 0 waiting')
  await goTo(page, 'Jobs')
  for (const [id, state] of [
    [106, 'Succeeded'],
    [100, 'Failed'],
  ])
    await expect(
      page.getByRole('row').filter({ has: page.getByRole('cell', { name: String(id), exact: true }) }),
    ).toContainText(new RegExp(`${state}.*${owners.get(id)}`))
  await picture(page, 'overnight')
  await page.locator('a[href$="/jobs/100"]').click()
  await expect(page.getByRole('log')).toHaveText('result of 100')
  expect([...evening.errors, ...morning.errors]).toEqual([])
})
