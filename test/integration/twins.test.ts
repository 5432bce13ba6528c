import { spawn } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { expect } from 'vitest'
import { cableTo } from '../lab/cable'
import { gate } from '../lab/lab'
import { know } from '../lab/ssh-setups'
import { refusal, test } from './fixtures'
import { add, conditions, expectJobsRun, restart } from './ssh-support'

test('clones and containers with one host key, name, address and home stay apart', async ({ lab }) => {
  const one = await lab.machine('one')
  const like = (atBoot = '') => ({
    homeOf: one,
    authorizedKeys: undefined,
    sshd: [`HostKey ${join(one.folder, 'host_key')}`],
    atBoot: `hostname one\n${atBoot}`,
  })
  const clone = await lab.machine('clone', like())
  const container = await lab.machine(
    'container',
    like(`mount --bind ${join(one.folder, 'boot_id')} /proc/sys/kernel/random/boot_id`),
  )
  know(lab, ...[one, clone, container].map(({ port }) => ({ port, hostKey: one.hostKey })))
  writeFileSync(
    join(lab.home, 'list'),
    `# the lab\r\n${one.target}, ${clone.target}\r\n\r\n${container.target} ${one.target}\r\n`,
  )

  const added = await lab.json('node', 'add', '--from', 'list', '--dedicated')

  expect(added.map(({ name }) => name).sort()).toEqual(['one', 'one-2', 'one-3'])
  expect(readdirSync(one.path('.labyard'))).toHaveLength(3)
  await expectJobsRun(lab, { node: 'one-3' })
})

test('a machine is known under another port and account, also while its first entry is unreachable', async ({
  lab,
}) => {
  const machine = await lab.node('one', {
    unpluggable: true,
    machine: { atBoot: `line=$(sed -n 's/^lab:/ada:/p' passwd); echo "$line" >>passwd` },
  })
  const again = () => add(lab, machine, { target: `ada@localhost:${machine.port}` })
  await expect(again()).rejects.toMatchObject({ problem: { code: 'alreadyAdded', params: { name: 'one' } } })

  machine.cable.unplug()
  await restart(lab)
  await expect.poll(() => conditions(lab)).not.toEqual(['ready'])
  await expect(again()).rejects.toMatchObject(refusal('alreadyAdded'))
})

test('this computer is known when it is added again over SSH', async ({ lab }) => {
  // The machine lends its port and key to an sshd that runs beside the controller, in no namespace of its own but for mounts.
  const machine = await lab.machine('lent')
  await machine.cutPower()
  const config = join(machine.folder, 'sshd_config')
  const settings = [
    `AuthorizedKeysFile ${machine.path('.ssh/authorized_keys')}`,
    'StrictModes no',
    'PermitRootLogin yes',
    'PermitUserRC no',
    `SetEnv HOME=${lab.home}`,
  ]
  writeFileSync(config, [...settings, readFileSync(config, 'utf8')].join('\n'))
  const { username, uid, gid } = userInfo()
  writeFileSync(
    join(machine.folder, 'passwd'),
    `${username}:*:${uid}:${gid}::${lab.home}:/bin/sh\nsshd:x:999:999::/:/bin/false\n`,
  )
  const boot = `mount --bind passwd /etc/passwd && mount -t tmpfs -o mode=755 tmpfs /run && mkdir /run/sshd && exec /usr/sbin/sshd -D -e -f ${config}`
  const asUser = uid === 0 ? [] : ['--user', '--map-current-user', '--keep-caps']
  const sshd = spawn('unshare', [...asUser, '--mount', 'sh', '-c', boot], { cwd: machine.folder })
  lab.cleanups.push(() => sshd.kill())
  let log = ''
  sshd.stderr.on('data', (data) => (log += data))
  await expect.poll(() => log).toContain('Server listening')
  const { name } = await lab.json('node', 'add', '--local')

  await expect(add(lab, machine, { target: `${username}@127.0.0.1:${machine.port}` })).rejects.toMatchObject({
    problem: { code: 'alreadyAdded', params: { name } },
  })
  await lab.json('node', 'remove', name)
})

test('an address that has passed to a clone is not taken for a reboot', async ({ lab }) => {
  const one = await lab.machine('one')
  const clone = await lab.machine('clone', { sshd: [`HostKey ${join(one.folder, 'host_key')}`] })
  const end = { port: one.port }
  const cable = await cableTo(end)
  lab.cleanups.push(cable.close)
  await add(lab, one, { target: cable.target })
  await add(lab, clone, { fingerprint: one.fingerprint })
  const id = await lab.submit(`touch ~/began; ${gate('go')}`, { node: 'one' })
  await expect.poll(() => one.read('began')).toBe('')
  const leadTo = ({ port }) => ((end.port = port), cable.unplug(), cable.plugIn())

  leadTo(clone)
  await expect.poll(() => conditions(lab)).toEqual(['ready', 'otherMachine'])
  expect((await lab.job(id)).state).toBe('unknown')
  leadTo(one)
  one.write('go', '')
  expect((await lab.ended(id)).state).toBe('succeeded')
})
