import type { JobState } from './job'
import type { Notice } from './notices'

export const JOB_CHOICES = ['all', 'failed', 'none'] as const

export interface EndedJob {
  id: number
  name: string
  /** Its member chose the name. Otherwise the name is the command, which may hold a secret. */
  isNamed: boolean
  state: JobState
  taskCount: number
  /** Null if it never started. */
  seconds: number | null
  /** Why it failed. */
  cause: Notice | null
}

export interface JobCounts {
  succeeded: number
  failed: number
  cancelled: number
}

export type Alert =
  | { kind: 'jobEnded'; member: string; job: EndedJob }
  /** A burst of one member's jobs, with the first few that failed. */
  | { kind: 'jobsEnded'; member: string; counts: JobCounts; failures: EndedJob[] }
  /** `cause` is that of the first node. The others have trouble of the same kind. */
  | { kind: 'nodeTrouble'; nodes: string[]; isUnreachable: boolean; cause: Notice }
  | { kind: 'labUnreachable'; nodes: string[] }

export interface AlertChoice {
  jobs: (typeof JOB_CHOICES)[number]
  nodes: boolean
}

export interface DesktopChoice extends AlertChoice {
  othersJobs: boolean
}

export interface AlertSettings {
  desktop: DesktopChoice
  webhook: AlertChoice
  url: string | null
}

/** The jobs of one member that have ended since their last alert. */
export interface Tally {
  member: string
  counts: JobCounts
  first: EndedJob[]
  failures: EndedJob[]
}

export interface Post {
  id: string
  body: string
  tries: number
}

/** How a try went. */
export interface Delivery {
  at: number
  problem: Notice | null
}

export interface Outbox {
  posts: Post[]
  last: Delivery | null
  /** How many posts were given up since the URL was set. */
  dropped: number
}

/** What the store keeps for alerts. They are apart because each changes at its own pace. */
export interface AlertDocuments {
  alertSettings: AlertSettings
  alertTallies: Tally[]
  alertOutbox: Outbox
  /** The causes that have been reported and have not cleared, by node. */
  alertTroubles: Record<string, string[]>
}

function countsOf(alert: Extract<Alert, { member: string }>): Partial<JobCounts> {
  return alert.kind === 'jobsEnded' ? alert.counts : { [alert.job.state]: 1 }
}

export function isChosen(alert: Alert, { jobs, nodes }: AlertChoice): boolean {
  if (!('member' in alert)) return nodes
  return jobs === 'all' || (jobs === 'failed' && Boolean(countsOf(alert).failed))
}

/** Whoever cancels a job knows that it has ended. */
export function popsUp(alert: Alert, choice: DesktopChoice, viewer: string): boolean {
  if (!isChosen(alert, choice)) return false
  if (!('member' in alert)) return true
  const { succeeded, failed } = countsOf(alert)
  // Nobody has asked for the end of a job whose dependency failed.
  const isUnasked = alert.kind === 'jobEnded' && Boolean(alert.job.cause)
  return Boolean(succeeded || failed || isUnasked) && (choice.othersJobs || alert.member === viewer)
}
