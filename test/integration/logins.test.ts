import { execFileSync } from 'node:child_process'
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Arrivals } from '../../src-main/contract/arrivals'
import { systemLogin } from '../../src-main/nodes/ssh/system-ssh'
import { makeKey, PASSWORD } from '../lab/machine'
import { configure, hostBlock, know, withPam } from '../lab/ssh-setups'
import { refusal, test } from './fixtures'
import {
  add,
  ACCEPTED,
  answering,
  conditions,
  expectJobsRun,
  expectJobsRunAfterRestart,
  expectStoredNowhere,
  loginsIn,
  restart,
  signalSessions,
  startAgent,
  timesIn,
} from './ssh-support'

const interactive = true
const UNKNOWN_TO_SSH2 = 'KexAlgorithms sntrup761x25519-sha512@openssh.com'
const usualKey = (lab) => join(lab.home, '.ssh', 'id_ed25519')

/** Signs a key, and returns the options of a machine that takes only such certificates. */
function certify(lab, key) {
  const authority = join(lab.folder, 'authority')
  makeKey(authority)
  execFileSync('ssh-keygen', ['-q', '-s', authority, '-I', 'test', '-n', 'lab', `${key}.pub`])
  return { authorizedKeys: '#', sshd: [`TrustedUserCAKeys ${authority}.pub`, 'AuthorizedKeysFile none'] }
}

test('a server that takes only prompted passwords works until Labyard quits, and the password is stored nowhere', async ({
  lab,
}) => {
  const machine = await lab.machine('one', {
    authorizedKeys: '# mine\n',
    ...withPam(lab, { sshd: ['AuthorizedKeysFile none'] }),
  })
  const seen = answering(lab, 'wrong', PASSWORD)

  expect((await add(lab, machine, { interactive })).warnings).toMatchObject([{ code: 'secretInMemory' }])

  expect(seen.questions).toMatchObject([{ again: false, canRemember: false }, { again: true }])
  expect(machine.read('.ssh/authorized_keys')).toBe('# mine\n')
  const logins = timesIn(machine, ACCEPTED)
  signalSessions(machine)
  await expect.poll(() => timesIn(machine, ACCEPTED)).toBe(logins + 1)
  await expectJobsRun(lab)
  expectStoredNowhere(lab, PASSWORD)

  await lab.killController()
  machine.log = ''
  await lab.serve()
  await expect.poll(() => conditions(lab)).toEqual(['passwordForgotten'])
  expect(timesIn(machine, /Connection from/)).toBe(0)
  answering(lab, PASSWORD)
  await lab.call('nodes.reconnect', { name: 'one', interactive })
  await lab.call('nodes.reconnect', { name: 'one' })
  await expectJobsRun(lab)
  expect((await lab.nodeNamed('one')).warnings).toMatchObject([{ code: 'secretInMemory' }])
})

test.for([
  ['ssh2', []],
  ['the system’s ssh', [UNKNOWN_TO_SSH2]],
])(
  'with %s, one code serves a node until its connection drops, and is never sent again',
  async ([, sshd], { lab }) => {
    const machine = await lab.machine(
      'one',
      withPam(lab, {
        code: true,
        sshd: [...sshd, 'AuthenticationMethods publickey,keyboard-interactive', 'MaxSessions 3'],
      }),
    )
    for (const code of ['492817', '550123']) machine.write(`code-${code}`, '')
    const seen = answering(lab, PASSWORD, '492817', PASSWORD, '550123')

    expect((await add(lab, machine, { interactive })).warnings).toMatchObject([{ code: 'codeAtEachLogin' }])

    expect(seen.questions).toMatchObject([{ kind: 'password' }, { kind: 'prompt', text: 'STRESS Password:' }])
    await lab.json('node', 'set', 'one', '--workdir', 'elsewhere')
    lab.files('work', { input: 'hello' })
    const id = await lab.submitted('--upload', 'work', '--', 'cat', 'input')
    expect(await lab.log((await lab.ended(id)).id)).toBe('hello')
    expect(timesIn(machine, /Accepted keyboard/)).toBe(1)

    const connections = timesIn(machine, /Connection from/)
    signalSessions(machine)
    await expect.poll(() => conditions(lab)).toEqual(['codeNeeded'])
    await lab.call('nodes.retry')
    expect(timesIn(machine, /Connection from/)).toBe(connections)
    await lab.call('nodes.reconnect', { name: 'one', interactive })
    await expectJobsRun(lab)
    expect(machine.read('codes')).toBe('492817\n550123\n')
    for (const secret of [PASSWORD, '492817']) expectStoredNowhere(lab, secret)
  },
)

