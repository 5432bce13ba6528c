import type { JobSpec, JobState } from '../model/job'
import type { Machine, NodeSettings, NodeState, Reading, TaskUsage } from '../model/node'
import type { Notice, WaitingReason } from '../model/notices'
import type { Resources } from '../model/resources'

export interface JobSummary {
  id: number
  name: string
  state: JobState
  queue: string
  member: string
  request: Resources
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
  /** Where the task works on its node. */
  folder: string | null
  exitCode: number | null
  ending: Notice | null
  startedAt: number | null
  endedAt: number | null
  unknownSince: number | null
  usage: TaskUsage | null
  peakMemoryMiB: number | null
  cpuSeconds: number | null
}

export interface JobDetail extends JobSummary {
  spec: JobSpec
  tasks: TaskView[]
}

export interface LogChunk {
  /** The bytes from `offset` on, in base 64. A chunk may end inside a character. */
  data: string
  offset: number
  nextOffset: number
  size: number
  /** The task had ended before this was read, so `size` is final. */
  complete: boolean
}

export interface NodeView {
  name: string
  state: NodeState
  /** Why it is not ready. */
  problem: Notice | null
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
  runningTasks: number
  /** Without its tasks. */
  reading: Reading | null
}

export interface NodeDetail extends NodeView {
  hasOutputs: boolean
  tasks: { jobId: number; jobName: string; member: string; request: Resources; usage: TaskUsage | null }[]
}

export interface QueueView {
  path: string
  leaf: boolean
  isDefault: boolean
  guaranteedPercent: number
  maximumPercent: number
  guaranteed: Resources
  maximum: Resources
  used: Resources
  runningTasks: number
  waitingTasks: number
}

export interface MemberView {
  name: string
  used: Resources
  runningTasks: number
  waitingTasks: number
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
