// Members at a real sshd, with nothing but OpenSSH's own programs.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { connectionOver } from '../../src-main/transports/socket-client'
import { TestLab } from '../lab/lab'
import { hasAccounts, makeKey } from '../lab/machine'
import { outcome } from '../lab/members'
import { moveToStation, stationsOn } from '../lab/station'

const KEYS = '.ssh/authorized_keys'
const OTHER_LINES = '# kept by hand\r\n\nfrom="10.0.0.1" ssh-ed25519 AAAAodd  spaced\n'
let lab, hub, linesBefore

const keyOf = (name) => join(lab.home, name)

function start(program, name, ...args) {
  const options = [
    'UserKnownHostsFile=/dev/null',
    'StrictHostKeyChecking=no',
    'LogLevel=INFO',
    'BatchMode=yes',
  ]
  options.push(
    'IdentitiesOnly=yes',
    'ExitOnForwardFailure=yes',
    `Port=${hub.port}`,
    `IdentityFile=${keyOf(name)}`,
  )
  const child = spawn(program, ['-F', 'none', ...options.map((option) => `-o${option}`), ...args], {
    env: lab.env,
    cwd: lab.home,
  })
  lab.cleanups.push(() => child.kill())
  child.stdin.on('error', () => {})
  const all = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return Object.assign(child, { done: all.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) })
}

const HUB = 'lab@127.0.0.1'
function run(program, name, args, input = '') {
  const child = start(program, name, ...args)
  child.stdin.end(input)
  return child.done
}
const ssh = (name, line, input) => run('ssh', name, ['--', HUB, line], input)
async function expectAllRefused(lines, ...how) {
  const results = await Promise.all(lines.map((line) => ssh('ada', ...[line].flat())))
  expect(results).toMatchObject(lines.map(() => refusedWith(...how)))
}
const gates = () => hub.running(/gate\.cjs SHA256/)
const refusedWith = (words, code = 1) => ({ code, stdout: '', stderr: expect.stringContaining(words) })

async function addMember(name) {
  makeKey(keyOf(name))
  await lab.json('member', 'add', name, '--key', `${keyOf(name)}.pub`)
}

