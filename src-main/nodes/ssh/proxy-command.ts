import { spawn } from 'node:child_process'
import type { Duplex } from 'node:stream'
import { titleOf, type Endpoint } from '../../model/login'
import { Refusal } from '../../model/notices'
import { lastLine } from '../agent/channel'
import { Turns } from '../turns'
import { OUT_OF_SIGHT, streamOverProcess } from './streams'

const HARMLESS = /^[\p{L}\p{N}_:][\p{L}\p{N}_.:@+/-]*$/u
/** A command may log in to a gateway, whose sshd drops connections beyond ten that are logging in. */
const STARTING_AT_ONCE = 4
/** By then it is its node that keeps it waiting, which must not hold up the others. */
const LONGEST_TURN_MS = 1000

/** Tokens that are not in `values` stay, as does `%%`. */
export function withTokens(template: string, values: Record<string, string>): string {
  return template.replace(/%(.)/g, (whole, token: string) => {
    const text = values[token]
    if (text !== undefined && token !== '%' && !HARMLESS.test(text))
      throw new Refusal('unsafeName', { text }, 'target')
    return text ?? whole
  })
}

export const commandLine = (template: string, { host, port, user }: Endpoint): string =>
  withTokens(template, { h: host, p: String(port), r: user, '%': '%' })

/** Runs the ProxyCommands. Nodes with the same one wait together after it has been refused a login. */
export class ProxyCommands {
  private readonly turns = new Map<string, Turns>()
  private readonly refusals = new Map<string, { detail: string; batch: object | undefined }>()

  /** `batch` is missing when no admin is behind the call. */
  async open(template: string, to: Endpoint, batch: object | undefined): Promise<Duplex> {
    const line = commandLine(template, to)
    const turns = this.turns.get(template) ?? new Turns(STARTING_AT_ONCE)
    this.turns.set(template, turns)
    const endTurn = await turns.take()
    const host = titleOf(to)
    const refused = this.refusals.get(template)
    if (refused && (!batch || batch === refused.batch)) {
      endTurn()
      throw new Refusal('proxyRefused', { host, detail: refused.detail })
    }

    const options = { ...OUT_OF_SIGHT, env: { ...process.env, SSH_ASKPASS_REQUIRE: 'never' } }
    const child =
      process.platform === 'win32'
        ? spawn(line, { ...options, shell: true })
        : spawn(process.env.SHELL || '/bin/sh', ['-c', `exec ${line}`], options)
    const stream = streamOverProcess(child, (complaint) => {
      const detail = lastLine(complaint) || 'it gave no reason'
      if (!/permission denied \(|too many authentication|host key verification failed/i.test(complaint))
        return new Refusal('proxyFailed', { host, detail }, 'target')
      this.refusals.set(template, { detail, batch })
      return new Refusal('proxyRefused', { host, detail })
    })
    setTimeout(endTurn, LONGEST_TURN_MS).unref()
    child.stdout.once('data', () => {
      this.refusals.delete(template)
      endTurn()
    })
    return stream.on('close', endTurn)
  }
}
