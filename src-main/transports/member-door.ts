import type { Station } from '../model/station'
import type { AuthorizedKeys } from '../nodes/authorized-keys'

/** What a station gives its controller, so that members can connect. */
export function memberDoor(_station: Station, _keys: AuthorizedKeys): undefined {
  return undefined
}
