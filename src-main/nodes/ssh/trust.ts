import { labelOf, type Hop } from '../../model/login'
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
    Promise.reject(new Refusal('hostKeyChanged', { host: labelOf(hop), fingerprint: fingerprintOf(key) })),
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
  const listed = await knownKeys(to.knownHostsFiles, to.knownAs)
  const expected = pinnedKey ? [pinnedKey] : listed.filter(({ revoked }) => !revoked).map(({ key }) => key)
  const objection = (key: string) =>
    listed.find((entry) =>
      entry.key === key ? entry.revoked : !pinnedKey && !entry.revoked && !expected.includes(key),
    )
  return {
    expected,
    accepts: (key) =>
      !objection(key) && (fingerprints.includes(fingerprintOf(key)) || (!insists && expected.includes(key))),
    async confirm(key) {
      const about = { host: labelOf(to.endpoint), fingerprint: fingerprintOf(key) }
      const file = objection(key)?.file
      if (file) throw new Refusal('knownHostsDiffers', { ...about, file })
      if (insists) throw new Refusal('fingerprintDiffers', about, 'fingerprint')
      if (!ask) throw new Refusal(pinnedKey ? 'hostKeyChanged' : 'hostKeyUnknown', about)
      if (!(await ask({ kind: pinnedKey ? 'changedHostKey' : 'newHostKey', ...about })))
        throw new Refusal('declined', {})
      expected.unshift(key)
    },
  }
}
