import type { Card, CardProcess } from '../model/gpu'
import type { JobSpec, JobState } from '../model/job'
import type { Machine, NodeSettings, NodeState } from '../model/node'
import type { Member } from '../model/members'
import type { AuditEntries, Notice, WaitingReason } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import type { Protection } from '../model/protections'
import type { Reading, TaskUsage } from '../model/reading'
import type { Resources } from '../model/resources'
import type { JobUse } from './use'

export interface JobSummary {
  id: number
  /** Empty for another member's job, since it is usually the command. */
  name: string
  state: JobState
  priority: number
  restartable: boolean
  queue: string
  member: string
  request: Resources
  gpuMemoryMiB?: number
  /** What is amiss with one of its running tasks. */
  warning: Notice | null
  taskCount: number
  nodes: string[]
  waiting: WaitingReason | null
  cancelRequested: boolean
  submittedAt: number
  startedAt: number | null
  endedAt: number | null
}

export interface TaskView {
  index: number
  state: JobState
  node: string | null
  /** More than one if it has been preempted. */
  attempts: number
  /** Where the task works on its node. */
  folder: string | null
  exitCode: number | null
  ending: Notice | null
  startedAt: number | null
  endedAt: number | null
  unknownSince: number | null
  /** What its latest attempt was given. Cards are by UUID, and `gpus` has their numbers while the node is known. */
  grant: { cpuMilli: number; memoryMiB: number; cards: string[]; gpus: number[]; cores: number[] } | null
  warnings: Notice[]
  usage: TaskUsage | null
  peakMemoryMiB: number | null
  cpuSeconds: number | null
}

export interface JobDetail extends JobSummary {
  /** Null for another member's job. */
  spec: JobSpec | null
  tasks: TaskView[]
  use: JobUse
}

export interface LogChunk {
  /** The bytes from `offset` on, in base 64. A chunk may end inside a character. */
  data: string
  offset: number
  nextOffset: number
  /** How much of what was asked for has been dropped from the middle of a long log, just before `offset`. */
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

export interface MemberView extends Member, Holding {}

export interface AuditEntry {
  id: number
  at: number
  actor: string
  change: Notice<keyof AuditEntries>
}

export interface LabStatus {
  pid: number
  dataFolder: string
  nodes: number
  readyNodes: number
  runningTasks: number
  waitingTasks: number
  hasJobs: boolean
  /** No node answers over the network, so the fault is probably on this side. */
  networkDown: boolean
  canUseThisComputer: boolean
}
