// These tests are about the CPU, which all test machines share, so nothing else runs beside them.
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { expect } from 'vitest'
import { ONLY_BUSYBOX } from '../lab/oddities'
import { test } from './fixtures'

const DESK = { dedicated: false, cpuMilli: undefined }

test('real outside CPU load holds a task back, names the resource and its holder, and lets it start after', async ({
  lab,
}) => {
  const machine = await lab.node('desk', DESK)
  lab.logIn(machine, `stress-ng --cpu ${availableParallelism()} --temp-path /tmp`)
  await expect.poll(async () => (await lab.nodeNamed('desk')).free.cpuMilli).toBe(0)

  const id = await lab.submit('true')
  expect((await lab.json('show', id)).waiting).toMatchObject({
    code: 'outsideUse',
    message: expect.stringMatching(/1 CPU.*on desk/),
  })
  await expect
    .poll(async () => (await lab.nodeNamed('desk')).reading.holders[0])
    .toMatchObject({
      account: 'lab',
      programs: expect.arrayContaining(['stress-ng-cpu']),
      cpuMilli: expect.toSatisfy((milli) => milli > 500),
    })
  expect((await lab.job(id)).state).toBe('waiting')

  for (const { pid } of machine.running(/^stress-ng --cpu/)) process.kill(pid)
  expect((await lab.ended(id)).state).toBe('succeeded')
})

test('on a desk, the owner gets nearly all of a core that tasks also want, even from a new session', async ({
  lab,
}) => {
  const machine = await lab.node('desk', DESK)
  const spin = (name) => `taskset -c 0 sh -c 'while :; do :; done' ${name}`
  await lab.submit(spin('task'), { cpuMilli: 100 })
  await lab.submit(`setsid -w ${spin('task')}`, { cpuMilli: 100 })
  const spinning = (name) => machine.running(new RegExp(`^sh -c while.* ${name}$`))
  await expect.poll(() => spinning('task')).toHaveLength(2)
  lab.logIn(machine, spin('owner'))
  await expect.poll(() => spinning('owner')).toHaveLength(1)

  const ticksOf = (name) =>
    spinning(name).reduce(
      (sum, { pid }) => sum + Number(readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[13]),
      0,
    )
  async function ownersShare() {
    const [owner, tasks] = [ticksOf('owner'), ticksOf('task')]
    await expect
      .poll(() => ticksOf('owner') + ticksOf('task'), { interval: 500 })
      .toBeGreaterThan(owner + tasks + 200)
    return (ticksOf('owner') - owner) / (ticksOf('owner') - owner + ticksOf('task') - tasks)
  }
  await expect.poll(ownersShare).toBeGreaterThan(0.94)
})

test('a desk lowers a task whatever its environment holds', async ({ lab }) => {
  await lab.node('desk', DESK)
  const env = { nice: '5', IFS: '1', PATH: '/nowhere' }
  const id = await lab.submit('', {
    command: { argv: ['/bin/sh', '-c', '/usr/bin/nice; /usr/bin/ionice'] },
    env,
    cpuMilli: 10,
  })
  expect(await lab.log((await lab.ended(id)).id)).toBe('19\nidle\n')
})

test('a desk whose BusyBox has no nice lowers a task too', async ({ lab }) => {
  await lab.node('desk', { ...DESK, machine: { atBoot: ONLY_BUSYBOX } })
  const { id } = await lab.ended(await lab.submit('cut -d " " -f 19 /proc/$$/stat', { cpuMilli: 100 }))
  expect(await lab.log(id)).toBe('19\n')
})
