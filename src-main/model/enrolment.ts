import type { Notice } from './notices'

/** A member's own account on one node, which Labyard may log in to. */
export interface Enrolment {
  /** The member's id. */
  member: string
  user: string
  home: string
  /** As a node's folder is given. */
  folder: string
  /** It has been withdrawn, and the node has yet to be told. */
  isLeaving?: boolean
}

/** Ends Labyard's lines in an account's authorized_keys. Nodes that share a home each have their own. */
export const keysMark = (nodeId: string, enrolment?: Pick<Enrolment, 'member'>): string =>
  enrolment ? `${nodeId}-${enrolment.member}` : nodeId

/** The server has turned Labyard's key down for an account, or wants more than a key. */
export const shutsOut = ({ code }: Notice): boolean => code === 'loginRefused' || code === 'codeNeeded'

type None = Record<string, never>

export interface EnrolmentWaits {
  notEnrolled: { member: string }
  accountFailing: { member: string; node: string; why: Notice }
}

export interface EnrolmentNotices {
  needsNoEnrolment: None
  notEnrolledThere: { node: string }
  wouldRunAsYou: { member: string }
  takesNoEnrolments: { node: string }
  badAccountName: { text: string }
  badEnrolmentFolder: { text: string }
  cannotPaste: { host: string }
  nowhereToEnrol: None
  notAuthorised: { account: string; node: string }
  accountNotOwn: { account: string; node: string }
  enrolledAsAnother: { account: string; node: string }
  enrolmentChanging: { node: string }
  tooManyChecks: { node: string; seconds: number }
  enrolmentBusy: { node: string; tasks: number }
  enrolmentUnconfirmed: None
  accountRefuses: { account: string }
  taskGivenBack: None
  accountTaken: { account: string }
  accountAway: { account: string; node: string; why: Notice }
  accountWithdrawn: { node: string }
  noLongerShared: { node: string }
  cannotShareAccount: { name: string }
}

export interface EnrolmentAuditEntries {
  accountShared: { name: string; shared: boolean }
  enrolled: { member: string; account: string; nodes: string[] }
  enrolmentWithdrawn: { member: string; nodes: string[] }
}
