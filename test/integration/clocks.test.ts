import { readdirSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { SNAPSHOT_DAYS } from '../../src-main/model/retention'
import { gate } from '../lab/lab'
import { test } from './fixtures'

/** Test machines share the kernel's clock, so it is the controller's that is moved. */
const shiftedClock = (ms) => `
const Real = Date
const now = () => Real.now() + ${ms}
globalThis.Date = new Proxy(Real, {
  construct: (_, given) => new Real(...(given.length > 0 ? given : [now()])),
  get: (_, key) => (key === 'now' ? now : Real[key]),
})`

/** A round of cleaning up starts a minute after it is asked for. */
const HASTY_CLEAN_UP = `
const later = setTimeout
globalThis.setTimeout = (work, ms, ...more) => later(work, ms === 60_000 ? 100 : ms, ...more)`

test.concurrent.for([
  ['ahead of', 600],
  ['behind', -600],
])(
  'a node that is ten minutes %s the controller is warned of, and nothing else changes',
  async ([side, seconds], { lab, expect }) => {
    const now = () => Date.now() - seconds * 1000
    const between = (from, to) => expect.toSatisfy((time) => time > from - 1000 && time < to + 1000)
    lab.env.NODE_OPTIONS = `--require ${join(lab.files('clock', { 'shift.cjs': shiftedClock(-seconds * 1000) }), 'shift.cjs')}`
    await lab.killController()
    await lab.serve()
    const machine = await lab.node('one')
    expect(await lab.nodeNamed('one')).toMatchObject({
      state: 'ready',
      warnings: [{ code: 'clockOff', params: { seconds } }],
    })
    expect((await lab.cli('node', 'show', 'one')).stdout).toMatch(
      new RegExp(`Warning +Its clock is 10m ${side} this computer`),
    )

    const limited = await lab.submit('sleep 600', { timeLimitSeconds: 1 })
    const folder = lab.files('code', { source: 'as sent' })
    const saved = Math.floor(now() / 1000)
    utimesSync(join(folder, 'source'), saved, saved)
    const copy = await lab.submitted('--time', '5m', '--upload', folder, '--', 'cp', '-p', 'source', 'copy')
    expect([(await lab.ended(copy)).state, await lab.log(copy)]).toEqual(['succeeded', ''])
    await lab.json('download', String(copy), 'results')
    // The source is not taken for something that the job has changed.
    const [[path, text], ...more] = Object.entries(lab.filesIn('results'))
    expect([path, text, more]).toEqual([expect.stringMatching(/copy$/), 'as sent', []])
    expect(statSync(join(lab.home, 'results', path)).mtimeMs).toBe(saved * 1000)
    const [task] = (await lab.ended(limited)).tasks
    expect([task.ending.code, task.endedAt - task.startedAt]).toEqual(['timeLimit', between(2000, 20_000)])

    const unseen = await lab.submit(`echo up; sleep 2; ${gate('go')}`)
    await expect.poll(() => lab.log(unseen)).toBe('up\n')
    const { folder: work, startedAt } = (await lab.job(unseen)).tasks[0]
    await lab.killController()
    machine.write('go', '')
    await expect.poll(() => machine.read(`${work}/../result`)).toMatch(/^exited/)
    const endedBy = now()
    await machine.cutPower()
    await machine.boot()
    lab.files('clock', { 'shift.cjs': shiftedClock(-seconds * 1000) + HASTY_CLEAN_UP })
    await lab.serve()
    const { state, endedAt } = (await lab.ended(unseen)).tasks[0]
    expect([state, endedAt - startedAt > 1500, endedAt < endedBy + 150]).toEqual(['succeeded', true, true])

    const { root } = await lab.nodeNamed('one')
    const archives = readdirSync(machine.path(`${root}/archives`))
    for (const [name, minutes] of [
      ['due.tar', 5],
      ['nearly.tar', -5],
    ]) {
      machine.write(`${root}/archives/${name}`, '')
      const used = Date.now() / 1000 - SNAPSHOT_DAYS * 86_400 - minutes * 60
      utimesSync(machine.path(`${root}/archives/${name}`), used, used)
    }
    await lab.call('retention.set', { folderDays: 30, logDays: 90 })
    await expect
      .poll(() => readdirSync(machine.path(`${root}/archives`)).sort())
      .toEqual([...archives, 'nearly.tar'].sort())
  },
)
