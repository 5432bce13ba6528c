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

type None = Record<string, never>

export interface EnrolmentWaits {
  notEnrolled: { member: string }
}

export interface EnrolmentNotices {
  needsNoEnrolment: None
  takesNoEnrolments: { node: string }
}

export interface EnrolmentAuditEntries {
  accountShared: { name: string; shared: boolean }
}
