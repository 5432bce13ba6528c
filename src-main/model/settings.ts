export const KEEP_AWAKE_CHOICES = ['ask', 'always', 'never'] as const

export interface Settings {
  /** The member who sits at the controller. */
  adminName: string
  /** The admin has given their name. Until then it is their account's. */
  welcomed: boolean
  /** Whether to keep the computer from sleeping while jobs wait. */
  keepAwake: (typeof KEEP_AWAKE_CHOICES)[number]
}
