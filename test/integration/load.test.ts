import { availableParallelism } from 'node:os'
import { expect } from 'vitest'
import { gate, holdMemory } from '../lab/lab'
import { refusal, test } from './fixtures'

const waitingOf = async (lab, id) => (await lab.job(id)).waiting

test('real outside memory use holds a task back, names the resource and its holder, and lets it start after', async ({
  lab,
}) => {
  const machine = await lab.node('desk', { machine: { memoryMiB: 2048 } })
  lab.cleanups.push(machine.followMemory())
  lab.logIn(
    machine,
    'stress-ng --vm 1 --vm-bytes 1G --vm-hang 0 --vm-populate --vm-method zero-one --temp-path /tmp',
  )
  await expect.poll(async () => (await lab.nodeNamed('desk')).outside.memoryMiB).toBeGreaterThan(1000)

  const id = await lab.submit('true', { memoryMiB: 1024 })
  expect((await lab.json('show', id)).waiting).toMatchObject({
    code: 'outsideUse',
    message: expect.stringMatching(/of memory.*on desk/),
  })
  await expect
    .poll(async () => (await lab.nodeNamed('desk')).reading.holders[0])
    .toMatchObject({
      account: 'lab',
      programs: expect.arrayContaining(['stress-ng-vm']),
      memoryMiB: expect.toSatisfy((mib) => mib > 900),
    })
  expect((await lab.job(id)).state).toBe('waiting')

  for (const { pid } of machine.running(/^stress-ng --vm/)) process.kill(pid)
  expect((await lab.ended(id)).state).toBe('succeeded')
})

test('a parent of 1 GiB with ten forked children counts as about 1 GiB, even under a strict limit', async ({
  lab,
}) => {
  await lab.node('one')
  await lab.json('queue', 'set', 'default', '--strict-memory')
  const id = await lab.submit(holdMemory(1024, 10), { memoryMiB: 1200 })
  const task = async () => (await lab.job(id)).tasks[0]
  await expect.poll(async () => (await task()).usage?.processes).toBe(11)

  // By the time that the guard has stopped a later task, it has weighed this one too.
  const over = await lab.ended(await lab.submit(holdMemory(200), { memoryMiB: 100 }))
  expect(over.tasks[0].ending).toMatchObject({
    code: 'memoryLimit',
    params: { askedMiB: 100, heldMiB: expect.toSatisfy((mib) => mib > 100 && mib < 220) },
  })
  const { at } = (await lab.nodeNamed('one')).reading
  await expect.poll(async () => (await lab.nodeNamed('one')).reading.at).toBeGreaterThan(at)
  expect(await task()).toMatchObject({
    state: 'running',
    peakMemoryMiB: expect.toSatisfy((mib) => mib >= 1024 && mib < 1100),
  })
})

test('workers with memory of their own are added up', async ({ lab }) => {
  await lab.node('one')
  const id = await lab.submit(`for n in 1 2 3; do (${holdMemory(100)}) & done; wait`)
  await expect
    .poll(async () => (await lab.job(id)).tasks[0].usage?.memoryMiB)
    .toSatisfy((mib) => mib >= 300 && mib < 330)
})

test('a later run of a command is booked at what the last one held', async ({ lab }) => {
  const machine = await lab.node('one')
  const line = `(${holdMemory(300)}) & ${gate('go-$LABYARD_JOB_ID')}; kill $!`
  const first = await lab.submit(line)
  await expect.poll(async () => (await lab.job(first)).tasks[0].peakMemoryMiB).toBeGreaterThan(300)
  machine.write(`go-${first}`, '')
  await lab.ended(first)

  await lab.call('nodes.update', {
    name: 'one',
    folder: '~/.labyard',
    dedicated: true,
    cpuMilli: 4000,
    memoryMiB: 500,
  })
  const [second, third] = [await lab.submit(line), await lab.submit(line)]
  expect((await lab.job(second)).state).toBe('running')
  expect((await waitingOf(lab, third)).params).toMatchObject({
    resource: 'memoryMiB',
    needed: expect.toSatisfy((mib) => mib > 300),
  })
})

test('a later run waits for the memory that the last one held while outside work has it', async ({ lab }) => {
  const machine = await lab.node('one', { machine: { memoryMiB: 1024 } })
  const line = `(${holdMemory(300)}) & ${gate('go')}; kill $!`
  const first = await lab.submit(line)
  await expect.poll(async () => (await lab.job(first)).tasks[0].peakMemoryMiB).toBeGreaterThan(300)
  machine.write('go', '')
  await lab.ended(first)
  machine.setMemoryInUse(700)
  await expect.poll(async () => (await lab.nodeNamed('one')).outside.memoryMiB).toBe(700)
  expect((await waitingOf(lab, await lab.submit(line))).code).toBe('outsideUse')
})

test('a resized task keeps its new size through a restart, and its strict limit and cores follow', async ({
  lab,
}) => {
  const machine = await lab.node('one', { cpuMilli: 2000, pinning: true })
  await lab.editQueues((plan) => (plan.root.strictMemory = true))
  const id = await lab.submit(`nproc; ${gate('grow')}; nproc; ${holdMemory(200)}`, { memoryMiB: 100 })
  await expect.poll(() => lab.log(id)).toBe('1\n')
  await expect(lab.call('jobs.resize', { id, cpuMilli: 3000 })).rejects.toMatchObject(
    refusal('noRoomToGrow', 'cpuMilli'),
  )
  await lab.json('resize', id, '--cpus', '2', '--memory', '300M')
  machine.write('grow', '')
  await expect.poll(() => lab.log(id)).toBe(`1\n${Math.min(2, availableParallelism())}\nfull\n`)

  await lab.killController()
  await lab.serve()
  const over = await lab.submit(holdMemory(200), { memoryMiB: 100 })
  await expect.poll(() => waitingOf(lab, over)).toMatchObject({ code: 'resourcesBooked' })
  await lab.call('jobs.resize', { id, cpuMilli: 1000 })
  expect((await lab.ended(over)).tasks[0].ending.code).toBe('memoryLimit')
  expect((await lab.job(id)).tasks[0]).toMatchObject({
    state: 'running',
    grant: { cpuMilli: 1000, memoryMiB: 300 },
  })
})

test('the threads that a task starts later are not counted as more processes', async ({ lab }) => {
  const machine = await lab.node('one')
  const threads = `use threads; threads->create(sub { sleep 600 })->detach for 1..3; fork; sleep 600`
  const id = await lab.submit(`echo up; ${gate('go')}; exec perl -e '${threads}'`)
  const readAgain = async () => {
    const { at } = (await lab.nodeNamed('one')).reading
    await expect.poll(async () => (await lab.nodeNamed('one')).reading.at).toBeGreaterThan(at)
  }
  for (let reading = 0; reading < 3; reading++) await readAgain()
  machine.write('go', '')
  await expect.poll(() => machine.running(/^perl/)).toHaveLength(2)
  for (let reading = 0; reading < 2; reading++) await readAgain()
  expect((await lab.job(id)).tasks[0].usage.processes).toBe(2)
})
