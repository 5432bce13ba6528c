import type { Result } from '../contract/api'
import type { LabMethod, Method, ValidInput } from '../contract/inputs'
import type { Member } from '../model/members'
import type { Audit } from './audit'
import type { Conversations } from './conversations'
import type { DoorKeeper } from './door'
import type { Transfers } from './files/transfers'
import type { Lab } from './lab'

/** What all sessions share. */
export interface Services {
  lab: Lab
  door: DoorKeeper
}

/** One request's surroundings. */
export interface Call extends Services {
  /** As the transport identified them. Reading it throws once they are removed, which stops a call that has waited. */
  readonly caller: Member
  audit: Audit
  conversations: Conversations
  transfers: Transfers
}

type Answer<M extends Method> = Result<M> extends undefined ? void : Result<M>
export type Handlers = {
  [M in LabMethod]: (input: ValidInput<M>, call: Call) => Answer<M> | Promise<Answer<M>>
}
