import { existsSync, rmSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { hasAccounts } from '../lab/machine'
import { giveNode, NODE_SCRIPT, STATION_MACHINE, stationsOn } from '../lab/station'
import { refusal, test } from './fixtures'

/** Stops before or after one of the station's tasks, until the test has struck. Then it goes no further. */
const STALLING_NODE = NODE_SCRIPT.replace(
  /\n(.*)exec (.*)\n/,
  `
stall() {
  [ -e ~/"\${1}" ] || return 0
  touch ~/stalled
  while [ -e ~/"\${1}" ]; do sleep 0.05; done
  exit 1
}
[ "\${2-serve}" != serve ] || $1exec $2
stall "before-\${2-}"
answer=$($1$2)
stall "after-\${2-}"
echo "$answer"
`,
)

async function labOfOne(lab) {
  const hub = await lab.node('hub', { machine: STATION_MACHINE })
  giveNode(hub, STALLING_NODE)
  const points = []
  return {
    hub,
    /** Ends the laptop's Labyard at that point of the call, with a job waiting, and starts it again. */
    async crashAt(point, method, input) {
      const id = await lab.submit(`echo ${point} >>~/runs`, { held: true })
      hub.write(point, '')
      const call = lab.call(method, input).catch(() => {})
      await expect.poll(() => hub.read('stalled')).toBe('')
      await lab.killController()
      await call
      for (const file of [point, 'stalled']) rmSync(hub.path(file))
      await lab.serve()

      await lab.call('jobs.release', { ids: [id] })
      expect((await lab.ended(id)).state, point).toBe('succeeded')
      points.push(point)
      expect(hub.read('runs')).toBe(`${points.join('\n')}\n`)
      const { station } = await lab.call('lab.status')
      const serving = stationsOn(hub).filter((folder) => existsSync(hub.path(`${folder}/data/endpoint`)))
      expect(serving, point).toHaveLength(station ? 1 : 0)
      return station ? 'station' : 'laptop'
    },
  }
}

describe.skipIf(!hasAccounts)('exactly one controller is in charge after a crash', () => {
  test('in a move', async ({ lab }) => {
    const { hub, crashAt } = await labOfOne(lab)
    const moveUntil = (point) => crashAt(point, 'computer.move', { node: 'hub' })
    for (const point of ['after-install', 'after-reach', 'after-register', 'after-admit'])
      expect(await moveUntil(point)).toBe('laptop')
    await expect.poll(() => stationsOn(hub)).toEqual([])
    expect(await moveUntil('before-start')).toBe('station')
  })

  test('in taking it back, and after a move that is stopped', async ({ lab }) => {
    const { hub, crashAt } = await labOfOne(lab)
    hub.write('before-reach', '')
    const stopped = expect(lab.call('computer.move', { node: 'hub' })).rejects.toMatchObject(
      refusal('moveStopped'),
    )
    await expect.poll(() => hub.read('stalled')).toBe('')
    await expect(lab.call('computer.move', { node: 'hub' })).rejects.toMatchObject(refusal('stationBusy'))
    await lab.call('computer.stopMove')
    await stopped
    for (const file of ['before-reach', 'stalled']) rmSync(hub.path(file))
    expect(stationsOn(hub)).toEqual([])

    await lab.call('computer.move', { node: 'hub' })
    const takeBackUntil = (point) => crashAt(point, 'computer.takeBack')
    for (const point of ['after-pause', 'after-retire']) expect(await takeBackUntil(point)).toBe('station')
    expect(await takeBackUntil('before-dismiss')).toBe('laptop')
    await expect.poll(() => stationsOn(hub)).toEqual([])
  })
})
