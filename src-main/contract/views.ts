import type { Card, CardProcess } from '../model/gpu'
import type { Machine, NodeSettings, NodeState } from '../model/node'
import type { Member } from '../model/members'
import type { AuditEntries, Notice } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import type { Protection } from '../model/protections'
import type { Reading } from '../model/reading'
import type { Resources } from '../model/resources'
import type { Station } from '../model/station'
import type { JobSummary, TaskView } from './job-views'

export interface LogChunk {
  /** From `offset` on. A chunk may end inside a character. */
  bytes: Uint8Array
  offset: number
  nextOffset: number
  /** How much of what was asked for has been dropped from the middle of a long log, before `offset` or, backwards, after `nextOffset`. */
  skipped: number
  size: number
  attempt: number
  /** The attempt had ended before this was read, so `size` is final. */
  complete: boolean
  /** It was preempted, and another attempt follows or will. */
  continued: boolean
}

export interface CardView extends Card {
  /** A `closed` card may be idle, but its node is unreachable or takes no work. */
  state: 'free' | 'booked' | 'outside' | 'unusable' | 'closed'
  usedMiB: number | null
  busyPercent: number | null
  problem: Notice | null
  /** The memory is null for a task that has the whole card. */
  holders: { jobId: number; member: string; memoryMiB: number | null }[]
  outside: Omit<CardProcess, 'attemptId' | 'pid'>[]
}

export interface NodeView {
  name: string
  state: NodeState
  /** Why it is not ready: the first of `problems`. */
  problem: Notice | null
  problems: Notice[]
  /** What the admin should know, although it takes work. */
  warnings: Notice[]
  takesWork: boolean
  unreachableSince: number | null
  /** `user@host:port`, or null for this computer. */
  address: string | null
  fingerprint: string | null
  root: string
  machine: Machine
  settings: NodeSettings
  offer: Resources
  booked: Resources
  /** The part of the offer that work outside Labyard takes away. */
  outside: Resources
  free: Resources
  cards: CardView[]
  /** What each member's tasks take of it. */
  holders: (Resources & { member: string })[]
  runningTasks: number
  /** Without its tasks and cards. */
  reading: Reading | null
}

export interface NodeDetail extends NodeView {
  hasOutputs: boolean
  sharedAccount: boolean
  /** Its account holds the controller or shares a home with the one that does, so it cannot be shared. */
  holdsController: boolean
  enrolments: { member: string; account: string; isLeaving: boolean; problem: Notice | null }[]
  protections: Protection[]
  tasks: (Pick<JobSummary, 'member' | 'request' | 'gpuMemoryMiB' | 'restartable'> &
    Pick<TaskView, 'usage' | 'warnings'> & { jobId: number; jobName: string })[]
}

export interface QueueShares {
  path: string
  leaf: boolean
  isDefault: boolean
  state: 'open' | 'stopped'
  guaranteedPercent: number
  maximumPercent: number
  /** Null unless its guarantee is by weight. */
  weight: number | null
}

export interface Holding {
  used: Resources
  /** What its waiting tasks ask for. */
  wanted: Resources
  /** What it would hold if all that is asked for were divided fairly now. */
  fairShare: Resources
  runningTasks: number
  waitingTasks: number
}

/** A queue in one partition. */
export interface QueueView extends QueueShares, Holding {
  guaranteed: Resources
  maximum: Resources
  members: (Holding & { name: string })[]
}

export interface Revision {
  revision: number
  at: number
  actor: string
}

export interface PlanView extends Revision {
  plan: QueuePlan
  /** What the nodes of each label offer. The first is the nodes without one. */
  partitions: { label: string; total: Resources }[]
}

/** `keys` is empty unless the caller is that member or an admin. */
export interface MemberView extends Member, Holding {
  enrolledNodes: number
}

export interface AuditEntry {
  id: number
  at: number
  actor: string
  change: Notice<keyof AuditEntries>
}

export interface LabStatus {
  /** The caller. The owner is the first admin, whose jobs run under the nodes' own accounts. */
  you: { name: string; admin: boolean; isOwner: boolean }
  version: string
  /** By the controller's clock, as all the lab's times are. */
  now: number
  /** Null unless the controller has been moved to a node. */
  station: Pick<Station, 'node' | 'address'> | null
  /** Its machines and members are made up. */
  isDemo: boolean
  pid: number
  dataFolder: string
  nodes: number
  readyNodes: number
  runningTasks: number
  waitingTasks: number
  hasJobs: boolean
  /** No node answers over the network, so the fault is probably on this side. */
  networkDown: boolean
  /** What is at fault on this side, where that is known. */
  networkProblem: Notice | null
  /** Another controller has taken the lab over. */
  superseded: Notice | null
  /** Jobs are held until these nodes have said what they ran. The time is that of the backup, if one was restored. */
  recovery: { backupAt: number | null; unheard: string[] } | null
  unconfirmedMembers: number
  canUseThisComputer: boolean
}
