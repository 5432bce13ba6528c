// What is simulated, and what comes of it. Times are milliseconds from the start.
import type { JobSpec } from '../model/job'
import type { LabNode } from '../model/node'
import type { Notice } from '../model/notices'
import type { Resources } from '../model/resources'

export type Load = Omit<Resources, 'gpus'>

/** A load that holds from `at` until the next step. */
export type Step = Load & { at: number }

export interface WorkNode {
  node: LabNode
  /** What runs on it outside Labyard. */
  outside?: Step[]
}

export interface WorkJob {
  at: number
  member: string
  /** The path of a leaf. */
  queue: string
  priority: number
  /** Jobs with the same command learn from each other's runs, unless it is empty. */
  spec: JobSpec
  /** How long each task takes on a machine with CPUs to spare. */
  tasks: number[]
  /** What each task really takes, by its progress. Without it a task is not measured, and slows nothing. */
  use?: Step[]
  /** The indexes of jobs that must be over first. */
  after?: number[]
  /** Why it does not even reach the scheduler. */
  refusal?: Notice
}

export interface Workload {
  nodes: WorkNode[]
  jobs: WorkJob[]
  /** Jobs are offered one at a time, and what cannot start on arrival is dropped. */
  dropUnplaced?: boolean
}

/** `guarded` is a stop by the memory guard, and `outOfMemory` a kill by the kernel of a machine that ran out. */
export type RunEnd = 'finished' | 'preempted' | 'timeLimit' | 'guarded' | 'outOfMemory'

/** One run of a task. */
export interface RunRecord {
  job: number
  task: number
  node: string
  cards: number[]
  booked: Resources
  /** Since its job was ready, or since the task was last preempted. */
  waitedMs: number
  start: number
  end: number
  pausedMs: number
  outcome: RunEnd
}

/** A job with tasks that never ran. One that is dropped needs no reason. */
export interface Unplaced {
  job: number
  why: Notice | null
}

export interface Outcome {
  /** In the order of their starts. */
  runs: RunRecord[]
  unplaced: Unplaced[]
}
