import { readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { gate, holdMemory } from '../lab/lab'
import { test } from './fixtures'

const RUNAWAY = `perl -e '$|=1; while (1) { push @a, "x" x (8 << 20); select undef, undef, undef, 0.05 } # runaway'`

test.for(['/bin/dash', '/bin/bash', '/bin/busybox'])(
  'with no controller, the guard in %s stops a runaway and spares its neighbours',
  async (sh, { lab }) => {
    const machine = await lab.node('one', { machine: { memoryMiB: 1024, sh } })
    lab.cleanups.push(machine.followMemory())
    const within = await lab.submit(`(${holdMemory(300, 3)}) & ${gate('done')}; kill $!`, { memoryMiB: 400 })
    const slightlyOver = await lab.submit(`(${holdMemory(80)}) & ${gate('done')}; kill $!`)
    const runaway = await lab.submit(`${gate('go')}; ${RUNAWAY}`)
    for (const id of [within, slightlyOver]) await expect.poll(() => lab.log(id)).toBe('full\n')

    await lab.killController()
    machine.write('go', '')
    await expect.poll(() => machine.running(/^perl.*runaway/)).toHaveLength(1)
    await expect.poll(() => machine.running(/runaway/)).toHaveLength(0)
    machine.write('done', '')

    await lab.serve()
    const states = await lab.call('jobs.wait', { ids: [within, slightlyOver, runaway] })
    expect(states.map(({ state }) => state)).toEqual(['succeeded', 'succeeded', 'failed'])
    expect((await lab.cli('wait', runaway)).stderr).toMatch(
      /one was running out of memory\. It held .*, more than the 64 MiB/,
    )
  },
)

test('when outside work takes the memory, a task within its request is never stopped', async ({ lab }) => {
  const machine = await lab.node('one')
  const within = await lab.submit(holdMemory(100, 3), { memoryMiB: 128 })
  const over = await lab.submit(holdMemory(100))
  const canary = await lab.submit(`${gate('go')}; ${holdMemory(70)}`)
  for (const id of [within, over]) await expect.poll(() => lab.log(id)).toBe('full\n')
  machine.setMemoryInUse(8100)
  expect((await lab.ended(over)).tasks[0].ending.code).toBe('outOfMemory')
  machine.write('go', '')
  expect((await lab.ended(canary)).tasks[0].ending.code).toBe('outOfMemory')
  expect((await lab.job(within)).state).toBe('running')
})

test('mapping far more than the request is stopped only where the queue asks for that', async ({ lab }) => {
  await lab.node('one')
  const maps = `perl -e '$|=1; vec($a, 0, 8) = 1; sysread STDIN, $a, 1 << 30; print "mapped"; sleep 600'`
  const free = await lab.submit(maps)
  await expect.poll(() => lab.log(free)).toBe('mapped')
  await lab.json('queue', 'set', 'root', '--virtual-ratio', 'on')
  const { tasks } = await lab.ended(await lab.submit(maps))
  expect(tasks[0].ending).toMatchObject({
    code: 'virtualLimit',
    params: { heldMiB: expect.toSatisfy((mib) => mib > 1024) },
  })
  expect((await lab.job(free)).state).toBe('running')
})

test.for(['/bin/dash', '/bin/busybox'])(
  'a long log keeps its start and its end within the limit, in %s',
  async (sh, { lab }) => {
    const machine = await lab.node('one', { machine: { sh } })
    await lab.json('queue', 'set', 'default', '--log-size', '4M')
    const id = await lab.submit('seq 3000000')
    const { state, tasks } = await lab.ended(id)
    const folder = dirname(machine.path(tasks[0].folder))
    const kept = readdirSync(folder).filter((name) => name.startsWith('log'))
    expect([
      state,
      kept.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) <= 4 << 20,
    ]).toEqual(['succeeded', true])

    const whole = Array.from({ length: 3_000_000 }, (_, index) => `${index + 1}\n`).join('')
    const [start, end, extra] = (await lab.cli('logs', id)).stdout.split(
      /\n\[Labyard left out [\d.]+ MiB here.*]\n/,
    )
    expect([whole.startsWith(start), whole.endsWith(end), extra]).toEqual([true, true, undefined])
    expect([start.length > 1.5 * 2 ** 20, end.length > 0.75 * 2 ** 20]).toEqual([true, true])
    expect((await lab.cli('logs', id, '-f')).stdout.endsWith(end)).toBe(true)
  },
)

test('a log that cannot be opened for a while goes on afterwards', async ({ lab }) => {
  await lab.node('one')
  await lab.json('queue', 'set', 'default', '--log-size', '1M')
  const id = await lab.submit('chmod a-w ..; seq 300000; chmod u+w ..; seq 30000; echo the end')
  expect((await lab.ended(id)).state).toBe('succeeded')
  expect((await lab.cli('logs', id)).stdout.slice(-14)).toBe('30000\nthe end\n')
})
