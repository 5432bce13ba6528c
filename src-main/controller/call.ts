import type { Result } from '../contract/api'
import type { LabMethod, Method, ValidInput } from '../contract/inputs'
import type { Member } from '../model/members'
import type { Audit } from './audit'
import type { Conversations } from './conversations'
import type { DoorKeeper } from './door'
import type { Transfers } from './files/transfers'
import type { UploadSpace } from './files/upload-space'
import type { Lab } from './lab'
import type { SubmissionRates } from './submission-rates'
import type { Waiter } from './waiter'

/** What all sessions share. */
export interface Services {
  lab: Lab
  door: DoorKeeper
  rates: SubmissionRates
  space: UploadSpace
}

/** One request's surroundings. */
export interface Call extends Services {
  /** As the transport identified them. Reading it throws once they are removed, which stops a call that has waited. */
  readonly caller: Member
  audit: Audit
  conversations: Conversations
  transfers: Transfers
  waiter: Waiter
}

type Answer<M extends Method> = Result<M> extends undefined ? void : Result<M>
export type Handlers = {
  [M in LabMethod]: (input: ValidInput<M>, call: Call) => Answer<M> | Promise<Answer<M>>
}
