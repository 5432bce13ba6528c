import { expect } from 'vitest'
import { test } from './fixtures'

test('a machine with systemd runs a job, and lets its account linger and make scopes', async ({
  lab,
  vm,
}) => {
  await lab.call('nodes.add', { target: vm.target, fingerprint: vm.fingerprint, dedicated: true })
  const id = await lab.submit('id -un; cat /proc/1/comm')
  expect((await lab.ended(id)).state).toBe('succeeded')
  expect(await lab.log(id)).toBe('lab\nsystemd\n')

  await vm.run('lab', 'loginctl enable-linger')
  expect(await vm.run('root', 'ls /var/lib/systemd/linger')).toBe('lab')
  expect(await vm.run('lab', 'systemd-run --user --scope cat /proc/self/cgroup')).toMatch(
    /^0::\/user\.slice\/.*\/user@\d+\.service\/.*\.scope$/,
  )
})
