import { Refusal } from './notices'

export const ONBOARDING_STEPS = ['connect', 'check', 'deploy', 'reading', 'testJob'] as const
/** Only some machines need their logout tried. */
export type OnboardingStep = (typeof ONBOARDING_STEPS)[number] | 'logout'

export type Question =
  | { kind: 'newHostKey' | 'changedHostKey'; host: string; fingerprint: string }
  | { kind: 'password'; host: string; user: string; again: boolean }
  | { kind: 'passphrase'; file: string; again: boolean }

/** Resolves to null if the person declines. Any text accepts a host key. */
export type Ask = (question: Question) => Promise<string | null>

export interface Target {
  user?: string
  host: string
  port?: number
}

export function parsePort(text: string, field = 'port'): number {
  const port = /^\d+$/.test(text.trim()) ? Number(text) : 0
  if (port < 1 || port > 65_535) throw new Refusal('badPort', { text }, field)
  return port
}

/** Reads `host`, `user@host`, `user@host:port` and `user@[::1]:port`, also as a pasted `ssh -p PORT …` line. */
export function parseTarget(text: string): Target {
  const option = /(?:^|\s)-p\s*(\S+)/.exec(text)
  const address = text
    .replace(option?.[0] ?? '', '')
    .trim()
    .replace(/^ssh(\s+|:\/\/)/, '')
  const [, user, bracketed, named, port = option?.[1], bareIpv6] =
    /^(?:(\S+)@)?(?:(?:\[([\w:.%]+)\]|([\p{L}\p{N}_.-]+))(?::(\w*))?|([\da-f]*:[\w:.%]+))$/iu.exec(address) ??
    []
  const host = bracketed ?? named ?? bareIpv6
  if (host === undefined) throw new Refusal('badTarget', { text }, 'target')
  return { user, host, port: port === undefined ? undefined : parsePort(port, 'target') }
}
