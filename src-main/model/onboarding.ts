import { Refusal } from './notices'

export const ONBOARDING_STEPS = ['connect', 'check', 'deploy', 'reading', 'testJob'] as const
/** Only some machines need their logout tried. */
export type OnboardingStep = (typeof ONBOARDING_STEPS)[number] | 'logout'

interface Account {
  host: string
  user: string
}

export type Question =
  | { kind: 'newHostKey' | 'changedHostKey'; host: string; fingerprint: string }
  /** `canShare`: other machines are being added with this one. `canRemember`: there is a keychain. */
  | (Account & { kind: 'password'; again: boolean; canShare: boolean; canRemember: boolean })
  | { kind: 'passphrase'; file: string; again: boolean; canRemember: boolean }
  /** In the server's own words. The answer is used once. */
  | (Account & { kind: 'prompt'; text: string; echo: boolean; again: boolean })

export interface Choices {
  /** Once it has worked, try it on the other machines. */
  share?: boolean
  remember?: boolean
}
export type Answer = Choices & { text: string }

/** Resolves to null if the person declines. Any answer accepts a host key. */
export type Ask = (question: Question) => Promise<Answer | null>

/** A `Host` of an SSH configuration. */
export interface ConfiguredHost {
  alias: string
  address: string
  /** The jump hosts or the command that it is reached through. */
  via: string | null
  /** The node that it is already. */
  node: string | null
}

export interface Target {
  user?: string
  host: string
  port?: number
}

/** ssh puts names into the shell commands of its configuration, so none may hold shell syntax or look like an option. */
const USER = /^[\p{L}\p{N}_](?:[\p{L}\p{N}_.@+:/-]|\\(?=[\p{L}\p{N}]))*$/u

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
  if (host === undefined || host.startsWith('-') || (user !== undefined && !USER.test(user)))
    throw new Refusal('badTarget', { text }, 'target')
  return { user, host, port: port === undefined ? undefined : parsePort(port, 'target') }
}
