import type { JobSpec, JobState, Steering } from '../model/job'
import type { Notice, WaitingReason } from '../model/notices'
import type { TaskUsage } from '../model/reading'
import type { Resources } from '../model/resources'
import type { FileState } from '../model/retention'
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
  /** The member under whose account it runs, who last set its command, environment or files. */
  runsAs: string
  request: Resources
  gpuMemoryMiB?: number
  /** What is amiss with one of its running tasks. */
  warning: Notice | null
  taskCount: number
  succeededTasks: number
  failedTasks: number
  /** As its driver reports it. */
  progress: Required<Steering>['progress'] | null
  nodes: string[]
  waiting: WaitingReason | null
  /** Why it failed, or never started. */
  ending: Notice | null
  held: boolean
  cancelRequested: boolean
  files: FileState
  submittedAt: number
  startedAt: number | null
  endedAt: number | null
}

export interface TaskView {
  /** Its index, after its stage if it has one: `7` or `map/7`. */
  name: string
  stage: string | null
  index: number
  parameters: Record<string, string>
  state: JobState
  node: string | null
  /** The user name that its latest attempt ran under, while that is known. */
  account: string | null
  attempts: number
  /** How all but the last attempt ended. */
  earlier: { node: string; ending: Notice | null }[]
  /** Where the task works on its node. */
  folder: string | null
  exitCode: number | null
  ending: Notice | null
  startedAt: number | null
  endedAt: number | null
  unknownSince: number | null
  /** The part of its files that has reached the node, while they are being sent. */
  sent: number | null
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
  /** Those of `tasks`, if the job has several. */
  stages: { name: string; request: Resources; spec: JobSpec | null }[]
  /** The name of its first failed task. */
  firstFailure: string | null
  use: JobUse
}

export interface TaskGrid {
  counts: Record<JobState, number>
  tasks: Pick<TaskView, 'name' | 'state'>[]
}

export interface EnvironmentView {
  name: string
  nodes: string[]
}
