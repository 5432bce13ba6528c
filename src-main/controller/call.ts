import type { Result } from '../contract/api'
import type { LabMethod, Method, ValidInput } from '../contract/inputs'
import type { Member } from '../model/members'
import type { Audit } from './audit'
import type { Conversations } from './conversations'
import type { Transfers } from './files/transfers'
import type { Lab } from './lab'

/** One request's surroundings. */
export interface Call {
  lab: Lab
  /** As the transport identified them. */
  caller: Member
  audit: Audit
  conversations: Conversations
  transfers: Transfers
}

type Answer<M extends Method> = Result<M> extends undefined ? void : Result<M>
export type Handlers = {
  [M in LabMethod]: (input: ValidInput<M>, call: Call) => Answer<M> | Promise<Answer<M>>
}
