import { expect } from 'vitest'
import { A100, RTX, uuidOf } from '../lab/gpus'
import { gate } from '../lab/lab'
import { refusal, test } from './fixtures'

const SHOW = 'echo "[${CUDA_VISIBLE_DEVICES-all}]"'
const training = (card, more) => ({
  card,
  pid: 1,
  used_memory: 9000,
  process_name: '/opt/conda/bin/python',
  ...more,
})
const nodeWith = (lab, ...gpus) => lab.node('gpu', { machine: { gpus } })

async function seenBy(lab, ...options) {
  const { id } = await lab.json('submit', ...options, '--shell', SHOW)
  return lab.log((await lab.ended(id)).id)
}

test('cards are assigned by UUID and model, a MIG card is left out, and a task that asked for none sees none', async ({
  lab,
}) => {
  await nodeWith(lab, RTX, A100, RTX, { ...A100, 'mig.mode.current': 'Enabled', 'utilization.gpu': '[N/A]' })
  expect(await seenBy(lab, '--env', 'CUDA_VISIBLE_DEVICES=0')).toBe('[]\n')
  expect(await seenBy(lab, '--gpus', '2')).toBe(`[${uuidOf(0)},${uuidOf(2)}]\n`)
  expect(await seenBy(lab, '--gpus', '1', '--gpu-model', 'a100')).toBe(`[${uuidOf(1)}]\n`)
  expect(await seenBy(lab, '--gpus', '1', '--gpu-memory', '30G')).toBe(`[${uuidOf(1)}]\n`)

  const node = await lab.nodeNamed('gpu')
  expect([node.state, node.offer.gpus, node.cards[3].problem.code]).toEqual(['ready', 3, 'cardPartitioned'])
  expect((await lab.cli('submit', '--gpus', '4', 'true')).stderr).toContain(
    'The most on one node is 2 × NVIDIA GeForce RTX 4090',
  )
  await expect(lab.submit('true', { gpus: 2, gpuMemoryMiB: 1 })).rejects.toMatchObject(
    refusal('shareOfOneCard'),
  )
})

test('a card that was taken since the last reading is not used, but one with only a desktop is', async ({
  lab,
}) => {
  const { gpus } = await nodeWith(lab, RTX, { ...RTX, 'utilization.gpu': 35 })
  const desktop = training(1, { used_memory: 260, process_name: '/usr/libexec/gnome-remote-desktop-daemon' })
  gpus.processes = [training(0), desktop]
  gpus.update()
  expect(await seenBy(lab, '--gpus', '1')).toBe(`[${uuidOf(1)}]\n`)

  const id = await lab.submit(SHOW, { gpus: 2 })
  expect((await lab.json('show', id)).waiting.message).toMatch(
    /2 whole GPUs on one node.*1 is in use outside Labyard \(\w+\)/,
  )
  gpus.processes = [desktop]
  gpus.update()
  expect((await lab.ended(id)).tasks).toMatchObject([{ state: 'succeeded', attempts: 1 }])
})

test('shares are booked before they take their memory, keep their card through a restart, and are measured', async ({
  lab,
}) => {
  const machine = await nodeWith(lab, RTX, RTX)
  const share = () => lab.submit(`echo $$; ${SHOW}; ${gate('go')}`, { gpuMemoryMiB: 10_000 })
  const [first, second] = [await share(), await share()]
  for (const id of [first, second]) await expect.poll(() => lab.log(id)).toContain(uuidOf(0))
  await lab.killController()
  const pid = Number.parseInt(await lab.serve().then(() => lab.log(first)))
  const third = await share()
  await expect.poll(() => lab.log(third)).toContain(uuidOf(1))

  machine.gpus.processes = [training(0, { pid }), training(1, { pid, used_memory: 300 })]
  machine.gpus.update()
  await expect
    .poll(async () => (await lab.job(first)).tasks[0])
    .toMatchObject({
      usage: { gpuMemoryMiB: 9000, gpuPercent: 97 },
      warnings: [{ code: 'strayGpu', params: { cards: [1] } }],
    })
  expect((await lab.job(second)).tasks[0].usage).toMatchObject({ gpuMemoryMiB: 0, gpuPercent: 0 })
})

