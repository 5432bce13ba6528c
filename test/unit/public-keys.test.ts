import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { splitWords } from '../../src-main/cli/words'
import { quotedWords } from '../../src-main/model/command'
import { readPublicKeys } from '../../src-main/nodes/ssh/public-keys'

const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
afterAll(() => rmSync(folder, { recursive: true }))

const keygen = (args, input) =>
  execFileSync('ssh-keygen', args, { cwd: folder, input, stdio: 'pipe' }).toString()
const read = (name) => readFileSync(join(folder, name), 'utf8')

function made(type, bits) {
  keygen(['-q', '-t', type, '-b', bits, '-N', '', '-C', 'Ada at home', '-f', type + bits])
  return read(`${type + bits}.pub`).trim()
}

function fieldsOf(line) {
  const fields = []
  for (let rest = Buffer.from(line.split(' ')[1], 'base64'); rest.length > 0;) {
    fields.push(rest.subarray(4, 4 + rest.readUInt32BE()))
    rest = rest.subarray(4 + rest.readUInt32BE())
  }
  return fields
}

function lineOf(...fields) {
  const sized = fields.map((field) => [
    Buffer.from([0, 0, field.length >> 8, field.length]),
    Buffer.from(field),
  ])
  return `${fields[0]} ${Buffer.concat(sized.flat()).toString('base64')} Ada at home`
}

const [ed25519, rsa, ecdsa] = [made('ed25519', '256'), made('rsa', '2048'), made('ecdsa', '256')]
const asSecurityKey = (line) =>
  lineOf(`sk-${line.split(' ')[0]}@openssh.com`, ...fieldsOf(line).slice(1), 'ssh:')

function expected(line) {
  const [type, key] = line.split(' ')
  return { type, key, fingerprint: keygen(['-lf', '-'], line).split(' ')[1], comment: 'Ada at home' }
}

test('every kind of key gets the fingerprint that ssh-keygen gives it', () => {
  const lines = [ed25519, rsa, ecdsa, made('ecdsa', '384'), made('ecdsa', '521')]
  lines.push(asSecurityKey(ed25519), asSecurityKey(ecdsa))
  expect(readPublicKeys([...lines, '', '# again', rsa].join('\r\n'))).toEqual(lines.map(expected))
})

test.each(
  Object.entries({
    'with a byte order mark': (line) => `\ufeff${line}\r\n`,
    'as PowerShell saves it': (line) => Buffer.from(`\ufeff${line}\r\n`, 'utf16le').toString(),
    'with stray spaces': (line) => `  ${line.replace(' ', ' \t\u00a0')}  `,
    'wrapped by a mail program': (line) => line.replace(/ \S+/, (key) => key.replace(/.{1,50}/g, '\n> $&')),
    'below a prompt': (line) => `$ cat ~/.ssh/id.pub\n${line}\n$ `,
    'with options': (line) => `command="sh -c \\"id\\"",environment="A=b",pty ${line}`,
    'as PuTTY saves it': (line) =>
      [
        ...['---- BEGIN SSH2 PUBLIC KEY ----', 'Comment: "Ada at \\', 'home"'],
        ...line.split(' ')[1].match(/.{1,64}/g),
        '---- END SSH2 PUBLIC KEY ----',
      ].join('\r\n'),
  }),
)('a key is read %s', (_, saved) => {
  for (const line of [ed25519, rsa]) expect(readPublicKeys(saved(line))).toEqual([expected(line)])
})

test('what is no usable public key is refused, with the cause', () => {
  keygen(['-q', '-s', 'rsa2048', '-I', 'ada', 'ed25519256.pub'])
  const [type, exponent, modulus] = fieldsOf(rsa)
  const [curveType, curve, point] = fieldsOf(ecdsa)
  const cases = [
    [read('ed25519256'), 'privateKeyGiven'],
    ['PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none', 'privateKeyGiven'],
    [read('ed25519256-cert.pub'), 'certificateGiven'],
    [`cert-authority ${rsa}`, 'certificateGiven'],
    [lineOf('ssh-dss', 'p', 'q', 'g', 'y'), 'weakKey'],
    [made('rsa', '1024'), 'weakKey'],
    ['', 'notAPublicKey'],
    [`# ${ed25519}`, 'notAPublicKey'],
    [expected(rsa).fingerprint, 'notAPublicKey'],
    [`${ed25519}\n${rsa.slice(0, 200)}`, 'notAPublicKey'],
    [ed25519.replace('ssh-ed25519', 'ssh-rsa'), 'notAPublicKey'],
    [lineOf(...fieldsOf(ed25519), 'more'), 'notAPublicKey'],
    [lineOf(curveType, curve, Buffer.from(point).fill(1, 1, 9)), 'notAPublicKey'],
    // To sshd this is the same key, and it would have another fingerprint.
    [lineOf(type, exponent, Buffer.from([0, ...modulus])), 'notAPublicKey'],
  ]
  for (const [text, code] of cases) expect(() => readPublicKeys(text), text).toThrow(code)
})

test('the gate splits words as sh quotes them, and evaluates nothing', () => {
  const line = String.raw`submit  -- a\ b 'c "d"' "e \"f\" \$g \h" '' x'y'"z" $HOME ; | * $(id)`
  expect(splitWords(line)).toEqual([
    ...['submit', '--', 'a b', 'c "d"', 'e "f" $g \\h', '', 'xyz'],
    ...['$HOME', ';', '|', '*', '$(id)'],
  ])
  for (const open of ["it's", 'a "b', 'a\\']) expect(splitWords(open)).toBeUndefined()
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'a \n\t\'"\\$中') })), (words) => {
      expect(splitWords(quotedWords(words))).toEqual(words)
    }),
  )
})
