export interface MemberKey {
  type: string
  /** In base 64. */
  key: string
  fingerprint: string
  comment: string
}

export interface Member {
  /** Random. It outlasts a rename, and nobody else ever has it. */
  id: string
  name: string
  /** The first is their primary group. */
  groups: string[]
  /** May do anything in the lab. */
  admin: boolean
  /** Whoever connects with one of these is this member. */
  keys: MemberKey[]
  /** They come from an earlier record, and may have been removed since. Until confirmed they can do nothing. */
  unconfirmed?: true
}
