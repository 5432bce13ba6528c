import { expect } from 'vitest'
import { test } from './fixtures'

const QUICK = 'UserStopDelaySec=2'
const LEFT_BEHIND = 'ls /dev/shm; pgrep -fa "labyard-[c]anary|^sleep 300" || true'

const add = (lab, vm) =>
  lab.call('nodes.add', { target: vm.target, fingerprint: vm.fingerprint, dedicated: true })
const warningsOn = async (lab) => (await lab.nodeNamed('vm')).warnings
const standingOn = async (lab) =>
  (await lab.nodeNamed('vm')).protections.find(({ subject }) => subject === 'logout').way
const harm = (name, command) => [{ code: 'logoutHarms', params: { harm: name, account: 'lab', command } }]
const follow = (vm, [{ params }]) => vm.run('root', `sudo() { "$@"; }; ${params.command}`)

/** Runs a real job through a closed lid, and says what became of it and its shared memory. */
async function throughLogout(lab, vm, meanwhile = () => {}) {
  await vm.run('root', 'rm -f /tmp/go')
  const id = await lab.submit(
    'echo kept >/dev/shm/batch; echo up; until [ -e /tmp/go ]; do sleep 1; done; cat /dev/shm/batch; rm /dev/shm/batch',
  )
  await expect.poll(() => lab.log(id)).toBe('up\n')
  await lab.killController()
  await meanwhile()
  await expect
    .poll(() => vm.run('root', 'loginctl show-user lab -p State 2>&1 || true'))
    .not.toMatch(/active|online/)
  // Nothing signals that logind has decided to do nothing.
  await vm.run('root', 'sleep 5; touch /tmp/go')
  await lab.serve()
  const log = await lab.log((await lab.ended(id)).id)
  return log.includes('kept') ? 'survived' : log.includes('No such file') ? 'memoryDeleted' : 'killed'
}

test('an account that may linger is made to, survives both settings, and is warned while it does not', async ({
  lab,
  vm,
}) => {
  await vm.configureLogind('KillUserProcesses=yes', 'RemoveIPC=yes')
  expect((await add(lab, vm)).warnings).toEqual([])
  expect([await standingOn(lab), await vm.run('root', LEFT_BEHIND)]).toEqual(['survived', ''])
  expect(await throughLogout(lab, vm)).toBe('survived')

  await vm.run('root', 'loginctl disable-linger lab')
  await expect.poll(() => warningsOn(lab)).toEqual(harm('killed', 'sudo loginctl enable-linger lab'))
  await vm.run('root', 'loginctl enable-linger lab')
  await expect.poll(() => warningsOn(lab)).toEqual([])

  await lab.call('nodes.remove', { name: 'vm', outputs: 'delete' })
  expect(await vm.run('root', 'ls /var/lib/systemd/linger')).toBe('lab')
})

test('KillUserProcesses is found where the account may not linger, and the command fixes it', async ({
  lab,
  vm,
}) => {
  await vm.configureLogind('KillUserProcesses=yes', 'RemoveIPC=no', QUICK)
  await vm.forbidLingering()
  const { warnings } = await add(lab, vm)
  expect(warnings).toEqual(harm('killed', 'sudo loginctl enable-linger lab'))
  expect(await vm.run('root', LEFT_BEHIND)).toBe('')
  expect(await throughLogout(lab, vm)).toBe('killed')

  await follow(vm, warnings)
  await expect.poll(() => warningsOn(lab)).toEqual([])
  expect(await standingOn(lab)).toBe('lingers')
  expect(await throughLogout(lab, vm)).toBe('survived')
  expect(await lab.json('node', 'check-logout', 'vm')).toMatchObject({ logout: 'survived', warnings: [] })
})

test('where lingering gives tasks no scopes, another command stops the killing', async ({ lab, vm }) => {
  await vm.configureLogind('KillUserProcesses=yes', QUICK)
  await vm.run('root', 'rm /usr/bin/systemd-run')
  const { warnings } = await add(lab, vm)
  expect(warnings).toEqual(harm('killed', expect.stringContaining('KillExcludeUsers')))

  await follow(vm, warnings)
  expect(await lab.json('node', 'check-logout', 'vm')).toMatchObject({ logout: 'survived', warnings: [] })
  expect(await throughLogout(lab, vm)).toBe('survived')
})

test('RemoveIPC is found where tasks belong to no session, and the command fixes it', async ({ lab, vm }) => {
  await vm.configureLogind('RemoveIPC=yes', QUICK)
  await vm.forbidLingering()
  await vm.run(
    'root',
    `sed -i 's/^UsePAM yes/UsePAM no/' /etc/ssh/sshd_config && usermod -p '*' lab && systemctl restart ssh`,
  )
  const atTheDesk = () => vm.run('root', 'systemd-run --wait -q -p User=lab -p PAMName=login true')
  const { warnings } = await add(lab, vm)
  expect(warnings).toEqual(harm('memoryDeleted', 'sudo loginctl enable-linger lab'))
  expect(await throughLogout(lab, vm, atTheDesk)).toBe('memoryDeleted')

  await follow(vm, warnings)
  await expect.poll(() => warningsOn(lab)).toEqual([])
  expect(await throughLogout(lab, vm, atTheDesk)).toBe('survived')
})

test('the trial is inconclusive while the account has another session, and RemoveIPC alone spares a session’s tasks', async ({
  lab,
  vm,
}) => {
  await vm.configureLogind('RemoveIPC=yes', QUICK)
  await vm.forbidLingering()
  const other = vm.ssh('lab', 'cat')
  await expect.poll(() => vm.run('root', 'loginctl list-sessions --no-legend')).toContain('lab')
  expect((await add(lab, vm)).warnings).toMatchObject([
    { code: 'logoutUnproven', params: { doubt: 'otherSession' } },
  ])

  other.stdin.end()
  await expect.poll(() => other.exitCode).toBe(0)
  expect(await lab.json('node', 'check-logout', 'vm')).toMatchObject({ logout: 'survived', warnings: [] })
  expect(await throughLogout(lab, vm)).toBe('survived')
})
