// What the two ways of logging in, ssh2 and the system's ssh, have in common.
import type { Duplex } from 'node:stream'
import type { Endpoint } from '../../model/login'
import type { Link } from '../agent/shell'

export interface Connection extends Link {
  /** A stream to another server, with this one as the jump host. */
  tunnel(to: Endpoint): Promise<Duplex>
  readonly closed: Promise<unknown>
}

/** Opens a stream to an SSH server. */
export type Dial = () => Promise<Duplex>

export const HANDSHAKE_SECONDS = 15
/** Time enough to touch a security key or to approve a login on a phone. */
export const LOGIN_STEP_MS = 60_000
/** Much less would drop a link that is only busy. */
export const KEEPALIVE_SECONDS = 10
export const KEEPALIVES_MISSED = 3
export const TRIES = 3
/** Every login shell reads this alike. All else travels on standard input. */
export const REMOTE_COMMAND = 'exec sh'