test('an agent’s key can be the first step, and an answer that comes after the server has hung up is not lost', async ({
  lab,
}) => {
  const key = join(lab.folder, 'agent-key')
  const sshd = ['AuthenticationMethods publickey,keyboard-interactive', 'LoginGraceTime 2']
  const machine = await lab.machine('one', {
    authorizedKeys: makeKey(key),
    ...withPam(lab, { password: false, code: true, sshd }),
  })
  machine.write('code-7', '')
  await startAgent(lab, key)
  const questions = []
  lab.client.onEvent((event) => event.type === 'question' && questions.push(event.question))

  const added = add(lab, machine, { interactive })
  await expect.poll(() => questions).toHaveLength(1)
  await expect.poll(() => machine.running(/^sshd\S*: [^/]/)).toEqual([])
  await lab.call('nodes.answer', { ticket: '', answer: '7' })

  await added
  expect([questions.length, machine.read('codes')]).toEqual([1, '7\n'])
})

test('a batch confirms its fingerprints at once, and a wrong password reaches only one machine', async ({
  lab,
}) => {
  const locked = makeKey(usualKey(lab), { passphrase: 'open sesame' })
  const machines = await Promise.all(
    ['#', '#', '#', locked, locked].map((authorizedKeys, index) =>
      lab.machine(`m${index}`, { authorizedKeys }),
    ),
  )
  const answers = { newHostKey: ['yes'], passphrase: ['open sesame'], password: ['wrong', PASSWORD] }
  const asked = []
  const arrivals = new Arrivals(lab.client, () => {
    const { asking } = arrivals
    const kind = asking[0]?.question?.kind
    if (!kind) return
    asked.push(`${kind} ${asking.length}`)
    arrivals.answer(asking, answers[kind].shift() ?? 'yes', { share: true })
  })

  await arrivals.add(
    machines.map(({ target }) => target),
    { interactive },
  )

  expect(arrivals.all.map(({ name }) => name)).toEqual(['m0', 'm1', 'm2', 'm3', 'm4'])
  expect(asked.filter((each) => !each.startsWith('newHostKey'))).toEqual([
    'passphrase 1',
    'password 1',
    'password 1',
  ])
  expect(asked.filter((each) => each.startsWith('newHostKey')).length).toBeLessThan(3)
  expect(machines.flatMap(({ log }) => log.match(/Failed password/g) ?? [])).toHaveLength(1)
  for (const secret of [PASSWORD, 'open sesame']) expectStoredNowhere(lab, secret)
})

test('a refused login is not tried again when the laptop wakes', async ({ lab }) => {
  const machine = await lab.node('one')
  machine.write('.ssh/authorized_keys', '#')
  signalSessions(machine)
  await expect.poll(() => conditions(lab)).toEqual(['loginRefused'])
  machine.write('.ssh/authorized_keys', lab.publicKey)
  const connections = timesIn(machine, /Connection from/)

  await lab.call('nodes.retry')
  await lab.call('nodes.reconnect', { name: 'one' })

  // One for Reconnect, and one to work with.
  await expect.poll(() => timesIn(machine, /Connection from/)).toBe(connections + 2)
})

