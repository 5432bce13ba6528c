import { expect, test } from 'vitest'
import { AlertingLab } from '../../lab/alerting-lab'
import { HOUR, MINUTE } from '../../lab/clocked-lab'

const OFFLINE = { a: 'hostNotFound', b: 'hostNotFound', c: 'hostUnreachable' }
const FULL = { disk: { freeMiB: 1, totalMiB: 100_000 } }

async function labOfThree() {
  const lab = await AlertingLab.open()
  await lab.addRemoteNodes('a', 'b', 'c')
  /** What the admin hears while the nodes have these faults. */
  const during = async (milliseconds, faults = {}) => {
    lab.faults = faults
    await lab.pass(milliseconds)
    return lab.heard.splice(0).map(({ kind, cause, nodes }) => `${cause?.code ?? kind} ${nodes}`)
  }
  return { lab, during }
}

test('an outage is reported once, through new errors, flaps and restarts, and again after it has cleared', async () => {
  const { lab, during } = await labOfThree()
  expect(await during(20_000, { a: 'connectionLost' })).toEqual([])
  expect(await during(10 * MINUTE)).toEqual([])
  expect(await during(2 * MINUTE, { a: 'hostUnreachable' })).toEqual(['hostUnreachable a'])
  expect(await during(10 * MINUTE, { a: 'connectionRefused' })).toEqual([])
  for (let flap = 0; flap < 3; flap++) {
    expect(await during(3 * MINUTE)).toEqual([])
    expect(await during(3 * MINUTE, { a: 'hostUnreachable' })).toEqual([])
    await lab.restart()
  }
  await during(7 * MINUTE)
  expect(await during(2 * MINUTE, { a: 'hostUnreachable' })).toEqual(['hostUnreachable a'])
})

test('each cause is its own alert, and an outage does not clear a full disk', async () => {
  const { lab, during } = await labOfThree()
  lab.readings = { a: FULL, b: FULL }
  expect(await during(MINUTE)).toEqual(['diskFull a,b'])
  lab.readings.a = { ...FULL, gpuProblem: { code: 'cardMissing', params: {} } }
  expect(await during(MINUTE)).toEqual(['cardMissing a'])
  expect(await during(10 * MINUTE, { a: 'hostUnreachable' })).toEqual(['hostUnreachable a'])
  expect(await during(2 * MINUTE)).toEqual([])
  expect(await during(10_000, { c: 'hostKeyChanged' })).toEqual(['hostKeyChanged c'])
})

test('going offline is one alert, and a node that stays away afterwards gets its own', async () => {
  const { lab, during } = await labOfThree()
  expect(await during(30_000, { a: 'connectionLost' })).toEqual([])
  expect(await during(10 * MINUTE, OFFLINE)).toEqual(['labUnreachable a,b,c'])
  await lab.restart()
  expect(await during(10 * MINUTE, OFFLINE)).toEqual([])
  expect(await during(3 * MINUTE, { b: 'hostUnreachable' })).toEqual(['hostUnreachable b'])
})

test('the moments without a network after each waking do not add up to an alert', async () => {
  const { lab, during } = await labOfThree()
  for (let waking = 0; waking < 5; waking++) {
    lab.time += HOUR
    expect(await during(30_000, OFFLINE)).toEqual([])
  }
})

test('a node that is drained and switched off, taken back or declared lost is no trouble', async () => {
  const { lab, during } = await labOfThree()
  await lab.call('nodes.drain', { name: 'a' })
  await lab.call('nodes.takeBack', { name: 'b', seconds: 3600 })
  await during(5000, { c: 'hostUnreachable' })
  await lab.call('nodes.declareLost', { name: 'c' })
  expect(await during(MINUTE)).toEqual([])
  expect(await during(5 * MINUTE, { a: 'hostUnreachable' })).toEqual([])
})
