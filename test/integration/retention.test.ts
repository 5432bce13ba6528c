import { existsSync, readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DAY_MS } from '../../src-main/model/retention'
import { hostController, systemClock } from '../../src-main/transports/host'
import { TestLab } from '../lab/lab'

/** A real controller and machine, whose clean-up rounds come at once and whose calendar can be moved on. */
async function labWithCalendar() {
  const lab = new TestLab()
  lab.days = 0
  const hosted = await hostController(lab.data, expect.fail, {
    clock: {
      ...systemClock,
      now: () => Date.now() + lab.days * DAY_MS,
      after: (milliseconds, work) => systemClock.after(milliseconds >= 60_000 ? 100 : milliseconds, work),
    },
  })
  onTestFinished(() => (hosted.stop(), lab.close()))
  return lab.connect()
}

test('clean-up follows its rule, and never takes outputs that nobody has', async () => {
  const lab = await labWithCalendar()
  const machine = await lab.node('one', { keyFile: join(lab.home, '.ssh', 'id_ed25519') })
  lab.files('study', { 'code.py': '' })
  const jobs = {
    quiet: ['--shell', 'echo log'],
    undeclared: ['--shell', ': >model.pt'],
    declared: ['--output', '*.pt', '--shell', ': >model.pt'],
    misnamed: ['--output', '*.pt', '--shell', ': >model.pth'],
    collected: ['--shell', ': >model.pt'],
    partly: ['--array', '1-2', '--shell', ': >model.pt'],
  }
  const ids = {}
  for (const [name, args] of Object.entries(jobs))
    await lab.ended((ids[name] = await lab.submitted('--upload', 'study', ...args)))
  await lab.json('download', String(ids.collected), 'a')
  await lab.json('download', String(ids.partly), 'b', '--task', '1')
  const standing = async () => {
    const all = await Promise.all(Object.values(ids).map((id) => lab.job(id)))
    return all.map(({ files, tasks: [{ folder }] }) => `${files} ${existsSync(machine.path(folder))}`)
  }
  const onNode = machine.path(`${(await lab.nodeNamed('one')).root}/archives`)
  const snapshots = () =>
    [join(lab.data, 'archives'), onNode].map(
      (folder) => readdirSync(folder).filter((name) => name.endsWith('.tar')).length,
    )
  expect(snapshots()).toEqual([1, 1])

  lab.days = 29
  for (const name of readdirSync(onNode)) utimesSync(join(onNode, name), 0, Date.now() / 1000 - 8 * 86_400)
  await expect.poll(snapshots).toEqual([0, 0])
  expect(await standing()).toEqual([
    'kept true',
    'kept true',
    'kept true',
    'kept true',
    'collected true',
    'kept true',
  ])
  expect((await lab.cli('again', String(ids.quiet))).stderr).toContain('Attach the folder again')

  lab.days = 31
  const [gone, kept] = ['logsOnly false', 'uncollected true']
  await expect.poll(standing).toEqual([gone, kept, kept, kept, gone, kept])
  expect(await lab.log(ids.quiet)).toBe('log\n')
  expect((await lab.json('list', '--uncollected')).length).toBe(4)

  await lab.json('download', String(ids.declared), 'c')
  lab.days = 400
  await expect.poll(standing).toEqual(['deleted false', kept, 'deleted false', kept, 'deleted false', kept])
  expect((await lab.cli('retention', '--folders', 'never')).stdout).toContain(
    'kept until someone deletes them',
  )
})