test('a certificate logs in to a jump host and a node through the system’s ssh, with their keys pinned', async ({
  lab,
}) => {
  const options = certify(lab, usualKey(lab))
  const [gate, one] = await Promise.all([lab.machine('gate', options), lab.machine('one', options)])
  know(lab, gate, one)
  configure(
    lab,
    `Match originalhost gpu3 exec "test -e ${lab.home}/.ssh/config"\nProxyJump gate`,
    hostBlock('gpu3', one),
    hostBlock('gate', gate),
  )

  await lab.json('node', 'add', 'gpu3', '--dedicated')

  await expectJobsRunAfterRestart(lab)
  expect(timesIn(gate, /Accepted publickey.*CERT/)).toBe(2)
  // The ssh of the controller that was killed has gone with it.
  await expect.poll(() => gate.running(/^sshd.*lab \[priv/)).toHaveLength(1)
  await one.cutPower()
  one.replaceHostKey()
  one.log = ''
  await one.boot()
  await expect
    .poll(async () => (await lab.call('nodes.list'))[0].problem)
    .toMatchObject({ code: 'hostKeyChanged', params: { fingerprint: one.fingerprint } })
  expect(loginsIn(one.log)).toEqual([])
})

test('a certificate that only the agent holds is found', async ({ lab }) => {
  const key = join(lab.folder, 'agent-key')
  makeKey(key)
  const machine = await lab.machine('one', certify(lab, key))
  await startAgent(lab, key)
  await add(lab, machine)
})

test('a locked PKCS#8 key is asked for through the system’s ssh, and a PuTTY key is named with its conversion', async ({
  lab,
}) => {
  const [key, putty] = [join(lab.home, 'my key'), join(lab.home, 'key.ppk')]
  const machine = await lab.machine('one', { authorizedKeys: makeKey(key, { type: 'ecdsa' }) })
  execFileSync('ssh-keygen', ['-q', '-p', '-m', 'PKCS8', '-P', '', '-N', 'open sesame', '-f', key])
  expect(readFileSync(key, 'utf8')).toContain('BEGIN ENCRYPTED PRIVATE KEY')
  writeFileSync(putty, 'PuTTY-User-Key-File-3: ecdsa-sha2-nistp256\r\nEncryption: none\r\n')

  expect((await lab.cli('node', 'add', machine.target, '--key', putty)).stderr).toContain(
    'puttygen FILE -O private-openssh',
  )
  await expect(add(lab, machine, { keyFile: key })).rejects.toMatchObject(refusal('passphraseNeeded'))
  const seen = answering(lab, 'wrong', 'open sesame')
  await add(lab, machine, { keyFile: key, interactive })

  expect(seen.questions).toMatchObject([{ file: key }, { again: true }])
  rmSync(key)
  await expectJobsRunAfterRestart(lab)
})

test('the system’s ssh sends only the passwords that were typed, and none to an unconfirmed key', async ({
  lab,
}) => {
  const machine = await lab.machine('one', { authorizedKeys: '#', sshd: [UNKNOWN_TO_SSH2] })
  await expect(add(lab, machine, { fingerprint: undefined })).rejects.toMatchObject({
    problem: { code: 'hostKeyUnknown', params: { fingerprint: machine.fingerprint } },
  })
  expect(machine.log).not.toMatch(/publickey|password/)
  await expect(add(lab, machine)).rejects.toMatchObject(refusal('passwordNeeded'))
  answering(lab, 'wrong', null, PASSWORD)
  await expect(add(lab, machine, { interactive })).rejects.toMatchObject(refusal('declined'))

  await add(lab, machine, { interactive })

  expect([timesIn(machine, /Failed password/), timesIn(machine, /Accepted password/)]).toEqual([1, 1])
  await expectJobsRun(lab)
})

test('where ssh cannot share a connection, as on Windows, each shell logs in by itself', async ({ lab }) => {
  const machine = await lab.machine('one')
  configure(lab, '')
  const target = {
    endpoint: { host: '127.0.0.1', port: machine.port, user: 'lab' },
    system: {
      alias: 'one',
      sshConfig: join(lab.home, '.ssh', 'config'),
      keyFiles: [usualKey(lab)],
      overrides: ['IdentityAgent=none'],
    },
  }
  const logIn = (key) => systemLogin(target, key.split(' ')[1], { refusal() {} }, false)
  await expect(logIn(lab.publicKey)).rejects.toMatchObject(refusal('hostKeyChanged'))

  const connection = await logIn(machine.hostKey)
  const shell = await connection.openShell()
  shell.input.write('hostname >name\n')

  await expect.poll(() => machine.read('name')).toBe('one\n')
  connection.close()
})

test('an agent full of other keys does not keep the right one from its turn, and ssh need not be installed', async ({
  lab,
}) => {
  const keys = Array.from({ length: 8 }, (_, index) => join(lab.home, `key${index}`))
  const machine = await lab.machine('one', { authorizedKeys: keys.map((key) => makeKey(key)).at(-1) })
  await startAgent(lab, ...keys)
  renameSync(usualKey(lab), keys.at(-1))
  configure(lab, hostBlock('gpu3', machine, `IdentityFile ${keys.at(-1)}.pub`))
  const node = execFileSync('sh', ['-c', 'command -v node'], { encoding: 'utf8' }).trim()
  execFileSync('ln', ['-s', node, lab.files('bin', { '.keep': '' })])
  lab.env.PATH = join(lab.home, 'bin')
  await restart(lab)

  await add(lab, machine, { target: 'gpu3' })

  expect(timesIn(machine, /Failed publickey/)).toBe(0)
  await expect(add(lab, machine, { target: `lab@localhost:${machine.port}` })).rejects.toMatchObject(
    refusal('loginRefused'),
  )
})