describe.skipIf(!hasAccounts)('the gate', () => {
  beforeAll(async () => {
    lab = await new TestLab().serve()
    await addMember('early')
    hub = await moveToStation(lab, 'hub', { machine: { sshd: ['Subsystem sftp internal-sftp'] } })
    await lab.node('desk')
    await lab.call('nodes.shareAccount', { name: 'desk', shared: true })
    await vi.waitUntil(() => hub.read(KEYS).includes('restrict,command='), { timeout: 30_000 })
    hub.write(KEYS, (linesBefore = hub.read(KEYS).replace(/^restrict.*\n/m, '') + OTHER_LINES))
    hub.write('private.yaml', 'command: echo s3cret')
    for (const name of ['ada', 'bo']) await addMember(name)
  })
  afterAll(() => lab.close())

  test('runs a member’s commands as that member', async () => {
    const submitted = await ssh('ada', `submit --memory 64M -- printf '%s|' "a b" $HOME ';' >out`)
    const id = Number(submitted.stdout)
    expect(await ssh('ada', `labyard wait ${id}`)).toMatchObject({ code: 0 })
    expect(await ssh('ada', `logs -f ${id}`)).toMatchObject({ code: 0, stdout: 'a b|$HOME|;|>out|' })
    expect(JSON.parse((await ssh('early', 'list --json')).stdout)).toMatchObject([
      { id, member: 'ada', name: '' },
    ])

    const script = await ssh('bo', '--json submit --hold --script - one', '#!/bin/sh\r\necho $1\r\n')
    const file = await ssh('bo', 'submit --json --hold --file -', 'command: echo hi')
    expect(
      await Promise.all([script, file].map(({ stdout }) => lab.job(JSON.parse(stdout).id))),
    ).toMatchObject([
      { member: 'bo', spec: { command: { shell: '#!/bin/sh\necho $1\n', args: ['one'] } } },
      { member: 'bo', spec: { command: { shell: 'echo hi' } } },
    ])

    expect((await ssh('bo', 'enrol bo')).stdout).toContain('authorized_keys')
    expect(await ssh('bo', `logs ${id}`)).toMatchObject(refusedWith(`ob ${id}`))
    expect(await ssh('bo', 'submit --as ada -- true')).toMatchObject(refusedWith('admin'))
    expect(await ssh('bo', "submit -- echo it's")).toMatchObject(refusedWith('quote is not closed', 2))
  })

  test('gives no shell, terminal, file transfer or forwarding', async () => {
    const typed = 'touch ~/escaped\n'
    const terminal = await run('ssh', 'ada', ['-tt', HUB], typed)
    expect(terminal.stderr).toContain('PTY allocation request failed')
    expect(await run('ssh', 'ada', ['-T', HUB], typed)).toMatchObject({
      stdout: expect.stringContaining('no shell'),
    })
    await expectAllRefused(
      ['sh', 'status; touch ~/escaped', 'exec sh; touch ~/escaped'],
      'unknown command',
      2,
    )
    expect(await ssh('ada', 'exec sh', typed)).toMatchObject({ stdout: '\nlabyard-gate\n' })

    writeFileSync(join(lab.home, 'escaped'), '')
    expect(await run('scp', 'ada', ['-O', 'escaped', `${HUB}:`])).toMatchObject(refusedWith('takes no scp'))
    expect(await run('sftp', 'ada', ['-b', '-', HUB], 'put escaped\n')).toMatchObject(
      refusedWith('closed', 255),
    )
    expect(hub.read('escaped')).toBeUndefined()

    expect(await run('ssh', 'ada', ['-W', `127.0.0.1:${hub.port}`, HUB])).toMatchObject(
      refusedWith('prohibited', 255),
    )
    const [near, adminsSocket] = [join(lab.home, 'near'), hub.read(`${stationsOn(hub)[0]}/data/endpoint`)]
    const forwarding = start('ssh', 'ada', '-N', '-L', `${near}:${adminsSocket}`, HUB)
    await expect.poll(() => existsSync(near)).toBe(true)
    const client = connectionOver(connect(near))
    expect(await outcome(client.call('lab.status', {}))).toBe('controllerGone')
    await expect.poll(() => hub.log).toContain('refused streamlocal port forward')
    forwarding.kill()
    for (const listened of ['0', '/home/lab/back.socket'])
      expect(await run('ssh', 'ada', ['-N', '-R', `${listened}:127.0.0.1:${hub.port}`, HUB])).toMatchObject({
        code: 255,
      })
  })

  test('reads and writes none of the account’s files', async () => {
    const saved = { name: 'attached', job: { command: { shell: 'ls' }, folder: '/home/lab' } }
    const request = { jsonrpc: '2.0', method: 'call', params: { method: 'templates.save', input: saved } }
    await ssh('ada', 'exec sh', `\nlabyard-client\n${JSON.stringify(request)}\n`)
    const refusals = [
      ...['--script', '--file', '--csv', '--upload'].map((option) => [
        `submit --dry-run ${option} private.yaml -- true`,
      ]),
      ['submit --file -', 'command: ls\nupload: .'],
      ['submit --file -', 'script: private.yaml'],
      ['submit --template attached'],
      ['queue import private.yaml'],
      ['member key add ada private.yaml'],
    ]
    await lab.call('members.update', { name: 'ada', admin: true })
    await expectAllRefused(refusals, 'cannot reach your files')
    await expectAllRefused(
      ['download 1 here', 'diagnostics here', '--json node add --local'],
      'does not work over',
    )
  })

  test('takes no key that opens the account already, or is Labyard’s', async () => {
    const { keys } = await lab.call('nodes.ways')
    const add = (key) => outcome(lab.call('members.addKeys', { name: 'ada', keys: key }))
    expect(await Promise.all([lab.publicKey, ...keys].map(add))).toEqual([
      'keyOpensAccount',
      ...['keyIsLabyards', 'keyIsLabyards'],
    ])
  })

  test('lets no agent in, and ends a command whose client has gone', async () => {
    const socket = join(lab.home, 'agent')
    const agent = spawn('ssh-agent', ['-D', '-a', socket])
    lab.cleanups.push(() => agent.kill())
    await expect.poll(() => existsSync(socket)).toBe(true)
    const waiting = start(
      'ssh',
      'ada',
      `-oForwardAgent=${socket}`,
      HUB,
      `wait ${await lab.submit('true', { held: true })}`,
    )
    await expect.poll(() => gates().length).toBe(1)
    const [{ pid }] = gates()
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('SSH_AUTH_SOCK')
    waiting.kill('SIGKILL')
    await expect.poll(gates).toEqual([])
  })

  test('cuts a removed member off at once, and leaves the other lines as they were', async () => {
    const id = await lab.submit('echo begun; sleep 600', { member: 'ada' })
    const [following, waiting] = [`logs -f ${id}`, `wait ${id}`].map((line) => start('ssh', 'ada', HUB, line))
    const app = start('ssh', 'ada', HUB, 'exec sh')
    app.stdin.write('\nlabyard-client\n')
    await Promise.all([following, app].map(({ stdout }) => once(stdout, 'readable')))
    await expect.poll(() => gates().length).toBe(3)

    const [{ fingerprint }] = await lab.json('member', 'key', 'list', 'ada')
    await lab.json('member', 'key', 'remove', 'ada', fingerprint)
    for (const { done } of [following, waiting])
      expect(await done).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('No lab there knows your key'),
      })
    expect((await app.done).stdout).toContain('unknownKey')
    expect(await ssh('ada', 'list')).toMatchObject(refusedWith('Permission denied', 255))

    const stale = hub.read(KEYS)
    for (const name of ['bo', 'early']) await lab.json('member', 'remove', name, '--cancel-jobs')
    expect(hub.read(KEYS)).toBe(linesBefore)
    hub.write(KEYS, stale)
    expect(await ssh('bo', 'list')).toMatchObject(refusedWith('No lab there knows your key'))
  })
})
