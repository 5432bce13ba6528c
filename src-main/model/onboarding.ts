import { labelOf, placeOf, type SshAddress } from './login'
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
  /** Such as GitHub, which gives nobody a shell. */
  isCodeHost: boolean
}

export interface ListedHost {
  alias: string
  host: string
  port: number
  user: string
  via: string | null
}

export function hostsBeside(
  hosts: ListedHost[],
  nodes: { name: string; ssh: SshAddress | null }[],
): ConfiguredHost[] {
  return hosts.map(({ alias, host, port, user, via }) => {
    const node = nodes.find(
      ({ ssh }) => ssh?.source?.target === alias || (!via && placeOf(ssh) === placeOf({ host, port })),
    )
    return {
      alias,
      address: `${user}@${labelOf({ host, port })}`,
      via,
      node: node?.name ?? null,
      isCodeHost: user === 'git',
    }
  })
}

export interface Target {
  user?: string
  host: string
  port?: number
  keyFile?: string
  /** As in ProxyJump. */
  jumps?: string
}

/** ssh puts names into the shell commands of its configuration, so none may hold shell syntax or look like an option. */
const USER = /^[\p{L}\p{N}_](?:[\p{L}\p{N}_.@+:/-]|\\(?=[\p{L}\p{N}]))*$/u

export function parsePort(text: string, field = 'port'): number {
  const port = /^\d+$/.test(text.trim()) ? Number(text) : 0
  if (port < 1 || port > 65_535) throw new Refusal('badPort', { text }, field)
  return port
}

/** An alias may have parts, as `gate+gpu3`, `lab/gpu3`, `lab:gpu3` and `A100[new]` do. */
const NAME = /^[\p{L}\p{N}_.](?:[\p{L}\p{N}_.-]|[+/](?=[\p{L}\p{N}_])|:(?=[\p{L}_])|\[[\p{L}\p{N}_.-]+\])*$/u
const IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*(%\w+)?$/i
/** They shape a person's session, and not the login. */
const SESSION_FLAGS = /^-[AaCqTtvXxY]+$/
const FULL_PATH = /^([~/\\]|[a-z]:)/i

export const isIpAddress = (text: string): boolean => IPV6.test(text) || /^\d+(\.\d+){3}$/.test(text)

/** Splits at spaces outside quotes. */
export const argumentsIn = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/(["'])(.*?)\1/g, '$2'))

function sshLine(text: string): { options: Partial<Record<string, string>>; rest: string[] } {
  const words = argumentsIn(text.trim().replace(/^ssh\s/, ''))
  const options: Record<string, string> = {}
  const rest = []
  for (let word; (word = words.shift()) !== undefined;) {
    const [, letter, joined] = /^-([plJi])(.*)/.exec(word) ?? []
    if (letter) options[letter] ??= joined || (words.shift() ?? '')
    else if (!/^-\w/.test(word)) rest.push(word)
    else if (!SESSION_FLAGS.test(word)) throw new Refusal('sshOption', { option: word.slice(0, 2) }, 'target')
  }
  return { options, rest }
}

/** Reads `host`, `user@host`, `user@host:port` and `user@[::1]:port`, also in an ssh line with -p, -l, -i and -J. */
export function parseTarget(text: string): Target {
  const { options, rest } = sshLine(text)
  const { i: keyFile, J: jumps } = options
  const [, user = options.l, place = ''] = /^(?:ssh:\/\/)?(?:(.+)@)?(.*)$/.exec(rest.join(' ')) ?? []
  const [, bracketed, named, port = options.p] = IPV6.test(place)
    ? [place, place]
    : (/^(?:\[([\w:.%]+)\]|(.+?))(?::(\d\w*|))?$/.exec(place) ?? [])
  const host = bracketed ?? named ?? ''
  if (!(NAME.test(host) || IPV6.test(host)) || (user !== undefined && !USER.test(user)))
    throw new Refusal('badTarget', { text }, 'target')
  // The controller has another current folder than the terminal that the line comes from.
  if (keyFile !== undefined && !FULL_PATH.test(keyFile))
    throw new Refusal('relativeKeyFile', { file: keyFile }, 'target')
  return { user, host, port: port === undefined ? undefined : parsePort(port, 'target'), keyFile, jumps }
}
