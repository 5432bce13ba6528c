export interface Member {
  name: string
  /** The first is their primary group. */
  groups: string[]
  /** May do anything in the lab. */
  admin: boolean
  /** They come from an earlier record, and may have been removed since. Until confirmed they can do nothing. */
  unconfirmed?: true
}
