import { placeOf, type Place } from './login'

/** What tells a machine from its clones, which have its host key, machine-id and name. */
export interface Identity {
  /** The same for all accounts and ports until it restarts. Each container has its own. */
  instance?: string
  /** Outlasts a restart. Missing in a container, whose hardware is its host's. */
  hardware?: string
}

export interface Whereabouts {
  ssh: Place | null
  identity?: Identity
}

/** `known.isConnected` says that its instance is today's, so that another one cannot be the same machine restarted. */
export function isSameMachine(found: Whereabouts, known: Whereabouts & { isConnected: boolean }): boolean {
  if (placeOf(found.ssh) === placeOf(known.ssh)) return true
  const shares = (part: keyof Identity) =>
    found.identity?.[part] !== undefined && found.identity[part] === known.identity?.[part]
  // Virtual machines behind one address's ports may all have the same network card address.
  const isOtherPort = found.ssh?.host === known.ssh?.host
  return shares('instance') || (shares('hardware') && !known.isConnected && !isOtherPort)
}
