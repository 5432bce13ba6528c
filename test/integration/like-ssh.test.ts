import { execFileSync, spawn } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { makeKey, PASSWORD } from '../lab/machine'
import { configure, hostBlock, know } from '../lab/ssh-setups'
import { refusal, test } from './fixtures'
import { add, answering, conditions, restart, signalSessions, timesIn } from './ssh-support'

const inSsh = (lab, name) => join(lab.home, '.ssh', name)
const complaint = async (lab, ...args) => (await lab.cli('node', 'add', ...args)).stderr

/** Stops at the first step after the login, which is all that these tests are about. */
const logIn = (lab, target, input) =>
  lab.call('nodes.add', { target, folder: '/proc/labyard', ...input }).catch(({ problem }) => problem)
const IN = { code: 'cannotInstall' }

test('keys that only ssh can find, read or fit into the tries are left to it', async ({ lab }) => {
  const authority = makeKey(inSsh(lab, 'ca'))
  const machine = await lab.machine('one', { authorizedKeys: `${lab.publicKey}cert-authority ${authority}` })
  know(lab, machine)
  const key = readFileSync(inSsh(lab, 'id_ed25519'), 'utf8')
  for (const name of ['id_ed25519', 'id_ed25519.pub']) rmSync(inSsh(lab, name))
  lab.files('.ssh', { both: key + lab.publicKey, [`k${process.getuid()}`]: key })
  execFileSync('chmod', ['-R', 'go-rwx', inSsh(lab, '')])
  const many = Array.from({ length: 8 }, (_, index) => inSsh(lab, `many${index}`))
  for (const file of many) makeKey(file)
  execFileSync('ssh-keygen', ['-q', '-s', inSsh(lab, 'ca'), '-I', 'test', '-n', 'lab', `${many[0]}.pub`])
  const withKeys = (alias, ...files) =>
    hostBlock(alias, machine, ...files.map((file) => `IdentityFile ${file}`))
  configure(
    lab,
    ...[withKeys('both', '~/.ssh/both'), withKeys('token', '~/.ssh/k%i'), withKeys('many', ...many)],
    ...[withKeys('wrong', ...many.slice(1)), withKeys('gone', '~/.ssh/gone')],
  )

  for (const alias of ['both', 'token', 'many']) expect(await logIn(lab, alias), alias).toMatchObject(IN)
  expect(await complaint(lab, 'gone')).toContain(`The key file ${inSsh(lab, 'gone')} does not exist`)

  answering(lab, 'mistyped', null, PASSWORD)
  expect(await logIn(lab, 'gone', { interactive: true })).toMatchObject({ code: 'declined' })
  expect(await logIn(lab, 'wrong', { interactive: true })).toMatchObject(IN)
  expect([timesIn(machine, /Failed password/), timesIn(machine, /Accepted password/)]).toEqual([1, 1])
})

