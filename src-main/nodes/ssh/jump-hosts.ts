import type { Duplex } from 'node:stream'
import type { Endpoint, Hop } from '../../model/login'
import { problemOf } from '../../model/notices'
import type { Failures } from './failures'
import type { Connection } from './handshake'
import type { Batch } from './prompter'

/** Longer than a node waits between tries, so one that is switched off does not cost a login each time. */
const IDLE_MS = 60_000

/** A connection to a jump host, which stays for as long as something goes through it. */
export class Gate {
  private users = 0
  private readonly idle = setTimeout(() => this.users === 0 && this.connection.close(), IDLE_MS).unref()

  constructor(
    readonly connection: Connection,
    readonly hop: Hop,
  ) {}

  async tunnel(to: Endpoint): Promise<Duplex> {
    const release = () => {
      this.users--
      this.idle.refresh()
    }
    this.users++
    try {
      return (await this.connection.tunnel(to)).on('close', release)
    } catch (error) {
      release()
      throw error
    }
  }
}

/** All nodes behind a jump host share one connection to it, and so one try at making it. */
export class JumpHosts {
  private readonly open = new Map<string, Gate>()
  private readonly opening = new Map<string, Promise<Gate>>()

  constructor(private readonly failures: Failures) {}

  /** An admin's `batch` gets one try of its own, whatever has failed before. */
  async gate(account: string, batch: Batch | undefined, logIn: () => Promise<Gate>): Promise<Gate> {
    while (this.opening.has(account)) await this.opening.get(account)?.catch(() => {})
    const gate = this.open.get(account)
    if (gate) return gate
    if (!batch) this.failures.check(account)
    else if (batch.failures.has(account)) throw batch.failures.get(account)

    const opening = logIn()
      .then(
        (opened) => this.onOpened(account, opened),
        (error: unknown) => {
          batch?.failures.set(account, error)
          if (problemOf(error).code !== 'declined') this.failures.note(account, error)
          throw error
        },
      )
      .finally(() => this.opening.delete(account))
    this.opening.set(account, opening)
    return opening
  }

  /** They may have died unnoticed. Those that cost a code are left to their keepalives. */
  retire(): void {
    for (const [account, { hop }] of this.open) if (hop.asks !== 'code') this.open.delete(account)
  }

  close(): void {
    for (const { connection } of this.open.values()) connection.close()
  }

  private onOpened(account: string, gate: Gate): Gate {
    this.failures.clear(account)
    this.open.set(account, gate)
    void gate.connection.closed.then(() => this.open.get(account) === gate && this.open.delete(account))
    return gate
  }
}
