export interface Member {
  name: string
  /** The first is their primary group. */
  groups: string[]
  /** May do anything in the lab. */
  admin: boolean
}
