import { placeOf, type Place } from './login'

/** What tells a machine from its clones, which have its host key, machine-id and name. */
export interface Identity {
  /** The same for all accounts and ports until it restarts. Each container has its own. */
  instance?: string
  /** One for each network card, which outlast a restart. None in a container, whose hardware is its host's. */
  hardware: string[]
}

export interface Whereabouts {
  ssh: Place | null
  identity?: Identity
}

export const isSameInstance = (a: Identity, b: Identity): boolean =>
  a.instance !== undefined && a.instance === b.instance

const sharesHardware = (a: Identity, b: Identity): boolean =>
  a.hardware.some((card) => b.hardware.includes(card))

export const isOtherHardware = (a: Identity, b: Identity): boolean =>
  a.hardware.length > 0 && b.hardware.length > 0 && !sharesHardware(a, b) && !isSameInstance(a, b)

/** `known.isConnected` says that its instance is today's, so that another one cannot be the same machine restarted. */
export function isSameMachine(found: Whereabouts, known: Whereabouts & { isConnected: boolean }): boolean {
  if (placeOf(found.ssh) === placeOf(known.ssh)) return true
  const [a, b] = [found.identity, known.identity]
  if (!a || !b) return false
  // Virtual machines behind one address's ports may all have the same network card address.
  const isOtherPort = found.ssh?.host === known.ssh?.host
  return isSameInstance(a, b) || (sharesHardware(a, b) && !known.isConnected && !isOtherPort)
}
