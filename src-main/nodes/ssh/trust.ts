import { titleOf, type Hop } from '../../model/login'
import { Refusal } from '../../model/notices'
import type { Ask } from '../../model/onboarding'
import type { Destination } from './destination'
import { fingerprintOf, knownKeys } from './host-keys'

/** Which host keys may be sent credentials. */
export interface Trust {
  expected: string[]
  accepts(key: string): boolean
  /** For a key that it does not accept yet. Throws unless the admin confirms it. */
  confirm(key: string): Promise<void>
}

export const pinnedTrust = (hop: Hop): Trust => ({
  expected: [hop.hostKey],
  accepts: (key) => key === hop.hostKey,
  confirm: (key) =>
    Promise.reject(new Refusal('hostKeyChanged', { host: titleOf(hop), fingerprint: fingerprintOf(key) })),
})

export const parseFingerprints = (text = ''): string[] =>
  (text.match(/[^\s,]+/g) ?? []).map((each) => each.replace(/^(sha256:)?/i, 'SHA256:').replace(/=$/, ''))

export interface Evidence {
  /** The key that it had before, which counts for more than known_hosts. */
  pinnedKey: string | undefined
  fingerprints: string[]
  /** The fingerprints can be meant for no other server, so any other key is refused. */
  insists: boolean
  ask: Ask | undefined
}

export async function firstTrust(
  to: Destination,
  { pinnedKey, fingerprints, insists, ask }: Evidence,
): Promise<Trust> {
  const listed = await knownKeys(to, to.knownAs)
  // A key under the bare name may be that of another port, so it can vouch for this one but not contradict it.
  const bare = listed.length === 0 && to.alsoKnownAs ? await knownKeys(to, to.alsoKnownAs) : []
  const all = [...listed, ...bare]
  const expected = pinnedKey ? [pinnedKey] : all.filter(({ revoked }) => !revoked).map(({ key }) => key)
  const objection = (key: string) =>
    all.find((entry) => entry.revoked && entry.key === key) ??
    (pinnedKey || expected.includes(key) ? undefined : listed.find(({ revoked }) => !revoked))
  return {
    expected,
    accepts: (key) =>
      !objection(key) && (fingerprints.includes(fingerprintOf(key)) || (!insists && expected.includes(key))),
    async confirm(key) {
      const about = { host: titleOf(to.endpoint), fingerprint: fingerprintOf(key) }
      const entry = objection(key)
      if (entry) {
        const knownAs = entry.file && !entry.revoked ? to.knownAs : undefined
        throw new Refusal('knownHostsDiffers', { ...about, file: entry.file ?? 'KnownHostsCommand', knownAs })
      }
      if (insists) throw new Refusal('fingerprintDiffers', about, 'fingerprint')
      if (!ask) throw new Refusal(pinnedKey ? 'hostKeyChanged' : 'hostKeyUnknown', about)
      if (!(await ask({ kind: pinnedKey ? 'changedHostKey' : 'newHostKey', ...about })))
        throw new Refusal('declined', {})
      expected.unshift(key)
    },
  }
}
