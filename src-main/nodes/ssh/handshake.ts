import ssh2, {
  type AnyAuthMethod,
  type Client,
  type ClientErrorExtensions,
  type ConnectConfig,
  type ParsedKey,
} from 'ssh2'
import type { Login } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Link, Shell } from '../agent/shell'
import { gatheringSocket } from './gathering-socket'
import { algorithmsPreferring, fingerprintOf } from './host-keys'

export interface Endpoint {
  host: string
  port: number
  user: string
}

/** `login` is how to come back with it, and is missing where it holds something that was typed. */
export type Credential = { login?: Login } & ({ key: ParsedKey } | { agent: string } | { password: string })

export type Handshake =
  | { outcome: 'connected'; link: Link; credential: Credential | undefined }
  | { outcome: 'refused'; takesPassword: boolean }

const HANDSHAKE_DEADLINE_MS = 15_000
const KEEPALIVE = { keepaliveInterval: 10_000, keepaliveCountMax: 3 }
/** Every login shell reads this alike. All else travels on standard input. */
const REMOTE_COMMAND = 'exec sh'

export const labelOf = ({ host, port }: Endpoint): string =>
  port === 22 ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`

function authMethod(credential: Credential, username: string, offered: string[]): AnyAuthMethod {
  if ('key' in credential) return { type: 'publickey', username, key: credential.key }
  if ('agent' in credential) return { type: 'agent', username, agent: credential.agent }
  const { password } = credential
  if (offered.includes('password')) return { type: 'password', username, password }
  // Servers that leave passwords to PAM ask this way. The password is given once, to one hidden prompt.
  const answers = [password]
  return {
    type: 'keyboard-interactive',
    username,
    prompt: (_name, _instructions, _language, prompts, finish) =>
      finish(prompts.map(({ echo }) => (echo ? '' : (answers.pop() ?? '')))),
  }
}

function networkRefusal(error: NodeJS.ErrnoException & ClientErrorExtensions, host: string): Refusal {
  if (error.code === 'ENOTFOUND' || error.code === 'EAI_AGAIN')
    return new Refusal('hostNotFound', { host }, 'target')
  if (error.code === 'ECONNREFUSED') return new Refusal('connectionRefused', { host }, 'target')
  if (error.level === 'client-socket' || error.level === 'client-timeout') {
    return new Refusal('hostUnreachable', { host }, 'target')
  }
  return new Refusal('notSsh', { host, detail: error.message }, 'target')
}

function linkOver(client: Client): Link {
  let cause = 'the node closed it'
  client.on('error', (error) => (cause = error.message))
  const openShell = () =>
    new Promise<Shell>((resolve, reject) => {
      client.exec(REMOTE_COMMAND, (error, stream) => {
        if (error) return reject(error)
        stream.on('error', (streamError: Error) => (cause = streamError.message))
        resolve({
          input: stream,
          output: stream,
          errors: stream.stderr,
          onClose: (listener) => stream.on('close', () => listener(cause)).on('end', () => listener(cause)),
          close: () => stream.close(),
        })
      })
    }).catch((error: Error) => {
      // Only a refusal by the server has a reason.
      throw 'reason' in error
        ? new Refusal('channelRefused', {})
        : new Refusal('connectionLost', { detail: error.message })
    })
  return { openShell, close: () => client.end().destroy() }
}

function dial(
  client: Client,
  { host, port, user }: Endpoint,
  knownKeys: string[],
  config: ConnectConfig,
): void {
  const algorithms = { serverHostKey: algorithmsPreferring(knownKeys) }
  client.connect({
    sock: gatheringSocket(host, port),
    username: user,
    algorithms,
    readyTimeout: HANDSHAKE_DEADLINE_MS,
    ...KEEPALIVE,
    ...config,
  })
}

/** Learns a server's host key and hangs up. */
export function presentedHostKey(endpoint: Endpoint, knownKeys: string[]): Promise<string> {
  const client = new ssh2.Client()
  return new Promise<string>((resolve, reject) => {
    client.on('error', (error) => reject(networkRefusal(error, labelOf(endpoint))))
    client.on('close', () => reject(networkRefusal(new Error('it hung up'), labelOf(endpoint))))
    const hostVerifier = (key: Buffer) => {
      resolve(key.toString('base64'))
      return false
    }
    dial(client, endpoint, knownKeys, { hostVerifier })
  }).finally(() => client.destroy())
}

/** One try at logging in. A server with any other key than `hostKey` is left before a credential is sent. */
export function handshake(
  endpoint: Endpoint,
  hostKey: string,
  credentials: Credential[],
): Promise<Handshake> {
  const username = endpoint.user
  const client = new ssh2.Client()
  const untried = [...credentials]
  let credential: Credential | undefined
  let offered: string[] | undefined

  return new Promise<Handshake>((resolve, reject) => {
    const refused = () => {
      const takesPassword = ['password', 'keyboard-interactive'].some((method) => offered?.includes(method))
      resolve({ outcome: 'refused', takesPassword })
    }
    const onError = (error: Error & ClientErrorExtensions) => {
      // A broken SSH agent is only one credential fewer.
      if (error.level === 'agent') return
      // A server that has seen too many keys hangs up instead of refusing.
      if (error.level === 'client-authentication' || /too many authentication/i.test(error.message)) refused()
      else reject(networkRefusal(error, labelOf(endpoint)))
      client.destroy()
    }
    client.on('error', onError)
    client.on('close', () =>
      reject(new Refusal('connectionLost', { detail: 'the node closed it during login' })),
    )
    client.on('ready', () => {
      resolve({ outcome: 'connected', link: linkOver(client.off('error', onError)), credential })
    })

    dial(client, endpoint, [hostKey], {
      // This must stay synchronous: ssh2 takes a returned promise for a yes.
      hostVerifier(key: Buffer): boolean {
        const presented = key.toString('base64')
        if (presented === hostKey) return true
        reject(
          new Refusal('hostKeyChanged', { host: labelOf(endpoint), fingerprint: fingerprintOf(presented) }),
        )
        return false
      },
      authHandler(methods: string[] | null) {
        if (methods === null) return { type: 'none', username }
        offered = methods
        credential = untried.shift()
        return credential ? authMethod(credential, username, offered) : false
      },
    })
  })
}
