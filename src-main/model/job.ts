import type { Command } from './command'
import type { JobEndings } from './job-notices'
import type { Endings, Notice } from './notices'
import type { Amount } from './parcels'
import type { Resources } from './resources'
import type { FileState } from './retention'
import type { StoredSweep } from './sweep'

export const JOB_STATES = [
  'waiting',
  'running',
  'paused',
  'unknown',
  'succeeded',
  'failed',
  'cancelled',
] as const
export type JobState = (typeof JOB_STATES)[number]
export const ENDED_STATES: readonly JobState[] = ['succeeded', 'failed', 'cancelled']
export const hasEnded = (state: JobState): boolean => ENDED_STATES.includes(state)

/** Where a job may run. */
export interface Placement {
  node?: string
  rack?: string
  /** The node or rack is only tried first. */
  preferred?: boolean
  label?: string
  exclude?: string[]
}

/** What a task needs besides CPUs, memory and whole GPUs. */
export interface Needs {
  /** A part of one card, which others may share. */
  gpuMemoryMiB?: number
  gpuModel?: string
  /** Bytes a second. */
  diskRate?: number
  networkRate?: number
}

/** Where earlier runs of a command used more than this one asks for. */
export interface Expected {
  cpuMilli?: number
  memoryMiB?: number
  diskRate?: number
}

/** What an attempt has been given on its node. */
export interface Grant {
  /** By UUID. */
  cards: string[]
  /** Empty unless it is pinned. */
  cores: number[]
  /** Set once it has been resized. */
  size?: { cpuMilli: number; memoryMiB: number }
}

/** Something that a node must have. A conda environment goes by its name or its folder, the others by their folders. */
export interface Requirement {
  kind: 'folder' | 'conda' | 'venv'
  name: string
}

export interface Dependency {
  id: number
  on: 'success' | 'end'
}

/** Files that the controller keeps, to be unpacked on nodes. The id follows from the content. */
export interface Archive extends Amount {
  id: string
}

/** What the tasks of one stage run. A job's own is that of its first stage. */
export interface JobSpec extends Needs {
  /** Only in a job that has several stages, or a driver. Each of a driver's requests is a stage. */
  stage?: string
  /** The id of the member who set what it runs, and under whose account it does. Missing for the first admin. */
  author?: string
  command: Command
  upload?: Archive & { folder: string }
  environment?: Requirement & { kind: 'conda' | 'venv' }
  setup?: string
  outputs?: string[]
  sweep?: StoredSweep
  atOnce?: number
  retries?: number
  driver?: boolean
  after?: Dependency[]
  startAt?: number
  editedAt?: number
  /** Without one, each attempt works in a folder of its own. */
  workdir?: string
  env: Record<string, string>
  request: Resources
  expected?: Expected
  timeLimitSeconds?: number
  placement: Placement
  /** It may be stopped and started again from the beginning, which lets it borrow room that others can take back. */
  restartable: boolean
}

export const requirementsOf = ({ workdir, environment }: JobSpec): Requirement[] => [
  ...(workdir ? [{ kind: 'folder', name: workdir } as const] : []),
  ...(environment ? [environment] : []),
]

/** A run of a job's tasks that have one spec. A task's position counts through all stages, from 0. */
export interface Stage {
  first: number
  count: number
  spec: JobSpec
  /** The outputs of the stage before, once they have been fetched. */
  inputs?: Archive
  /** For a driver's request, the digest of what it said. */
  request?: string
}

/** What a driver has said of its whole job. */
export interface Steering {
  excluded?: string[]
  progress?: { percent: number; message: string }
}

export type JobEnding = Notice<keyof JobEndings>

export interface Job {
  id: number
  name: string
  member: string
  queue: string
  priority: number
  spec: JobSpec
  taskCount: number
  /** Never `paused` or `unknown`, which follow from its attempts and are worked out when asked. */
  state: JobState
  succeededTasks: number
  failedTasks: number
  cancelRequested: boolean
  held: boolean
  ending: JobEnding | null
  steering: Steering | null
  files: FileState
  /** When its files began to age. Null until it has run and ended. */
  filesAt: number | null
  submittedAt: number
  startedAt: number | null
  endedAt: number | null
}

/** A job as it is when nothing has happened to it. */
export const UNSTARTED = {
  ...{ state: 'waiting', succeededTasks: 0, failedTasks: 0, cancelRequested: false, ending: null },
  ...{ files: 'kept', filesAt: null, startedAt: null, endedAt: null },
} as const satisfies Partial<Job>

export type EndCause = keyof Endings

export interface Attempt {
  /** Eighteen random digits. */
  id: string
  jobId: number
  position: number
  nodeId: string
  nodeName: string
  /** The id of the member whose account it runs under. Null for the node's own. */
  account: string | null
  /** The account's folder for Labyard when the attempt started. */
  root: string
  bootId: string
  /** The node has been seen to hold it, so it is never launched again. */
  confirmed: boolean
  /** What was last asked of it, which the node is told until it has complied. */
  intent: 'run' | 'pause' | 'preempt' | 'cancel'
  /** Why its task runs again although it failed. */
  sequel: 'retry' | 'rerun' | null
  grant: Grant
  startedAt: number
  endedAt: number | null
  cause: EndCause | null
  exitCode: number | null
  peakMemoryMiB: number | null
  cpuSeconds: number | null
  /** What the memory guard found, if that stopped it. */
  stoppedAtMiB: number | null
}

type Where = 'nodeId' | 'nodeName' | 'account' | 'root' | 'bootId'
type Placed = Where | 'id' | 'jobId' | 'position' | 'grant' | 'startedAt'

export const newAttempt = (placed: Pick<Attempt, Placed>): Attempt => ({
  ...placed,
  confirmed: false,
  intent: 'run',
  sequel: null,
  endedAt: null,
  cause: null,
  exitCode: null,
  peakMemoryMiB: null,
  cpuSeconds: null,
  stoppedAtMiB: null,
})

export function endedState({
  cause,
  exitCode,
  sequel,
}: Pick<Attempt, 'cause' | 'exitCode' | 'sequel'>): JobState {
  if (cause === 'preempted' || sequel) return 'waiting'
  if (cause === 'cancelled') return 'cancelled'
  return cause === 'exited' && exitCode === 0 ? 'succeeded' : 'failed'
}

export const DEFAULT_REQUEST: Resources = { cpuMilli: 1000, memoryMiB: 1024, gpus: 0 }
export const GRACE_SECONDS = 15
export const LOG_CHUNK_BYTES = 1024 ** 2
export const MAX_RETRIES = 100
export const MAX_STAGES = 100

/** Eighteen digits, because the id is also a limit that marks the attempt's processes. See resources/node/common.sh. */
export function attemptIdFrom(random: () => number): string {
  const nineDigits = () => String(1e8 + Math.floor(random() * 9e8))
  return nineDigits() + nineDigits()
}

/** The node that a job must run on, if it may run on no other. */
export const requiredNode = ({ node, preferred }: Placement): string | undefined =>
  preferred ? undefined : node
