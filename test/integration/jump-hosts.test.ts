import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { makeKey, PASSWORD } from '../lab/machine'
import { configure, hostBlock, know } from '../lab/ssh-setups'
import { refusal, test } from './fixtures'
import {
  ACCEPTED,
  answering,
  conditions,
  expectJobsRun,
  loginsIn,
  restart,
  signalSessions,
  timesIn,
} from './ssh-support'

const machines = (lab, ...names) => Promise.all(names.map((name) => lab.machine(name)))
const addAlias = (lab, target, input) => lab.call('nodes.add', { target, dedicated: true, ...input })

/** Joins its input and output to a port, and notes its arguments. */
function relayCommand(lab) {
  const script = `require('fs').appendFileSync(process.env.HOME + '/relayed', process.argv.slice(2) + '\\n')
    process.stdin.pipe(require('net').connect(process.argv[3], process.argv[2])).on('close', process.exit).pipe(process.stdout)`
  return `ProxyCommand node ${lab.files('bin', { 'relay.cjs': script })}/relay.cjs %h %p %r %n 100%%`
}

test('nodes behind two jump hosts from an included file share one login to each, and stop together when one refuses', async ({
  lab,
}) => {
  const inner = await lab.machine('inner', { authorizedKeys: makeKey(join(lab.home, 'inner-key')) })
  const [outer, ...nodes] = await machines(lab, 'outer', 'a', 'b', 'c')
  lab.files('.ssh/lab.d', {
    gates:
      hostBlock('outer', outer) + hostBlock('inner', inner, 'ProxyJump outer', 'IdentityFile ~/inner-key'),
    nodes: nodes
      .map((node, index) => hostBlock(`gpu0${index + 1}`, node, `ProxyJump ${index ? '' : 'outer,'}inner`))
      .join(''),
  })
  configure(lab, 'Include lab.d/*')
  know(lab, outer, ...nodes)

  expect(await lab.cli('node', 'add', 'gpu[01-03]')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(inner.fingerprint),
  })
  expect([timesIn(inner, /Connection from/), loginsIn(inner.log)]).toEqual([1, []])
  const added = await lab.json('node', 'add', 'gpu[01-03]', '--dedicated', '--fingerprint', inner.fingerprint)

  expect(added.map(({ name }) => name)).toEqual(['gpu01', 'gpu02', 'gpu03'])
  expect([timesIn(outer, ACCEPTED), timesIn(inner, ACCEPTED)]).toEqual([1, 1])
  expect(await lab.json('node', 'hosts')).toContainEqual({
    alias: 'gpu02',
    address: nodes[1].target,
    via: 'inner',
    node: 'gpu02',
    isCodeHost: false,
  })
  await restart(lab)
  await expect.poll(() => conditions(lab)).toEqual(['ready', 'ready', 'ready'])
  expect(timesIn(inner, ACCEPTED)).toBe(2)

  const keys = inner.read('.ssh/authorized_keys')
  inner.write('.ssh/authorized_keys', '#')
  inner.log = ''
  signalSessions(inner)
  await expect.poll(() => conditions(lab)).toEqual(['loginRefused', 'loginRefused', 'loginRefused'])
  await lab.call('nodes.retry')
  inner.write('.ssh/authorized_keys', keys)
  await lab.json('node', 'reconnect', 'gpu01')
  await expect.poll(() => conditions(lab)).toEqual(['ready', 'ready', 'ready'])
  expect([timesIn(inner, /Failed publickey/), timesIn(inner, /Connection from/)]).toEqual([1, 2])
})

test('a jump host’s changed key stops every node behind it, and is confirmed once', async ({ lab }) => {
  const [gate, a, b, c] = await machines(lab, 'gate', 'a', 'b', 'c')
  configure(
    lab,
    hostBlock('a', a, `ProxyJump ${gate.target}`),
    hostBlock('b', b, 'ProxyCommand ssh -q -W %h:%p gate'),
    hostBlock('gate', gate),
  )
  know(lab, gate, a, b)
  await lab.json('node', 'add', 'a', 'b')

  await gate.cutPower()
  gate.replaceHostKey()
  gate.log = ''
  await gate.boot()
  await expect.poll(() => conditions(lab)).toEqual(['hostKeyChanged', 'hostKeyChanged'])
  // The pinned key also holds for a machine that is added behind it.
  rmSync(join(lab.home, '.ssh', 'known_hosts'))
  configure(lab, hostBlock('c', c, `ProxyJump ${gate.target}`))
  expect((await lab.cli('node', 'add', 'c')).stderr).toContain('has changed')
  expect(loginsIn(gate.log)).toEqual([])

  await lab.json('node', 'reconnect', 'a', '--fingerprint', gate.fingerprint)
  await expect.poll(() => conditions(lab)).toEqual(['ready', 'ready'])
})