test('any alias and an ssh line lead where they do for ssh, and are named as the admin knows them', async ({
  lab,
}) => {
  const gate = await lab.machine('gate')
  const machine = await lab.machine('one', { authorizedKeys: makeKey(inSsh(lab, 'my key')) })
  const aliases = ['gate+gpu3', 'lab/gpu3', 'A100[new]', 'lab:gpu3', '101']
  know(lab, gate)
  configure(
    lab,
    ...[hostBlock(aliases.join(' '), gate), hostBlock('gpu16', machine)],
    // Even a name that should have been refused leads only to a test machine.
    hostBlock('*', gate),
  )

  expect((await lab.call('nodes.sshHosts')).map(({ alias }) => alias)).toEqual([...aliases, 'gpu16'])
  for (const alias of aliases) expect(await logIn(lab, alias), alias).toMatchObject(IN)
  for (const target of ['2222', 'A100[old]', 'lab:gpu4'])
    expect(await logIn(lab, target)).toMatchObject({ code: 'notAnAlias' })

  const { questions } = answering(lab, 'yes')
  const target = 'ssh -i "~/.ssh/my key" -J lab/gpu3 -l lab gpu16'
  await lab.call('nodes.add', { target, interactive: true })
  expect(questions).toMatchObject([{ host: `gpu16 (127.0.0.1:${machine.port})` }])
  await gate.cutPower()
  await expect
    .poll(async () => (await lab.cli('node', 'show', 'gpu16')).stdout)
    .toMatch(/lab\/gpu3 \(jump host, .* refused the connection.*Reconnect reads/)
  expect(await complaint(lab, 'ssh -J 101 gate+gpu3')).toContain(
    `101 (jump host, 127.0.0.1:${gate.port}) refused`,
  )
})

test('a host is known wherever ssh would know it', async ({ lab }) => {
  const ecdsa = makeKey(join(lab.folder, 'ecdsa'), { type: 'ecdsa' })
  const machine = await lab.machine('one', { sshd: [`HostKey ${join(lab.folder, 'ecdsa')}`] })
  const name = `[127.0.0.1]:${machine.port}`
  const withKnown = (lines, ...options) => {
    writeFileSync(inSsh(lab, 'known_hosts'), lines)
    configure(lab, hostBlock('gpu3', machine, ...options))
    return logIn(lab, 'gpu3')
  }
  const [bare, stale] = [`127.0.0.1 ${machine.hostKey}`, `${name} ${lab.publicKey}`]

  expect(await withKnown(bare)).toMatchObject(IN)
  expect(await withKnown(`127.0.0.1 ${lab.publicKey}`)).toMatchObject({ code: 'hostKeyUnknown' })
  expect(await withKnown(`${bare}@revoked ${bare}`)).toMatchObject({ code: 'knownHostsDiffers' })
  expect(await withKnown('', `KnownHostsCommand /bin/echo %H "${machine.hostKey.trim()}"`)).toMatchObject(IN)
  expect(await withKnown(`${stale}${name} ${ecdsa}`, 'HostKeyAlgorithms ecdsa-sha2-nistp256')).toMatchObject(
    IN,
  )
  expect(await withKnown(bare + stale)).toMatchObject({ code: 'knownHostsDiffers' })
  expect(await complaint(lab, 'gpu3')).toContain(`ssh-keygen -R '${name}' -f '${inSsh(lab, 'known_hosts')}'`)
})

test('a refusal says when ssh only gets in through an open connection', async ({ lab }) => {
  const machine = await lab.machine('one')
  know(lab, machine)
  const [socket, key] = [join(lab.folder, 'master'), join(lab.folder, 'key')]
  renameSync(inSsh(lab, 'id_ed25519'), key)
  configure(lab, hostBlock('gpu3', machine, `ControlPath ${socket}`))
  appendFileSync(inSsh(lab, 'config'), `UserKnownHostsFile ${inSsh(lab, 'known_hosts')}\n`)
  expect(await complaint(lab, 'gpu3')).not.toContain('ControlMaster')

  const master = spawn('ssh', ['-F', inSsh(lab, 'config'), '-i', key, '-MN', 'gpu3'], { env: lab.env })
  lab.cleanups.push(() => master.kill())
  await expect.poll(() => existsSync(socket)).toBe(true)

  expect(await complaint(lab, 'gpu3')).toContain('already open (ControlMaster)')
})

test('a second name for a machine waits for the first, and a duplicate in a list is no failure', async ({
  lab,
}) => {
  const machine = await lab.machine('one')
  know(lab, machine)
  configure(lab, hostBlock('a b', machine))
  let isAsked = false
  lab.client.onEvent(({ type }) => (isAsked ||= type === 'question'))
  const first = lab.call('nodes.add', { target: `nobody@127.0.0.1:${machine.port}`, interactive: true })
  await expect.poll(() => isAsked).toBe(true)
  const second = lab.call('nodes.add', { target: 'a' })
  // This one is resolved no sooner than the second, which has met the first by then.
  await lab.json('node', 'hosts')
  await lab.call('nodes.answer', { ticket: '', answer: null })

  await expect(first).rejects.toMatchObject(refusal('declined'))
  expect(await second).toMatchObject({ name: 'a' })
  const again = { name: 'a', alreadyAdded: true, problem: null }
  expect(await lab.json('node', 'add', 'a', 'b')).toMatchObject([again, again])
  expect(await lab.cli('node', 'add', 'b')).toMatchObject({ code: 1 })
})

test('without its own key Labyard says so and tries no login, also once it has made another', async ({
  lab,
}) => {
  const machines = await Promise.all(['a', 'b'].map((name) => lab.machine(name, { authorizedKeys: '#' })))
  answering(lab, PASSWORD, PASSWORD)
  for (const machine of machines) await add(lab, machine, { interactive: true })
  rmSync(join(lab.data, 'id_ed25519'))
  machines[1].log = ''

  await restart(lab)
  await expect.poll(() => conditions(lab)).toEqual(['ownKeyMissing', 'ownKeyMissing'])
  answering(lab, PASSWORD)
  await lab.call('nodes.reconnect', { name: 'a', interactive: true })
  await restart(lab)
  await expect.poll(() => conditions(lab)).toEqual(['ready', 'ownKeyMissing'])
  expect(timesIn(machines[1], /Connection from/)).toBe(0)

  machines[0].write('.ssh/authorized_keys', '#')
  signalSessions(machines[0])
  await expect.poll(async () => (await lab.cli('node', 'show', 'a')).stdout).toContain('Reconnect to log in')
})
