import { execFile } from 'node:child_process'
import { createHash, createHmac } from 'node:crypto'
import type { ServerHostKeyAlgorithm } from 'ssh2'
import { glob } from 'ssh-config'
import type { Destination } from './destination'
import { readIfPresent } from './files'

const COMMAND_DEADLINE_MS = 30_000

export interface KnownKey {
  key: string
  /** Missing for a line from KnownHostsCommand. */
  file: string | undefined
  revoked: boolean
}

/** As `ssh-keygen -l` prints it. Keys are passed around in base 64, as in known_hosts. */
export const fingerprintOf = (key: string): string =>
  `SHA256:${createHash('sha256').update(Buffer.from(key, 'base64')).digest('base64').replace(/=+$/, '')}`

export function typeOf(key: string): string {
  const blob = Buffer.from(key, 'base64')
  return blob.toString('latin1', 4, 4 + (blob[3] ?? 0))
}

const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  ...(['ssh-ed25519', 'ecdsa-sha2-nistp256', 'ecdsa-sha2-nistp384', 'ecdsa-sha2-nistp521'] as const),
  ...(['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'] as const),
]

const typeFor = (algorithm: string): string => algorithm.replace(/^rsa-sha2-\d+$/, 'ssh-rsa')

/** Those of the first of `types` come first, and those of none last. */
function inOrderOf<T>(types: string[], items: T[], typeOfItem: (item: T) => string): T[] {
  const rank = (item: T) => types.indexOf(typeOfItem(item)) + 1 || types.length + 1
  return items.toSorted((a, b) => rank(a) - rank(b))
}

/** A server has a key of each type. Asking first for a type that is known keeps it from looking changed. */
export const algorithmsPreferring = (keys: string[]): ServerHostKeyAlgorithm[] =>
  inOrderOf(keys.map(typeOf), ALGORITHMS, typeFor)

function namesHost(patterns: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(patterns) ?? []
  if (salt === undefined) return glob(patterns.toLowerCase(), name)
  return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash
}

/** In the format of sshd(8). */
function keysIn(text: string, name: string, file: string | undefined): KnownKey[] {
  return text.split('\n').flatMap((line) => {
    const [, revoked, patterns, key] = /^\s*(@revoked\s+)?([^#@\s]\S*)\s+\S+\s+(\S+)/.exec(line) ?? []
    return patterns && key && namesHost(patterns, name) ? { key, file, revoked: revoked !== undefined } : []
  })
}

/** A command that fails knows no key, so the admin is asked. */
function outputOf([program, ...args]: string[]): Promise<string> {
  if (!program) return Promise.resolve('')
  const options = { timeout: COMMAND_DEADLINE_MS, maxBuffer: 2 ** 26, windowsHide: true }
  return new Promise((resolve) => {
    execFile(program, args, options, (error, output) => resolve(error ? '' : output)).stdin?.end()
  })
}

/** What known_hosts files and KnownHostsCommand say about a name, in the order of HostKeyAlgorithms. */
export async function knownKeys(to: Destination, name: string): Promise<KnownKey[]> {
  const found: KnownKey[] = []
  for (const file of to.knownHostsFiles) found.push(...keysIn((await readIfPresent(file)) ?? '', name, file))
  found.push(...keysIn(await outputOf(to.knownHostsCommand), name, undefined))
  return inOrderOf([...to.hostKeyAlgorithms, ...ALGORITHMS].map(typeFor), found, ({ key }) => typeOf(key))
}
