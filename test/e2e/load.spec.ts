import { once } from 'node:events'
import { A100, RTX, uuidOf } from '../lab/gpus'
import { holdMemory } from '../lab/lab'
import { button, expect, field, fillIn, goTo, headerState, picture, submitFromForm, test } from './fixtures'

const tile = (page, name) => page.getByRole('article', { name })

async function openNode(page, name) {
  await goTo(page, 'Nodes')
  await page.getByRole('link', { name }).click()
}

test('the Overview maps nodes and GPUs by holder, and a GPU job is submitted, explained and resized', async ({
  lab,
  page,
}) => {
  const memoryMiB = 65_536
  const server = await lab.node('gpu-server', {
    cpuMilli: 32_000,
    machine: { memoryMiB, gpus: [A100, A100, A100, { ...A100, 'mig.mode.current': 'Enabled' }] },
  })
  const desk = await lab.node('desk', { cpuMilli: 8000, machine: { memoryMiB: 32_768, gpus: [RTX, RTX] } })
  await lab.node('plain', { cpuMilli: 16_000, machine: { memoryMiB } })
  desk.gpus.processes = [{ card: 0, pid: 1, used_memory: 18_000, process_name: '/opt/matlab/bin/MATLAB' }]
  desk.gpus.update()
  await once(lab.logIn(desk, holdMemory(300)).stdout, 'data')
  desk.setMemoryInUse(12_000)
  for (const name of ['ada', 'bo']) await lab.call('members.add', { name })
  await lab.submit('sleep 600', {
    member: 'ada',
    gpus: 1,
    gpuModel: 'A100',
    cpuMilli: 8000,
    memoryMiB: 16_384,
  })
  await lab.submit('sleep 601', { member: 'bo', gpuMemoryMiB: 30_000, cpuMilli: 4000, memoryMiB: 8192 })
  await lab.submit('sleep 602', { member: 'bo', cpuMilli: 6000, memoryMiB: 20_480 })

  await goTo(page, 'Submit a job')
  await fillIn(page, { Command: 'echo $CUDA_VISIBLE_DEVICES; sleep 603', GPUs: '3', 'GPU model': 'RTX 4090' })
  await button(page, 'Submit').click()
  await expect(field(page, 'GPUs')).toHaveAccessibleDescription(/most on one node is 3 × NVIDIA A100/)
  await picture(page, 'submit-gpus')
  await fillIn(page, { GPUs: '1' })
  await button(page, 'Submit').click()
  await expect(page.getByRole('log')).toHaveText(uuidOf(1))

  await button(page, 'Resize').click()
  await fillIn(page.getByRole('dialog'), { CPUs: '9' })
  await button(page.getByRole('dialog'), 'Resize').click()
  await expect(field(page.getByRole('dialog'), 'CPUs')).toHaveAccessibleDescription(
    /room for the task to hold 8 CPU/,
  )
  await picture(page, 'job-resize')
  await fillIn(page.getByRole('dialog'), { CPUs: '2', Memory: '4G' })
  await button(page.getByRole('dialog'), 'Resize').click()
  await expect(page.getByText('2 CPU · 4 GiB')).toBeVisible()

  await submitFromForm(page, { Command: 'true', GPUs: '1', 'GPU model': 'RTX 4090' })
  await expect(page.getByText('1 is booked by other jobs, 1 is in use outside Labyard (')).toBeVisible()
  await goTo(page, 'Overview')
  await expect(tile(page, 'gpu-server').getByRole('listitem')).toHaveText([
    '0 ada',
    '1 bo',
    '2 Free',
    '3 MIG',
  ])
  await expect(tile(page, 'desk').getByRole('listitem')).toHaveText([/^0 \w+ \(outside\)$/, '1 admin'])
  await expect(tile(page, 'desk')).toContainText('lab (outside)')
  await picture(page, 'overview-gpus')
  await page.emulateMedia({ colorScheme: 'dark' })
  await picture(page, 'overview-gpus-dark')
  await page.emulateMedia({ colorScheme: 'light' })

  server.gpus.update({
    complaint: 'Unable to determine the device handle for GPU0000:07:00.0: Unknown Error',
    lost: [2],
    exitCode: 255,
  })
  await goTo(page, 'Nodes')
  await expect(page.getByRole('row', { name: /^desk/ })).toContainText('0 GPU free of 2 GPU')
  await picture(page, 'nodes-gpus')
  await openNode(page, 'gpu-server')
  await expect(page.getByRole('alert')).toContainText('A GPU has failed')
  await picture(page, 'node-failed-gpu')
  await openNode(page, 'desk')
  await expect(page.getByRole('table', { name: 'GPUs' })).toContainText('MATLAB · 17.6 GiB')
  await expect(page.getByRole('table', { name: 'Work outside Labyard' })).toContainText('perl')
  await picture(page, 'node-gpus')
})

