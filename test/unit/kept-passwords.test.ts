import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import ssh2 from 'ssh2'
import { expect, onTestFinished, test } from 'vitest'
import { accountOf } from '../../src-main/model/login'
import { Secrets } from '../../src-main/nodes/ssh/keychain'
import { OwnKey } from '../../src-main/nodes/ssh/keys'
import { passwordName } from '../../src-main/nodes/ssh/prompter'
import { SshClient } from '../../src-main/nodes/ssh/ssh-client'

/** A client whose keychain holds a password for each of the accounts. */
function clientKnowing(...accounts) {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const secrets = new Secrets(folder, { isAvailable: () => true, seal: Buffer.from, open: String })
  for (const account of accounts) secrets.keep(passwordName(account), 'right', true)
  const kept = () => accounts.map((account) => secrets.isRemembered(passwordName(account)))
  return { client: new SshClient(new OwnKey(folder), secrets), kept }
}

// OpenSSH cannot be made to vanish at just this step.
test.each([
  ['hangs up on it', (_, connection) => connection._sock.end(), 'connectionLost', true],
  ['refuses it', (context) => context.reject(['password']), 'wrongPassword', false],
])('a kept password is dropped only by a refusal: a server that %s', async (_, onPassword, code, isKept) => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
    type: 'sec1',
    format: 'pem',
  })
  const server = new ssh2.Server({ hostKeys: [key] }, (connection) =>
    connection
      .on('error', () => {})
      .on('authentication', (context) =>
        context.method === 'password' ? onPassword(context, connection) : context.reject(['password']),
      ),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const hostKey = ssh2.utils.parseKey(key).getPublicSSH().toString('base64')
  const hop = { host: '127.0.0.1', port: server.address().port, user: 'lab', hostKey }
  const { client, kept } = clientKnowing(accountOf(hop))

  await expect(client.returningLogin({ ...hop, login: { kind: 'none' }, asks: 'password' })).rejects.toThrow(
    code,
  )
  expect(kept()).toEqual([isKept])
})

test('a jump host’s password goes with its last node', () => {
  const [gate, a, b] = ['gate', 'a', 'b'].map((host) => ({ host, port: 22, user: 'lab' }))
  const { client, kept } = clientKnowing(accountOf(gate), accountOf(a, [gate]), accountOf(b, [gate]))
  client.keepPasswordsOf([{ ...b, via: [gate] }])
  expect(kept()).toEqual([true, false, true])
  client.keepPasswordsOf([])
  expect(kept()).toEqual([false, false, false])
})
