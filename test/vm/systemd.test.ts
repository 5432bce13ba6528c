import { expect } from 'vitest'
import { test } from './fixtures'

test('a machine with systemd runs a job, and its account has been made to linger and can make scopes', async ({
  lab,
  vm,
}) => {
  await lab.call('nodes.add', { target: vm.target, fingerprint: vm.fingerprint, dedicated: true })
  const id = await lab.submit('id -un; cat /proc/1/comm')
  expect((await lab.ended(id)).state).toBe('succeeded')
  expect(await lab.log(id)).toBe('lab\nsystemd\n')

  expect(await vm.run('root', 'ls /var/lib/systemd/linger')).toBe('lab')
  expect(await vm.run('lab', 'systemd-run --user --scope cat /proc/self/cgroup')).toMatch(
    /^0::\/user\.slice\/.*\/user@\d+\.service\/.*\.scope$/,
  )
})

test('a clock that is set ten minutes off while a task runs is warned of, and moves no time limit', async ({
  lab,
  vm,
}) => {
  await lab.call('nodes.add', { target: vm.target, fingerprint: vm.fingerprint, dedicated: true })
  const id = await lab.submit('echo up; until [ -e /tmp/go ]; do sleep 1; done', { timeLimitSeconds: 300 })
  await expect.poll(() => lab.log(id)).toBe('up\n')
  for (const [step, seconds] of [
    ['-10', -600],
    ['+20', 600],
  ]) {
    await vm.run('root', `date -s '${step} minutes'`)
    await expect
      .poll(async () => (await lab.nodeNamed('vm')).warnings)
      .toEqual([{ code: 'clockOff', params: { seconds } }])
  }
  await vm.run('root', 'touch /tmp/go')
  const [{ state, startedAt, endedAt }] = (await lab.ended(id)).tasks
  expect([state, endedAt - startedAt]).toEqual([
    'succeeded',
    expect.toSatisfy((ms) => ms > 3000 && ms < 120_000),
  ])
})
