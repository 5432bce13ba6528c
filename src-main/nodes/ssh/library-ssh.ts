import type { Duplex } from 'node:stream'
import ssh2, { type AnyAuthMethod, type Client, type ClientErrorExtensions } from 'ssh2'
import { titleOf, type Endpoint, type Login } from '../../model/login'
import { Refusal } from '../../model/notices'
import type { Shell } from '../agent/shell'
import { Authentication, type Means } from './authentication'
import {
  HANDSHAKE_SECONDS,
  KEEPALIVE_SECONDS,
  KEEPALIVES_MISSED,
  LOGIN_STEP_MS,
  REMOTE_COMMAND,
  type Connection,
} from './handshake'
import { algorithmsPreferring } from './host-keys'
import { networkRefusal, tunnelRefusal } from './network-faults'
import { streamOver } from './streams'
import type { Trust } from './trust'

export type Attempt =
  | { outcome: 'connected'; connection: Connection; hostKey: string; login: Login; takesKeyAlone: boolean }
  /** It was left before any credential was sent. */
  | { outcome: 'stranger'; hostKey: string }
  | { outcome: 'system' | 'tooManyTries'; hostKey: string }
  | { outcome: 'refused'; takesPassword: boolean }
  /** The server hung up while a person was thinking. */
  | { outcome: 'late' }
  | { outcome: 'noCommonAlgorithm' }

const PROHIBITED = 1

function connectionOver(client: Client, endpoint: Endpoint): Connection {
  let cause = 'the node closed it'
  client.on('error', (error) => (cause = error instanceof Refusal ? 'its proxy ended' : error.message))
  const lost = (error: Error) => new Refusal('connectionLost', { detail: error.message })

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
      throw 'reason' in error ? new Refusal('channelRefused', {}) : lost(error)
    })

  const tunnel = (to: Endpoint) =>
    new Promise<Duplex>((resolve, reject) => {
      let isLate = false
      const deadline = setTimeout(() => {
        isLate = true
        reject(new Refusal('hostUnreachable', { host: titleOf(to) }, 'target'))
      }, HANDSHAKE_SECONDS * 1000).unref()
      client.forwardOut('127.0.0.1', 0, to.host, to.port, (error, channel) => {
        clearTimeout(deadline)
        if (error) return reject(error)
        const stream = streamOver(channel, channel, () => channel.close())
        channel.on('end', () => stream.push(null)).on('close', () => stream.destroy())
        stream.on('end', () => stream.destroy())
        if (isLate) stream.destroy()
        resolve(stream)
      })
    }).catch((error: Error) => {
      if (error instanceof Refusal) throw error
      throw 'reason' in error
        ? tunnelRefusal(error.message, error.reason === PROHIBITED, endpoint, to)
        : lost(error)
    })

  const closed = new Promise<void>((resolve) => client.on('close', resolve))
  return { openShell, tunnel, closed, close: () => client.end() }
}

/** One connection's worth of logging in with ssh2. */
export function attemptLogin(sock: Duplex, endpoint: Endpoint, trust: Trust, means: Means): Promise<Attempt> {
  const { user: username, keepaliveSeconds = KEEPALIVE_SECONDS } = endpoint
  const client = new ssh2.Client()
  const authentication = new Authentication(username, means)
  let hostKey = ''
  let isOver = false
  let deadline: NodeJS.Timeout | undefined
  let thinking: Promise<unknown> = Promise.resolve()

  return new Promise<Attempt>((resolve, reject) => {
    function settle(attempt: Attempt | Promise<Attempt> | Error): void {
      if (isOver) return
      isOver = true
      clearTimeout(deadline)
      if (attempt instanceof Error) reject(attempt)
      else resolve(attempt)
      if (!('connection' in attempt)) sock.destroy()
    }
    function expectReplyWithin(milliseconds: number): void {
      clearTimeout(deadline)
      deadline = setTimeout(() => {
        if (!means.prompter.isWaiting)
          settle(new Refusal('hostUnreachable', { host: titleOf(endpoint) }, 'target'))
      }, milliseconds)
    }
    function think<T>(work: Promise<T>, send: (result: T) => void): void {
      thinking = work
      work
        .then((result) => {
          if (isOver) return
          expectReplyWithin(LOGIN_STEP_MS)
          send(result)
        })
        .catch(settle)
    }
    function onFailure(error: Error & ClientErrorExtensions): void {
      // A broken SSH agent is only one credential fewer.
      if (error.level === 'agent') return
      if (means.prompter.isWaiting) settle(thinking.then(() => ({ outcome: 'late' })))
      else if (/too many authentication/i.test(error.message)) settle({ outcome: 'tooManyTries', hostKey })
      else if (/no matching/i.test(error.message)) settle({ outcome: 'noCommonAlgorithm' })
      // A server that hangs up on what was just typed has refused it. A kept password has worked before.
      else if (means.prompter.canAsk && /password|code/.test(means.prompter.asks ?? '') && !error.level)
        settle({ outcome: 'refused', takesPassword: true })
      else settle(networkRefusal(error, endpoint))
    }

    const prompts: AnyAuthMethod = {
      ...{ type: 'keyboard-interactive', username },
      prompt: (name, instructions, _language, asked, finish) =>
        think(authentication.answers([name, instructions].filter(Boolean).join('\n'), asked), finish),
    }
    client.on('error', onFailure)
    client.on('close', () =>
      onFailure(new Refusal('connectionLost', { detail: `${titleOf(endpoint)} closed it during login` })),
    )
    client.on('ready', () => {
      authentication.onSuccess()
      const { login, offered, hasSeveralSteps } = authentication
      const link = connectionOver(client, endpoint)
      const close = () => {
        link.close()
        sock.destroy()
      }
      const takesKeyAlone = offered.includes('publickey') && !hasSeveralSteps
      settle({ outcome: 'connected', connection: { ...link, close }, hostKey, login, takesKeyAlone })
    })

    expectReplyWithin(HANDSHAKE_SECONDS * 1000)
    client.connect({
      ...{ sock, username, readyTimeout: 0 },
      ...{ keepaliveInterval: keepaliveSeconds * 1000, keepaliveCountMax: KEEPALIVES_MISSED },
      algorithms: { serverHostKey: algorithmsPreferring(trust.expected) },
      // This must stay synchronous: ssh2 takes a returned promise for a yes.
      hostVerifier(key: Buffer): boolean {
        const presented = key.toString('base64')
        const isTrusted = trust.accepts(presented)
        if (isTrusted) hostKey = presented
        else settle({ outcome: 'stranger', hostKey: presented })
        return isTrusted
      },
      authHandler(
        offered: string[] | null,
        isPartial: boolean | null,
        send: (method: AnyAuthMethod) => void,
      ) {
        think(authentication.next(offered, isPartial === true), (next) => {
          if (next === 'system') settle({ outcome: 'system', hostKey })
          else if (next === 'refused')
            settle({ outcome: 'refused', takesPassword: authentication.takesPassword })
          else send(next.type === 'keyboard-interactive' ? prompts : next)
        })
      },
    })
  })
}
