import {
  button,
  expect,
  field,
  fillIn,
  goTo,
  headerState,
  picture,
  submitFromForm,
  test,
  unfold,
} from './fixtures'

test('a bad request is refused at its field, and the form keeps what was typed', async ({ lab, page }) => {
  await lab.node('one')
  const good = {
    Command: `printf '%s|' "a b" '$(x)' "$GREETING"`,
    CPUs: '2',
    Memory: '512m',
    'Time limit': '1:30:00',
    Environment: 'GREETING=你好 "all"',
  }
  const mistakes = [
    ['Command', '  ', 'Give a command'],
    ['CPUs', 'two', 'not a number of CPUs'],
    ['CPUs', '0.001', 'from 0.01'],
    ['CPUs', '64', 'largest that fits is 4 CPU'],
    ['Time limit', '1:30', 'not a length of time'],
    ['Environment', 'just words', 'NAME=value'],
    ['Memory', '4', 'Give a unit'],
    ['Memory', '100G', 'largest that fits'],
  ]
  for (const [name, value, message] of mistakes) {
    const typed = { ...good, [name]: value }
    await submitFromForm(page, typed)
    await expect(field(page, name)).toHaveAccessibleDescription(new RegExp(message))
    await expect(field(page, name)).toBeFocused()
    await expect(page.locator('[aria-invalid=true]')).toHaveCount(1)
    for (const [other, text] of Object.entries(typed)) await expect(field(page, other)).toHaveValue(text)
  }
  await picture(page, 'submit-refused')
  expect(await lab.call('jobs.list')).toEqual([])

  await goTo(page, 'Nodes')
  await submitFromForm(page, { Memory: good.Memory })
  await expect(page.getByRole('log')).toHaveText('a b|$(x)|你好 "all"|')

  await button(page, 'Edit a copy').click()
  await expect(field(page, 'Command')).toHaveValue(good.Command)
  await expect(field(page, 'Time limit')).toHaveValue('1h 30m')
})

test('a folder is picked by browsing a node, and a failure shows its exit code', async ({ lab, page }) => {
  const machine = await lab.node('one')
  machine.write('my projects/实验/data.txt', 'found it')
  await goTo(page, 'Submit a job')
  await unfold(page)
  await button(page, 'Browse…').click()
  await button(page, 'my projects').click()
  await expect(button(page, '实验')).toBeVisible()
  await picture(page, 'folders')
  await button(page, '实验').click()
  await expect(page.getByText('No folders in here.')).toBeVisible()
  await button(page, 'Use this folder').click()
  await expect(field(page, 'Working folder')).toHaveValue('/home/lab/my projects/实验')

  await fillIn(page, { Command: 'cat data.txt; exit 3' })
  await button(page, 'Submit').click()

  await expect(page.getByRole('log')).toHaveText('found it')
  await expect(headerState(page)).toHaveText('Failed')
  await expect(page.getByRole('alert')).toHaveText('Exited with code 3.')
  await picture(page, 'job-failed')
})
