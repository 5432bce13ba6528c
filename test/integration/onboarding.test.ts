import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { cableTo } from '../lab/cable'
import { gate } from '../lab/lab'
import { makeKey, PASSWORD } from '../lab/machine'
import { refusal, test } from './fixtures'
import {
  add,
  answering,
  expectJobsRunAfterRestart,
  expectStoredNowhere,
  loginsIn,
  startAgent,
  conditions,
  signalSessions,
} from './ssh-support'

test('a password is used once to install Labyard’s key, and is stored nowhere', async ({ lab }) => {
  const machine = await lab.machine('one', { authorizedKeys: '# mine, with no newline' })
  const seen = answering(lab, 'yes', 'wrong', PASSWORD)

  await add(lab, machine, { fingerprint: undefined, interactive: true })

  expect([...seen]).toEqual([
    'connect',
    'newHostKey',
    'password',
    'password',
    'check',
    'deploy',
    'reading',
    'testJob',
  ])
  expect(machine.read('.ssh/authorized_keys')).toMatch(
    /^# mine, with no newline\n\S+ ssh-ed25519 \S+ labyard-\w+\n$/,
  )
  await expectJobsRunAfterRestart(lab)
  expect(machine.log.match(/Accepted password/g)).toHaveLength(1)
  expectStoredNowhere(lab, PASSWORD)
  for (const file of ['id_ed25519', 'labyard.sqlite', 'labyard.sqlite-wal', 'run']) {
    expect(statSync(join(lab.data, file)).mode & 0o077, file).toBe(0)
  }
})

test('the SSH agent logs in', async ({ lab }) => {
  const key = join(lab.folder, 'agent-key')
  const machine = await lab.machine('one', { authorizedKeys: makeKey(key) })
  await startAgent(lab, key)

  await add(lab, machine)

  await expectJobsRunAfterRestart(lab)
  execFileSync('ssh-add', ['-qD'], { env: lab.env })
  signalSessions(machine)
  await expect.poll(() => conditions(lab)).toEqual(['agentLacksKey'])
  execFileSync('ssh-add', ['-q', key], { env: lab.env })
  await expect.poll(() => conditions(lab)).toEqual(['ready'])
})

test('a key file and a port can be given, and a locked key is asked for once', async ({ lab }) => {
  const [plain, locked] = [join(lab.home, 'plain'), join(lab.home, 'locked')]
  const one = await lab.machine('one', { authorizedKeys: makeKey(plain, { type: 'rsa' }) })
  const two = await lab.machine('two', { authorizedKeys: makeKey(locked, { passphrase: 'open sesame' }) })
  writeFileSync(plain, `\uFEFF${readFileSync(plain, 'utf8').replaceAll('\n', '\r\n')}\r\n`)

  const options = ['--port', String(one.port), '--key', 'plain', '--fingerprint', one.fingerprint]
  expect(await lab.json('node', 'add', 'lab@127.0.0.1', ...options)).toEqual({ name: 'one' })
  await expect(add(lab, two, { keyFile: locked })).rejects.toMatchObject(refusal('passphraseNeeded'))
  await expect(add(lab, two, { keyFile: `${locked}.pub` })).rejects.toMatchObject(
    refusal('badKeyFile', 'keyFile'),
  )
  answering(lab, 'wrong', 'open sesame')
  await add(lab, two, { keyFile: locked, interactive: true })

  await lab.killController()
  await lab.serve()
  await expect.poll(() => lab.call('lab.status')).toMatchObject({ readyNodes: 2 })
})

test('an alias is resolved, and a hashed known_hosts entry of another key type is trusted', async ({
  lab,
}) => {
  const secondKey = join(lab.folder, 'ecdsa')
  const publicKey = makeKey(secondKey, { type: 'ecdsa' })
  const machine = await lab.machine('one', { sshd: [`HostKey ${secondKey}`] })
  const [config, knownHosts] = [join(lab.home, 'config'), join(lab.home, 'hosts')]
  writeFileSync(knownHosts, `[127.0.0.1]:${machine.port} ${publicKey}`)
  execFileSync('ssh-keygen', ['-qH', '-f', knownHosts], { stdio: 'ignore' })
  writeFileSync(
    config,
    `Include ${config}.d/*\r\nHost gpu3\r\n  hostname 127.0.0.1\r\n  Port=${machine.port}\r\nHost *\r\n  User other\r\n  UserKnownHostsFile /dev/null ~/hosts\r\n`,
  )

  mkdirSync(`${config}.d`)
  writeFileSync(`${config}.d/lab`, 'Host gpu*\n User lab\n IdentityFile ${HOME}/key_%r')
  renameSync(join(lab.home, '.ssh', 'id_ed25519'), join(lab.home, 'key_lab'))

  expect(await lab.json('node', 'add', 'gpu3', '--ssh-config', config)).toEqual({ name: 'gpu3' })
  expect(await lab.json('node', 'list')).toMatchObject([{ name: 'gpu3', state: 'ready' }])
})

