import { createHash, createHmac } from 'node:crypto'
import type { ServerHostKeyAlgorithm } from 'ssh2'
import { glob } from 'ssh-config'
import { readIfPresent } from './files'

export interface KnownKey {
  key: string
  file: string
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

/** A server has a key of each type. Asking first for a type that is known keeps it from looking changed. */
export function algorithmsPreferring(keys: string[]): ServerHostKeyAlgorithm[] {
  const types = keys.map(typeOf)
  const isKnown = (algorithm: string) => types.includes(algorithm.includes('rsa') ? 'ssh-rsa' : algorithm)
  return ALGORITHMS.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)))
}

function namesHost(patterns: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(patterns) ?? []
  if (salt === undefined) return glob(patterns.toLowerCase(), name)
  return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash
}

/** What known_hosts files say about one host, in the format of sshd(8). */
export async function knownKeys(files: string[], name: string): Promise<KnownKey[]> {
  const found: KnownKey[] = []
  for (const file of files) {
    for (const line of (await readIfPresent(file))?.split('\n') ?? []) {
      const [, revoked, patterns, key] = /^\s*(@revoked\s+)?([^#@\s]\S*)\s+\S+\s+(\S+)/.exec(line) ?? []
      if (patterns && key && namesHost(patterns, name))
        found.push({ key, file, revoked: revoked !== undefined })
    }
  }
  return found
}
