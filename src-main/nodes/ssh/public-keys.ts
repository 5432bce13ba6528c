// Reads public keys as people pass them on. ssh2's parser knows no security keys, and overlooks what follows a key.
import { createPublicKey } from 'node:crypto'
import type { MemberKey } from '../../model/members'
import { Refusal } from '../../model/notices'
import { fingerprintOf, typeOf } from './host-keys'

const LEAST_RSA_BITS = 2048
const MOST_RSA_BITS = 16_384
const LONGEST_COMMENT = 200
const MOST_QUOTED = 30

const TYPE = String.raw`(?:sk-)?(?:ssh|ecdsa)-[\w@.-]+`
/** Every key's base 64 starts with the length of its type. */
const KEY_START = new RegExp(String.raw`(?<![\w@.-])${TYPE}(?=\s[\s>]*AAAA)`, 'g')
const RFC_4716 = /-+ ?BEGIN SSH2 PUBLIC KEY ?-+([^]*?)-+ ?END SSH2 PUBLIC KEY ?-+/g

/** A key is a row of fields, each after its length. */
function fieldsIn(blob: Buffer): Buffer[] | undefined {
  const fields: Buffer[] = []
  let at = 0
  while (at + 4 <= blob.length) fields.push(blob.subarray(at + 4, (at += 4 + blob.readUInt32BE(at))))
  return at === blob.length ? fields : undefined
}

function isOnCurve(bits: string, curve: Buffer, point: Buffer): boolean {
  const middle = (point.length + 1) / 2
  const [x, y] = [point.subarray(1, middle), point.subarray(middle)].map((half) => half.toString('base64url'))
  try {
    createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: `P-${bits}`, x, y } })
    return curve.toString() === `nistp${bits}` && point[0] === 4
  } catch {
    return false
  }
}

/** sshd overlooks needless zeros, by which one key could have two fingerprints. */
const isShortest = ([first = 0, second = 0]: Buffer): boolean => (first === 0 ? second >= 128 : first < 128)

function isSoundRsa(exponent: Buffer, modulus: Buffer): boolean {
  const bits = BigInt(`0x0${modulus.toString('hex')}`).toString(2).length
  if (bits < LEAST_RSA_BITS) throw new Refusal('weakKey', { kind: `${bits}-bit RSA` }, 'keys')
  return bits <= MOST_RSA_BITS && [exponent, modulus].every(isShortest)
}

/** False for a key that is cut short, too. */
function isWhole(type: string, key: string): boolean {
  const blob = Buffer.from(key, 'base64')
  const [name, ...fields] = fieldsIn(blob) ?? []
  if (name?.toString() !== type || blob.toString('base64') !== key) return false
  // A security key ends with the name of its application.
  const [, held] = /^sk-(ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com$/.exec(type) ?? []
  const [first, second, ...more] = held ? fields.slice(0, -1) : fields
  const plain = held ?? type
  if (plain === 'ssh-ed25519') return first?.length === 32 && !second
  if (!first || !second || more.length > 0) return false
  const [, bits] = /^ecdsa-sha2-nistp(256|384|521)$/.exec(plain) ?? []
  return bits ? isOnCurve(bits, first, second) : plain === 'ssh-rsa' && isSoundRsa(first, second)
}

function notAKey(text: string): Refusal {
  const start = text.replace(/[\s\p{C}]+/gu, ' ').trim()
  const quoted = start.length > MOST_QUOTED ? `${start.slice(0, MOST_QUOTED)}…` : start
  return new Refusal('notAPublicKey', { text: quoted }, 'keys')
}

/** Mail and terminals wrap a long key, so words are joined until they make a whole one. */
function keyAfter(type: string, text: string): MemberKey {
  if (type.includes('-cert-')) throw new Refusal('certificateGiven', {}, 'keys')
  if (type === 'ssh-dss') throw new Refusal('weakKey', { kind: 'DSA' }, 'keys')
  let key = ''
  for (const { 0: word, index } of text.matchAll(/[\s>]*[A-Za-z\d+/=]+/gy)) {
    key += word.replace(/^[\s>]+/, '')
    if (key.length > MOST_RSA_BITS / 4) break
    if (!isWhole(type, key)) continue
    const [line = ''] = text.slice(index + word.length).split(/[\r\n]/, 1)
    const comment = line.replace(/\p{C}/gu, ' ').trim().slice(0, LONGEST_COMMENT)
    return { type, key, fingerprint: fingerprintOf(key), comment }
  }
  throw notAKey(type + text)
}

/** As PuTTYgen saves a public key. */
function lineFromRfc4716(block: string): string {
  const lines = block.replace(/\\\s*\n/g, '').split(/[\r\n]+/)
  const key = lines
    .filter((line) => !line.includes(':'))
    .join('')
    .replace(/\s/g, '')
  const [, comment = ''] = /^\s*Comment: *"?(.*?)"?\s*$/m.exec(lines.join('\n')) ?? []
  const line = `${typeOf(key)} ${key} ${comment}`
  if (line.search(KEY_START) !== 0) throw notAKey(key)
  return `\n${line}\n`
}

/** Whatever stands around the keys is dropped, such as the options of a line from authorized_keys. */
export function readPublicKeys(given: string): MemberKey[] {
  // UTF-16 that was read as UTF-8 has a zero after each letter of a key.
  const pasted = given.replace(/[\0\ufeff\ufffd\u200b]/g, '')
  if (/PRIVATE KEY|PuTTY-User-Key-File/.test(pasted)) throw new Refusal('privateKeyGiven', {}, 'keys')
  const text = pasted.replace(RFC_4716, (_, block: string) => lineFromRfc4716(block)).replace(/^\s*#.*/gm, '')
  if (/(^|[\s,@])cert-authority[\s,]/.test(text)) throw new Refusal('certificateGiven', {}, 'keys')
  const starts = [...text.matchAll(KEY_START)]
  if (starts.length === 0) throw notAKey(text)
  const keys = starts.map(({ 0: type, index }, at) =>
    keyAfter(type, text.slice(index + type.length, starts[at + 1]?.index)),
  )
  return [...new Map(keys.map((key) => [key.fingerprint, key])).values()]
}
