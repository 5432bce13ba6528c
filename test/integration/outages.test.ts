import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { test } from './fixtures'

const stateOf = (lab, id) => async () => (await lab.job(id)).state

test('a silent network holds up only its own node, and a wake brings back the truth', async ({ lab }) => {
  const quiet = await lab.node('quiet', { cpuMilli: 2000, unpluggable: true })
  await lab.node('other')
  const [finishing, cancelled] = [
    await lab.submit(`${gate('go')}; exit 6`, { node: 'quiet' }),
    await lab.submit('exec sleep 600', { node: 'quiet' }),
  ]
  await expect.poll(() => quiet.running(/^sleep 600/)).toHaveLength(1)

  quiet.cable.silence()
  const silentSince = Date.now()
  await lab.call('jobs.cancel', { ids: [cancelled] })
  quiet.write('go', '')
  await lab.call('jobs.wait', { ids: [await lab.submit('true', { node: 'other' })] })
  // Nothing has given up on the silent one yet, so nothing can have waited for it.
  expect((await lab.nodeNamed('quiet')).state).not.toBe('unreachable')

  await expect.poll(async () => (await lab.nodeNamed('quiet')).problem?.code).toBe('notAnswering')
  const waiting = await lab.submit('true', { node: 'quiet' })
  expect((await lab.job(waiting)).waiting.code).toBe('nodeUnavailable')
  await lab.call('nodes.retry')
  await expect.poll(stateOf(lab, finishing)).toBe('unknown')
  expect((await lab.job(finishing)).tasks[0].unknownSince).toBeLessThanOrEqual(silentSince)
  expect((await lab.cli('cancel', String(cancelled))).stderr).toContain('when its node returns')
  expect(await lab.nodeNamed('quiet')).toMatchObject({ booked: { cpuMilli: 2000 } })
  expect(quiet.running(/^sleep 600/)).toHaveLength(1)

  quiet.cable.plugIn()
  await lab.call('nodes.retry')
  const ends = await lab.call('jobs.wait', { ids: [finishing, cancelled, waiting] })
  expect(ends.map(({ state }) => state)).toEqual(['failed', 'cancelled', 'succeeded'])
  expect((await lab.job(finishing)).tasks[0].exitCode).toBe(6)
  expect(quiet.running(/^sleep 600/)).toEqual([])
})

test('a node that is only slow keeps its connection, and is used again when it answers', async ({ lab }) => {
  const machine = await lab.node('one')
  const signalServer = (signal) =>
    machine.running(/^sshd.*@notty/).forEach(({ pid }) => process.kill(pid, signal))
  const logins = machine.log.match(/Accepted publickey/g).length
  signalServer('SIGSTOP')
  await expect.poll(async () => (await lab.nodeNamed('one')).problem?.code).toBe('notAnswering')
  const id = await lab.submit('true')
  expect((await lab.job(id)).waiting.code).toBe('nodesUnavailable')
  signalServer('SIGCONT')
  expect((await lab.ended(id)).state).toBe('succeeded')
  expect(machine.log.match(/Accepted publickey/g)).toHaveLength(logins)
})

test('on a node’s full disk, tasks can be cancelled, and results wait for room, through a restart too', async ({
  lab,
}) => {
  const machine = await lab.node('one', { folder: '/run/small' })
  const [finishing, cancelled] = [
    await lab.submit(`echo once >>~/runs; ${gate('go')}; seq 10000; touch ~/done; exit 4`),
    await lab.submit('exec sleep 600'),
  ]
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)
  lab.logIn(machine, 'cat /dev/zero >/run/small/filler; touch full')
  await expect.poll(() => machine.read('full')).toBe('')

  await lab.killController()
  await lab.serve()
  machine.write('go', '')
  await lab.call('jobs.cancel', { ids: [cancelled] })
  await expect.poll(() => [machine.read('done'), machine.running(/^sleep 600/)]).toEqual(['', []])
  expect(await stateOf(lab, finishing)()).toBe('running')

  lab.logIn(machine, 'rm /run/small/filler')
  expect((await lab.ended(finishing)).tasks).toMatchObject([{ exitCode: 4, attempts: 1 }])
  expect((await lab.ended(cancelled)).state).toBe('cancelled')
  expect(machine.read('runs')).toBe('once\n')
})
