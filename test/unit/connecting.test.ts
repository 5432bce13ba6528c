import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { inWords } from '../../src-main/contract/words'
import { systemKeychain } from '../../src-main/desktop/keychain'
import { isOtherHardware, isSameMachine } from '../../src-main/model/identity'
import { Refusal } from '../../src-main/model/notices'
import { parseTargetList } from '../../src-main/model/target-list'
import { parseIdentity } from '../../src-main/nodes/agent/installation'
import { borrowed } from '../../src-main/nodes/agent/shell'
import { Failures } from '../../src-main/nodes/ssh/failures'
import { JumpHosts } from '../../src-main/nodes/ssh/jump-hosts'
import { Secrets } from '../../src-main/nodes/ssh/keychain'
import { foreignFormat } from '../../src-main/nodes/ssh/keys'
import { faultIn, networkRefusal } from '../../src-main/nodes/ssh/network-faults'
import { asksForPassword, Batch, Prompter } from '../../src-main/nodes/ssh/prompter'
import { agentAddresses } from '../../src-main/nodes/ssh/ssh-agent'

const safeStorage = vi.hoisted(() => ({
  isEncryptionAvailable: () => true,
  getSelectedStorageBackend: vi.fn(),
}))
vi.mock('electron', () => ({ safeStorage }))

const at = (host, port = 22) => ({ host, port, user: 'ada' })

test('a pasted list is read as people write it', () => {
  expect(
    parseTargetList(
      '\uFEFF# rack 1\r\nada@gpu[01-03, 07]:2222, a;b  # old\r\n\r\n"c" A\tr[1–2]n[9-10]\nssh -p 23 me@d\n[::1]:24',
    ),
  ).toEqual([
    ...['ada@gpu01:2222', 'ada@gpu02:2222', 'ada@gpu03:2222', 'ada@gpu07:2222', 'a', 'b', 'c'],
    ...['r1n9', 'r1n10', 'r2n9', 'r2n10', 'ssh -p 23 me@d', '[::1]:24'],
  ])
  expect(parseTargetList('n[1-256]')).toHaveLength(256)
})

test.each([
  ['n[1-257]', 'tooManyTargets'],
  ['n[1-999999999][1-999999999]', 'tooManyTargets'],
  [`n${'[1,1]'.repeat(100)}`, 'tooManyTargets'],
  ['n[5-2]', 'badRange'],
  ['n[1-]', 'badRange'],
  ['n[1-3', 'badTarget'],
  ['a`id`@n', 'badTarget'],
  [' # nothing\n,', 'noTargets'],
])('the list %j is refused', (text, code) => expect(() => parseTargetList(text)).toThrow(code))

test('on Windows the built-in agent’s pipe is tried without being asked', () => {
  const pipe = '\\\\.\\pipe\\openssh-ssh-agent'
  expect(agentAddresses(undefined, {}, 'win32')).toEqual([pipe])
  expect(agentAddresses(undefined, { SSH_AUTH_SOCK: '/tmp/git-bash' }, 'win32')).toEqual([
    '/tmp/git-bash',
    pipe,
  ])
  expect(agentAddresses('none', {}, 'win32')).toEqual([])
  expect(agentAddresses(undefined, {}, 'linux')).toEqual([])
})

test('on macOS an unreachable local address points to the Local Network permission', () => {
  const problem = (address, platform, code = 'EHOSTUNREACH') =>
    networkRefusal(Object.assign(new Error(), { code, address }), at('gpu3.example.org'), platform).problem
  for (const address of ['192.168.1.7', '10.2.3.4', '172.20.0.1', 'fe80::1'])
    expect(problem(address, 'darwin')).toMatchObject({
      code: 'localNetworkBlocked',
      params: { host: 'gpu3.example.org' },
    })
  expect(inWords(problem('10.0.0.1', 'darwin'))).toContain(
    'System Settings > Privacy & Security > Local Network',
  )
  for (const other of [
    ['203.0.113.5', 'darwin'],
    ['10.0.0.1', 'linux'],
    ['10.0.0.1', 'darwin', 'ETIMEDOUT'],
  ])
    expect(problem(...other).code).toBe('hostUnreachable')
  expect(
    faultIn('ssh: connect to host gpu3.local port 22: No route to host', at('gpu3.local'), 'darwin').problem
      .code,
  ).toBe('localNetworkBlocked')
})

test('nodes behind a jump host share its back-off, which waking clears, and its refusal, which waking does not', async () => {
  let [now, dials, code] = [0, 0, 'hostUnreachable']
  const failures = new Failures(() => now)
  const jumpHosts = new JumpHosts(failures)
  const logIn = async () => {
    dials++
    throw new Refusal(code, {})
  }
  const dialsOfTen = async (batch) => {
    dials = 0
    await Promise.allSettled(Array.from({ length: 10 }, () => jumpHosts.gate('gate', batch, logIn)))
    return dials
  }
  const seen = []
  for (now of [0, 999, 1000, 2999, 3000]) seen.push(await dialsOfTen())
  expect(seen).toEqual([1, 0, 1, 0, 1])

  failures.forgetNetwork()
  code = 'loginRefused'
  expect(await dialsOfTen()).toBe(1)
  failures.forgetNetwork()
  now += 1e9
  expect([await dialsOfTen(), await dialsOfTen(new Batch())]).toEqual([0, 1])
})