test('a broken driver stops only new GPU work, says why, and is forgiven by itself', async ({ lab }) => {
  const machine = await nodeWith(lab, RTX, RTX)
  const running = await lab.submit(`echo up; ${gate('go')}`, { gpus: 1 })
  await expect.poll(() => lab.log(running)).toBe('up\n')
  machine.gpus.update({
    complaint: 'Failed to initialize NVML: Driver/library version mismatch',
    exitCode: 18,
  })

  const id = await lab.submit(SHOW, { gpus: 1 })
  await expect
    .poll(() => lab.json('node', 'list'))
    .toMatchObject([
      { state: 'unhealthy', problem: { message: expect.stringContaining('version mismatch') } },
    ])
  expect(await seenBy(lab)).toBe('[]\n')
  expect([(await lab.job(running)).state, (await lab.job(id)).waiting.params.unusable]).toEqual([
    'running',
    2,
  ])

  machine.gpus.update()
  expect(await lab.log((await lab.ended(id)).id)).toBe(`[${uuidOf(1)}]\n`)
  expect((await lab.nodeNamed('gpu')).state).toBe('ready')
})

test('a hung nvidia-smi has one copy, even across connections, and delays no other reading or task', async ({
  lab,
}) => {
  const machine = await nodeWith(lab, RTX)
  machine.gpus.hang()
  const id = await lab.submit(SHOW, { gpus: 1 })
  expect(await seenBy(lab)).toBe('[]\n')
  await expect.poll(async () => (await lab.nodeNamed('gpu')).problem?.code).toBe('gpusNotAnswering')
  expect(Date.now() - (await lab.nodeNamed('gpu')).reading.at).toBeLessThan(10_000)

  await lab.killController()
  await lab.serve()
  await expect.poll(async () => (await lab.nodeNamed('gpu')).problem?.code).toBe('gpusNotAnswering')
  expect([machine.running(/nvidia-stuck$/).length, (await lab.job(id)).state]).toEqual([1, 'waiting'])
  machine.gpus.recover()
  expect((await lab.ended(id)).state).toBe('succeeded')
})

test('cards that no longer answer are waited for until an admin forgets them', async ({ lab }) => {
  const machine = await nodeWith(lab, RTX)
  machine.gpus.update({ complaint: 'No devices were found', exitCode: 6 })
  await lab.submit('true', { gpus: 1 })
  await expect.poll(() => lab.nodeNamed('gpu')).toMatchObject({ state: 'unhealthy', offer: { gpus: 1 } })
  await lab.json('node', 'forget-gpus', 'gpu')
  expect(await lab.nodeNamed('gpu')).toMatchObject({ state: 'ready', offer: { gpus: 0 } })
})

test('a preempted task that is slow to leave its card costs no second victim, and is waited for', async ({
  lab,
}) => {
  const machine = await nodeWith(lab, RTX, RTX)
  await lab.json('queue', 'add', 'root.owed', '--guarantee', '100%')
  const borrow = () => lab.submit('echo $$; exec sleep 600', { gpus: 1, restartable: true })
  const borrowers = [await borrow(), await borrow()]
  for (const [card, id] of borrowers.entries()) {
    await expect.poll(() => lab.log(id)).toMatch(/\d/)
    machine.gpus.processes.push(training(card, { pid: Number(await lab.log(id)) }))
  }
  machine.gpus.update()
  await expect.poll(async () => (await lab.job(borrowers[1])).tasks[0].usage?.gpuMemoryMiB).toBe(9000)

  const owed = await lab.submit(`${SHOW}; sleep 600`, { gpus: 1, queue: 'owed' })
  await expect.poll(async () => (await lab.job(borrowers[1])).state).toBe('waiting')
  const calls = () => machine.read('nvidia/calls').split('\n').length
  const before = calls()
  await expect.poll(calls).toBeGreaterThan(before + 16)
  expect(await lab.log(owed)).toBe('')

  machine.gpus.processes.pop()
  machine.gpus.update()
  await expect.poll(() => lab.log(owed)).toBe(`[${uuidOf(1)}]\n`)
  expect((await lab.job(borrowers[0])).tasks).toMatchObject([{ state: 'running', attempts: 1 }])
})
