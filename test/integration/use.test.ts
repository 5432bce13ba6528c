import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { test } from './fixtures'

test('a real task’s use survives a killed controller, and reaches the report and the next request', async ({
  lab,
}) => {
  const machine = await lab.node('one')
  await lab.call('settings.update', { adminName: '李雷' })
  const command = `head -c 300000000 /dev/zero | cksum; held=$(seq 2000000); ${gate('done')}`
  const id = await lab.submit(command, { cpuMilli: 2000, memoryMiB: 256 })
  const use = async () => (await lab.job(id)).use
  await expect.poll(async () => (await use()).memoryMiB?.peak).toBeGreaterThan(12)
  await lab.killController()
  await lab.serve()
  await expect.poll(async () => (await use()).memoryMiB?.peak).toBeGreaterThan(12)
  machine.write('done', '')
  const [{ startedAt, endedAt, cpuSeconds }] = (await lab.ended(id)).tasks

  const { rows } = await lab.json('usage', '--from', '2020-01-01')
  expect(rows).toMatchObject([{ member: '李雷', queue: 'root.default', gpus: { booked: 0, used: null } }])
  expect(rows[0].cpuMilli.booked * 3600).toBeCloseTo((2 * (endedAt - startedAt)) / 1000, 0)
  expect(cpuSeconds).toBeGreaterThan(0)
  expect(rows[0].cpuMilli.used * 3600).toBeCloseTo(cpuSeconds, 0)
  expect((await lab.cli('show', String(id))).stdout).toMatch(
    /Memory use +average \d+ MiB \(\d+% of the request\), peak/,
  )
  expect((await lab.cli('usage', '--from', '2020-01-01')).stdout).toMatch(/\n李雷 +root.default .*\nTotal/)
  expect((await lab.cli('usage', '--from', '2020-01-01', '--by', 'queue', '--csv')).stdout).toMatch(
    /^\uFEFFfrom,to,queue,.*\r\n2020-01-01,[-\d]+,root.default,.*\r\n$/,
  )
  expect(await lab.call('use.pastRuns', { command })).toMatchObject({
    runs: 1,
    suggestion: { memoryMiB: 256 },
  })
})

test('the usage command says what is wrong with its options', async ({ lab }) => {
  for (const [args, code, message] of [
    [['usage', '--from', '2026-02-30'], 2, 'is not a date'],
    [['usage', '--from', '2026-03-02', '--to', '2026-03-01'], 1, 'after its last day'],
    [['--json', 'usage', '--csv'], 2, 'not both'],
  ])
    expect(await lab.cli(...args)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(message),
    })
})
