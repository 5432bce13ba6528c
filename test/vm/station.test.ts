import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { test } from './fixtures'
import { IMAGE } from './image'

const hasMicromamba = !spawnSync('micromamba', ['--version']).error

/** A Node.js 22 as it comes. This machine lacks the libraries that Electron needs. */
function plainRuntime() {
  const [folder, archive] = ['node', 'node.tar.gz'].map((name) => join(dirname(IMAGE), '..', name))
  if (existsSync(archive)) return archive
  execFileSync('micromamba', ['create', '-q', '-y', '-p', folder, '-c', 'conda-forge', 'nodejs=22.17.0'])
  execFileSync(
    'sh',
    ['-c', 'tar -I "gzip -1" -cf part node/bin/node node/lib/*.so* && mv part node.tar.gz'],
    { cwd: dirname(folder) },
  )
  return archive
}

test.skipIf(!hasMicromamba)(
  'systemd keeps a controller running through a logout, a crash and a reboot',
  { timeout: 900_000 },
  async ({ lab, vm }) => {
    await lab.call('nodes.add', { target: vm.target, fingerprint: vm.fingerprint, dedicated: true })
    await lab.call('computer.move', { node: 'vm', runtime: plainRuntime() })
    expect((await lab.call('computer.status')).remote.station.startsBy).toBe('systemd')
    const { pid } = await lab.call('lab.status')
    await lab.killController()
    expect(await vm.run('root', `cat /proc/${pid}/cgroup`)).toMatch(/labyard-\w+\.service$/)

    const serving = () => vm.run('root', `grep -ho 'process .*' ~lab/.labyard/controller-*/log.next || true`)
    await vm.run('root', `kill -9 ${pid}`)
    await expect.poll(serving).toMatch(new RegExp(`^process (?!${pid}$)`))
    await vm.run('root', 'rm ~lab/.labyard/controller-*/log.next')
    await vm.reboot()
    await expect.poll(serving).toMatch(/^process /)

    await lab.serve()
    expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
    await lab.call('computer.takeBack')
    expect(
      await vm.run(
        'root',
        'find ~lab -name "labyard-*.service" -o -name "controller-*"; pgrep -fc "[s]tation.cjs" || true',
      ),
    ).toBe('0')
  },
)