test('a jump host has its own password, and its faults are told apart from the node’s', async ({ lab }) => {
  const [gate, closed, one, off] = await Promise.all([
    lab.machine('gate', { authorizedKeys: '#' }),
    lab.machine('closed', { sshd: ['AllowTcpForwarding no'] }),
    ...['one', 'off'].map((name) => lab.machine(name)),
  ])
  await off.cutPower()
  know(lab, gate, closed, one)
  configure(
    lab,
    ...[hostBlock('one', one, `ProxyJump ${gate.target}`), hostBlock('off', off, `ProxyJump ${gate.target}`)],
    ...[hostBlock('barred', one, `ProxyJump ${closed.target}`), 'Host x\nProxyJump y\nHost y\nProxyJump x'],
  )
  await expect(addAlias(lab, 'barred')).rejects.toMatchObject(refusal('jumpForbids'))
  await expect(addAlias(lab, 'x')).rejects.toMatchObject(refusal('jumpLoop'))
  answering(lab, PASSWORD)

  expect((await addAlias(lab, 'one', { interactive: true })).warnings).toMatchObject([
    { code: 'secretInMemory' },
  ])

  await expect(addAlias(lab, 'off')).rejects.toMatchObject({
    problem: { code: 'connectionRefused', params: { host: `off (127.0.0.1:${off.port})` } },
  })
  expect(gate.read('.ssh/authorized_keys')).toBe('#')
  signalSessions(gate)
  await expect.poll(() => timesIn(gate, /Accepted password/)).toBe(2)
  await expectJobsRun(lab)
})

test('a ProxyCommand gets its tokens, and no name becomes shell syntax or an option', async ({ lab }) => {
  const machine = await lab.machine('one')
  know(lab, machine)
  configure(
    lab,
    hostBlock('gpu3', machine, relayCommand(lab)),
    hostBlock('odd', machine, relayCommand(lab), 'User "x;touch pwned"'),
    'Host broken\nProxyCommand sh -c "echo no tunnel here >&2"',
    `Host denied*\nProxyCommand sh -c "echo >>~/denials; echo 'Permission denied (publickey).' >&2"`,
  )
  await addAlias(lab, 'gpu3')
  expect(readFileSync(join(lab.home, 'relayed'), 'utf8')).toContain(
    `127.0.0.1,${machine.port},lab,gpu3,100%\n`,
  )
  await expectJobsRun(lab)
  await lab.call('nodes.remove', { name: 'gpu3', outputs: 'delete' })

  await expect(addAlias(lab, 'odd')).rejects.toMatchObject(refusal('unsafeName'))
  for (const target of ['$(>pwned)@gpu3', 'lab@-oProxyCommand', 'gpu3;x'])
    await expect(addAlias(lab, target)).rejects.toMatchObject(refusal('badTarget'))
  await expect(addAlias(lab, '-oProxyCommand')).rejects.toMatchObject(refusal('sshOption'))
  expect(existsSync(join(lab.home, 'pwned'))).toBe(false)
  expect((await lab.cli('node', 'add', 'broken')).stderr).toContain('no tunnel here')
  await lab.cli('node', 'add', 'denied[1-12]')
  expect(readFileSync(join(lab.home, 'denials'), 'utf8').length).toBeLessThanOrEqual(8)
})

test('silent machines behind a ProxyCommand do not hold up one that answers', async ({ lab }) => {
  const [live] = await machines(lab, 'live')
  const proxy = `ProxyCommand bash -c 'test %p = ${live.port} || { touch ~/tried%p; exec cat 3>&1 >/dev/null; }; exec 3<>/dev/tcp/127.0.0.1/%p; cat <&3 & exec cat >&3'`
  const silent = [1, 2, 3, 4]
  configure(
    lab,
    hostBlock('live', live, proxy),
    ...silent.map((port) => hostBlock(`silent${port}`, { port }, proxy)),
  )
  know(lab, live)
  let failures = 0
  for (const port of silent) lab.call('nodes.add', { target: `silent${port}` }).catch(() => failures++)
  await expect.poll(() => silent.every((port) => existsSync(join(lab.home, `tried${port}`)))).toBe(true)
  await lab.call('nodes.add', { target: 'live' })
  expect(failures).toBe(0)
})

test('keepalives find a peer that has gone silent, however it is reached', async ({ lab }) => {
  const [gate, direct, jumped, proxied] = await machines(lab, 'gate', 'direct', 'jumped', 'proxied')
  const system = await lab.machine('system', { sshd: ['KexAlgorithms sntrup761x25519-sha512@openssh.com'] })
  const nodes = [direct, jumped, proxied, system]
  know(lab, gate, ...nodes)
  configure(
    lab,
    ...[hostBlock('direct', direct), hostBlock('jumped', jumped, `ProxyJump ${gate.target}`)],
    ...[
      hostBlock('proxied', proxied, relayCommand(lab)),
      hostBlock('system', system),
      'Host *\nServerAliveInterval 1',
    ],
  )
  await lab.json('node', 'add', ...nodes.map(({ name }) => name))
  const logins = nodes.map((node) => timesIn(node, ACCEPTED))

  for (const node of nodes) signalSessions(node, 'SIGSTOP')

  // Without them, it would take the 30 s that a reply may take.
  await expect
    .poll(() => nodes.map((node) => timesIn(node, ACCEPTED) - 1), { timeout: 25_000 })
    .toEqual(logins)
})

test('Reconnect follows an edited configuration, and does without one that has gone', async ({ lab }) => {
  const [gate, one] = await machines(lab, 'gate', 'one')
  know(lab, gate, one)
  const config = join(lab.home, 'config')
  writeFileSync(config, hostBlock('gpu3', one))
  await addAlias(lab, 'gpu3', { sshConfig: config })

  writeFileSync(config, hostBlock('gpu3', one, `ProxyJump ${gate.target}`))
  await lab.json('node', 'reconnect', 'gpu3')
  expect(timesIn(gate, ACCEPTED)).toBe(1)

  writeFileSync(config, '')
  await restart(lab)
  await lab.json('node', 'reconnect', 'gpu3')
  expect(timesIn(gate, ACCEPTED)).toBe(2)
})