test('after waking, a jump connection is used again only if it cost a code', async () => {
  const jumpHosts = new JumpHosts(new Failures())
  const gate = (asks) =>
    jumpHosts.gate(asks, undefined, async () => ({
      hop: { asks },
      connection: { closed: new Promise(() => {}) },
    }))
  const [password, code] = [await gate('password'), await gate('code')]
  jumpHosts.retire()
  expect([(await gate('password')) === password, (await gate('code')) === code]).toEqual([false, true])
})

test('only a plain request for the password may be answered with a kept one', () => {
  expect(['Password: ', 'Password for ada@LAB.ORG:', 'Welcome\nLDAP Password: '].every(asksForPassword)).toBe(
    true,
  )
  expect(
    ["One-time password (OATH) for `ada':", 'Verification code: ', 'New password: ', 'Password + OTP:'].some(
      asksForPassword,
    ),
  ).toBe(false)
})

test('a password is sealed only when the admin says so and it is needed again, and goes when it is refused', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const keychain = {
    isAvailable: () => true,
    seal: (text) => Buffer.from(text).reverse(),
    open: (bytes) => bytes.reverse().toString(),
  }
  const prompter = (ask, chain = keychain) =>
    new Prompter(at('a'), 'ada@a', new Secrets(folder, chain), { ask, batch: new Batch() })
  async function keptAfter(remember, chain) {
    const first = prompter(async () => ({ text: 'hunter2', remember }), chain)
    await first.password()
    return [first.keep(), prompter().hasPassword]
  }
  expect(await keptAfter(false)).toEqual([false, false])
  expect(await keptAfter(true, { ...keychain, isAvailable: () => false })).toEqual([false, false])
  expect(await keptAfter(true)).toEqual([true, true])
  expect(readFileSync(join(folder, 'sealed.json'), 'utf8')).not.toMatch(/hunter2|aHVudGVyMg/)

  const unattended = prompter()
  expect(await unattended.password()).toBe('hunter2')
  await expect(unattended.password()).rejects.toThrow('wrongPassword')
  expect(prompter().hasPassword).toBe(false)
})

test('Electron’s stand-in for a missing keyring does not count as a keychain', () => {
  safeStorage.getSelectedStorageBackend
    .mockReturnValueOnce('basic_text')
    .mockReturnValueOnce('gnome_libsecret')
  expect([systemKeychain().isAvailable(), systemKeychain().isAvailable()]).toEqual([false, true])
})

test('a security key’s file is left to the system’s ssh', () => {
  const body = Buffer.from('openssh-key-v1\0\0\0\0\x1ask-ssh-ed25519@openssh.com').toString('base64')
  expect(
    foreignFormat(`-----BEGIN OPENSSH PRIVATE KEY-----\n${body}\n-----END OPENSSH PRIVATE KEY-----\n`),
  ).toBe('openssh')
})

test('a machine that restarted at another address is known by its hardware, and its clone is not', () => {
  const machine = (ssh, boot, card, namespace = 4026531836) => ({
    ssh,
    identity: parseIdentity(
      `boot ${boot}\nhostname gpu\nmachine 1\nnamespace pid:[${namespace}]\ninit 1:5\ncard ${card}\n`,
    ),
  })
  const known = { ...machine(at('10.0.0.1'), 'a', 'aa'), isConnected: false }
  expect(isSameMachine(machine(at('10.0.0.2'), 'b', 'aa'), known)).toBe(true)
  expect(isSameMachine(machine(at('10.0.0.2'), 'b', 'aa'), { ...known, isConnected: true })).toBe(false)
  expect(isSameMachine(machine(at('10.0.0.2'), 'b', 'bb'), known)).toBe(false)
  expect(isSameMachine(machine(at('10.0.0.1', 2222), 'b', 'aa'), known)).toBe(false)
  expect(isSameMachine(machine(at('10.0.0.2'), 'a', 'aa', 4026532000), known)).toBe(false)

  const isOther = (...found) => isOtherHardware(known.identity, machine(null, ...found).identity)
  expect([isOther('b', 'bb'), isOther('b', 'dongle\ncard aa'), isOther('a', 'bb')]).toEqual([
    true,
    false,
    false,
  ])
})

test('one private address behind two jump hosts is two machines', () => {
  const behind = (gate) => ({ ssh: { ...at('10.0.0.1'), via: [at(gate)] }, isConnected: true })
  expect([isSameMachine(behind('a'), behind('a')), isSameMachine(behind('a'), behind('b'))]).toEqual([
    true,
    false,
  ])
})

test('on a connection that cost a code, a shell waits for a free channel, and closing keeps the connection', async () => {
  const link = {
    openShell: vi.fn().mockRejectedValueOnce(new Refusal('channelRefused', {})).mockResolvedValue('shell'),
    close: vi.fn(),
  }
  const view = borrowed(link)
  expect(await view.openShell()).toBe('shell')
  view.close()
  expect(link.close).not.toHaveBeenCalled()
})