test('a desk is given an owner and hours, taken back, drained and resumed', async ({ lab, page }) => {
  await lab.node('desk')
  await lab.call('members.add', { name: 'ada' })
  const id = await lab.submit('sleep 600', { restartable: true })
  await openNode(page, 'desk')
  await expect(page.getByRole('row', { name: /^CPUs Only accounted/ })).toBeVisible()

  await button(page, 'Take my machine back').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('Its restartable task is stopped')
  await picture(page, 'node-take-back')
  await button(dialog, 'Take it back').click()
  await expect(headerState(page)).toHaveText('Paused')
  await expect.poll(async () => (await lab.job(id)).state).toBe('waiting')
  await picture(page, 'node-taken-back')
  await button(page, 'Resume').click()
  await expect(page.getByRole('link', { name: 'sleep 600' })).toBeVisible()

  await button(page, 'Drain').click()
  await dialog.getByLabel('Move its restartable task').check()
  await button(dialog, 'Drain').click()
  await expect(page.getByText('Drained, and ready for maintenance')).toBeVisible()
  await button(page, 'Resume').click()
  await expect(headerState(page)).toHaveText('Ready')

  await page.getByText('For whoever works at it').click()
  await page.getByText('Folder, rates and pinning').click()
  await page.getByLabel('Pin tasks to cores').check()
  await page.getByLabel('Dedicated').uncheck()
  await fillIn(page, { Owner: 'ada', 'Working hours': '9-5', 'Reserved memory': '2g' })
  await button(page, 'Save').click()
  await expect(field(page, 'Working hours')).toHaveAccessibleDescription(/Write them like Mon-Fri/)
  await fillIn(page, { 'Working hours': 'daily 0-24' })
  await button(page, 'Save').click()
  await expect(headerState(page)).toHaveText('Paused')
  await expect(page.getByRole('row', { name: /^CPUs Enforced/ })).toBeVisible()
  expect(await lab.nodeNamed('desk')).toMatchObject({
    offer: { memoryMiB: 6144 },
    settings: { owner: 'ada' },
  })
  await page.getByRole('row', { name: /^Disk and network/ }).scrollIntoViewIfNeeded()
  await picture(page, 'node-settings')
})

test('a queue’s guards and a job’s rate are set in the window, which follows a log past its limit', async ({
  lab,
  page,
}) => {
  await lab.node('one')
  await goTo(page, 'Queues')
  await button(page, 'Edit').click()
  await page.getByText('Memory and logs').click()
  await fillIn(page, { 'Strict memory limit': 'Yes', 'Virtual memory ratio': 'on', 'Log size': '1M' })
  await field(page, 'Log size').blur()
  await picture(page, 'queue-guards')
  await page.getByRole('button', { name: /^Review/ }).click()
  await button(page.getByRole('dialog'), 'Apply').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect((await lab.call('queues.plan')).plan.root.children[0]).toMatchObject({
    strictMemory: true,
    virtualMemoryRatio: 2.1,
    logLimitMiB: 1,
  })

  await submitFromForm(page, { Command: 'seq 2000000; echo last line', 'Disk rate': '20M' })
  await expect(page.getByText('20 MiB/s', { exact: true })).toBeVisible()
  await expect(page.getByRole('log')).toContainText('2000000\nlast line')
})
