import type { Doubt, Harm } from './logout'

type None = Record<string, never>

export interface HealthNotices {
  logoutHarms: { harm: Harm; account: string; command: string }
  logoutUnproven: { doubt: Doubt; account: string }
  logoutTrialWaits: { name: string }
  /** Positive if the node is ahead. */
  clockOff: { seconds: number }
  folderNoexec: { folder: string }
  sentGarbage: { kind: 'flood' | 'unasked' | 'nonsense' }
  senselessReading: None
  loginRunsFish: None
}