test('no credential goes to a host whose key is unknown, declined, unexpected or at odds with known_hosts', async ({
  lab,
}) => {
  const machine = await lab.machine('one')
  await expect(add(lab, machine, { fingerprint: undefined })).rejects.toMatchObject({
    problem: { code: 'hostKeyUnknown', params: { fingerprint: machine.fingerprint } },
  })
  answering(lab)
  await expect(add(lab, machine, { fingerprint: undefined, interactive: true })).rejects.toMatchObject(
    refusal('declined'),
  )
  await expect(add(lab, machine, { fingerprint: 'SHA256:other' })).rejects.toMatchObject(
    refusal('fingerprintDiffers'),
  )
  for (const line of [`[127.0.0.1]:${machine.port} ${lab.publicKey}`, `@revoked * ${machine.hostKey}`]) {
    writeFileSync(join(lab.home, '.ssh', 'known_hosts'), line)
    await expect(add(lab, machine)).rejects.toMatchObject(refusal('knownHostsDiffers'))
  }
  expect(loginsIn(machine.log)).toEqual([])
})

test('a changed host key stops the connection before any credential, until the admin accepts it', async ({
  lab,
}) => {
  const machine = await lab.node('one')
  await machine.cutPower()
  machine.replaceHostKey()
  machine.log = ''
  await machine.boot()

  await expect.poll(async () => (await lab.call('nodes.list'))[0].problem?.code).toBe('hostKeyChanged')
  expect((await lab.cli('node', 'reconnect', 'one')).stderr).toContain(machine.fingerprint)
  expect(loginsIn(machine.log)).toEqual([])

  await lab.json('node', 'reconnect', 'one', '--fingerprint', machine.fingerprint)
  await expectJobsRunAfterRestart(lab)
})

test('after a refused login, another key can be given', async ({ lab }) => {
  const machine = await lab.node('one', { unpluggable: true })
  machine.write('.ssh/authorized_keys', makeKey(join(lab.home, 'new')))
  machine.cable.unplug()
  machine.cable.plugIn()
  await expect.poll(async () => (await lab.call('nodes.list'))[0].problem?.code).toBe('loginRefused')
  await lab.json('node', 'reconnect', 'one', '--key', 'new')
  await expectJobsRunAfterRestart(lab)
})

test('each failure names its cause, and leaves nothing behind', async ({ lab }) => {
  const [good, off, stranger, keysOnly, noShell] = await Promise.all([
    lab.machine('good', { memoryMiB: 2048 }),
    lab.machine('off'),
    lab.machine('stranger', { authorizedKeys: '#' }),
    lab.machine('keys-only', {
      authorizedKeys: '#',
      sshd: ['PasswordAuthentication no', 'KbdInteractiveAuthentication no'],
    }),
    lab.machine('no-shell', { loginShell: '/usr/sbin/nologin' }),
  ])
  await off.cutPower()

  await expect(add(lab, off)).rejects.toMatchObject(refusal('connectionRefused', 'target'))
  await expect(add(lab, stranger)).rejects.toMatchObject(refusal('passwordNeeded'))
  await expect(add(lab, keysOnly)).rejects.toMatchObject(refusal('loginRefused'))
  await expect(add(lab, noShell)).rejects.toMatchObject({
    problem: { code: 'noShell', params: { output: expect.stringContaining('not available') } },
  })
  await expect(add(lab, good, { keyFile: '/no/key' })).rejects.toMatchObject(
    refusal('unreadableFile', 'keyFile'),
  )
  await expect(add(lab, good, { folder: '/proc/labyard' })).rejects.toMatchObject(
    refusal('cannotInstall', 'folder'),
  )
  await expect(add(lab, good, { memoryMiB: 4096 })).rejects.toMatchObject(
    refusal('memoryOverMachine', 'memoryMiB'),
  )
  expect(existsSync(good.path('.labyard'))).toBe(false)

  const twice = await Promise.allSettled([add(lab, good), add(lab, good)])
  expect(twice.map(({ value, reason }) => value?.name ?? reason.problem.code).sort()).toEqual([
    'alreadyAdded',
    'good',
  ])
  await expect(add(lab, good, { target: `ssh -p ${good.port} lab@localhost` })).rejects.toMatchObject(
    refusal('alreadyAdded'),
  )
})

