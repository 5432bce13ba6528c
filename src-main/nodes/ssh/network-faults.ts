import { BlockList, isIP } from 'node:net'
import { titleOf, type Endpoint } from '../../model/login'
import { Refusal } from '../../model/notices'

type NetworkError = Error & { code?: unknown; level?: string; address?: string; errors?: NetworkError[] }

function isOnLocalNetwork(address: string): boolean {
  if (!isIP(address)) return address.endsWith('.local') || !address.includes('.')
  const local = new BlockList()
  for (const range of [
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '169.254.0.0/16',
    'fc00::/7',
    'fe80::/10',
  ]) {
    const [network = '', bits] = range.split('/')
    local.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4')
  }
  return local.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4')
}

export function networkRefusal(error: NetworkError, to: Endpoint, platform = process.platform): Refusal {
  if (error instanceof Refusal) return error as Refusal
  const host = titleOf(to)
  // This is all that macOS tells an app that lacks the Local Network permission. Node.js may have tried several addresses.
  const isBlocked = ({ code, address }: NetworkError) =>
    code === 'EHOSTUNREACH' && isOnLocalNetwork(address ?? to.host)
  if (platform === 'darwin' && (error.errors ?? [error]).some(isBlocked))
    return new Refusal('localNetworkBlocked', { host }, 'target')
  if (error.code === 'ENOTFOUND' || error.code === 'EAI_AGAIN')
    return new Refusal('hostNotFound', { host }, 'target')
  if (error.code === 'ECONNREFUSED') return new Refusal('connectionRefused', { host }, 'target')
  if (typeof error.code === 'string' || error.level === 'client-socket' || error.level === 'client-timeout')
    return new Refusal('hostUnreachable', { host }, 'target')
  return new Refusal('notSsh', { host, detail: error.message }, 'target')
}

const CODES: [RegExp, string][] = [
  [/could not resolve|not known|name resolution/i, 'ENOTFOUND'],
  [/connection refused/i, 'ECONNREFUSED'],
  [/no route to host/i, 'EHOSTUNREACH'],
  [/timed out|unreachable|not responding/i, 'ETIMEDOUT'],
]

/** For a fault that another program has put into words. */
export function faultIn(words: string, to: Endpoint, platform = process.platform): Refusal | undefined {
  const code = CODES.find(([pattern]) => pattern.test(words))?.[1]
  return code ? networkRefusal(Object.assign(new Error(words), { code }), to, platform) : undefined
}

export function tunnelRefusal(words: string, isProhibited: boolean, jump: Endpoint, to: Endpoint): Refusal {
  const host = titleOf(to)
  if (isProhibited)
    return new Refusal('jumpForbids', { host, jump: titleOf({ ...jump, isJump: false }) }, 'target')
  // It was the jump host that dialled, so this computer's permissions play no part.
  return faultIn(words, to, 'linux') ?? new Refusal('hostUnreachable', { host }, 'target')
}