test('an onboarding that is abandoned is undone, and one that is cut off is finished by the next', async ({
  lab,
}) => {
  const machine = await lab.machine('one', { authorizedKeys: '# mine\n' })
  const cable = await cableTo(machine)
  lab.cleanups.push(cable.close)
  const input = { target: cable.target, interactive: true }
  const isClean = () =>
    machine.read('.ssh/authorized_keys') === '# mine\n' && !existsSync(machine.path('.labyard'))
  // Deploying needs mkfifo, so this one holds it there until the test has interrupted it.
  machine.write('bin/mkfifo', `#!/bin/sh\ntouch ~/held; ${gate('go')}; rm ~/held; exec /usr/bin/mkfifo "$@"`)
  chmodSync(machine.path('bin/mkfifo'), 0o755)
  async function addInterruptedBy(interrupt) {
    const outcome = add(lab, machine, input).catch((error) => error.problem.code)
    await expect.poll(() => machine.read('held')).toBe('')
    await interrupt()
    machine.write('go', '')
    await outcome
    await expect.poll(() => machine.running(/^sh$|mkfifo/)).toEqual([])
    rmSync(machine.path('go'))
    return outcome
  }
  answering(lab, PASSWORD, PASSWORD)

  expect(await addInterruptedBy(() => lab.call('nodes.abandon', { ticket: '' }))).toBe('declined')
  expect(isClean()).toBe(true)
  expect(await addInterruptedBy(cable.unplug)).toBe('onboardingCut')
  rmSync(machine.path('bin/mkfifo'))
  cable.plugIn()
  await add(lab, machine, input)
  await lab.call('nodes.remove', { name: 'one' })
  expect(isClean()).toBe(true)
})

test('removal waits for tasks, asks about outputs, and spares a node that shares the home', async ({
  lab,
}) => {
  const one = await lab.machine('one', { authorizedKeys: '# mine\n' })
  const two = await lab.machine('two', { authorizedKeys: undefined, homeOf: one })
  answering(lab, PASSWORD)
  await add(lab, one, { interactive: true })
  await add(lab, two)
  const id = await lab.submit(`echo kept >output; ${gate('go')}`, { node: 'one' })
  await expect(lab.call('nodes.remove', { name: 'one' })).rejects.toMatchObject(refusal('nodeBusy'))
  one.write('go', '')
  const { folder } = (await lab.ended(id)).tasks[0]
  expect((await lab.cli('node', 'remove', 'one')).stderr).toContain('--delete-outputs')

  const { leftBehind } = await lab.json('node', 'remove', 'one', '--keep-outputs')

  expect(one.read(`${folder}/output`)).toBe('kept\n')
  expect(readdirSync(one.path(leftBehind))).toEqual(['attempts'])
  await expect.poll(() => one.running(/supervisor|^sh$|^sleep/)).toEqual([])
  await expectJobsRunAfterRestart(lab)

  await lab.json('node', 'remove', 'two', '--delete-outputs')
  expect(one.read('.ssh/authorized_keys')).toBe('# mine\n')
  expect(readdirSync(one.path('.labyard'))).toHaveLength(1)
})

test('a node can move to another folder, and removal clears both', async ({ lab }) => {
  const machine = await lab.node('one')
  const before = await lab.ended(await lab.submit('pwd'))

  await lab.json('node', 'set', 'one', '--workdir', 'scratch', '--cpus', '64')

  const after = await lab.ended(await lab.submit('pwd', { cpuMilli: 64_000 }))
  expect(await lab.log(before.id)).toMatch(/^\/home\/lab\/\.labyard\//)
  expect(await lab.log(after.id)).toMatch(/^\/home\/lab\/scratch\//)
  await lab.call('nodes.remove', { name: 'one', outputs: 'delete' })
  expect([existsSync(machine.path('.labyard')), readdirSync(machine.path('scratch'))]).toEqual([false, []])
})

test('this computer runs jobs without SSH, and they outlive the controller', async ({ lab }) => {
  const { name } = await lab.json('node', 'add', '--local', '--dedicated')
  const id = await lab.submit(`echo "started$LABYARD_HOME$ELECTRON_RUN_AS_NODE"; ${gate('go')}; exit 4`, {
    timeLimitSeconds: 60,
  })
  await expect.poll(() => lab.log(id)).toBe('started\n')
  await lab.killController()
  writeFileSync(join(lab.home, 'go'), '')
  await lab.serve()

  expect((await lab.ended(id)).tasks[0]).toMatchObject({ node: name, exitCode: 4 })
  await lab.json('node', 'remove', name, '--delete-outputs')
  expect(readdirSync(join(lab.data, 'node'))).toEqual([])
})
