import type { MachineChange, Trial } from '../../contract/replay'
import type { JobSpec } from '../../model/job'
import type { Member } from '../../model/members'
import type { LabNode } from '../../model/node'
import type { QueuePlan } from '../../model/queues/config'

/** One stage of a job, as it was recorded. */
export interface PastStage {
  jobId: number
  at: number
  member: string
  queue: string
  priority: number
  /** Only what scheduling goes by. Its command is a stand-in, the same for the same work. */
  spec: JobSpec
  /** How long each task ran, in milliseconds. */
  tasks: number[]
  /** A pipeline's stage waits for the one before it. */
  followsStage: boolean
}

export interface Question extends Pick<Trial, 'from' | 'to' | 'tasksLeftOut'> {
  nodes: LabNode[]
  members: Member[]
  today: QueuePlan
  tried: QueuePlan
  machine?: MachineChange
}

/** Both throw once it has been stopped. */
export interface Replay {
  add(stages: PastStage[]): void
  answer(question: Question): Promise<Trial>
}

/** Runs one replay at a time, away from the controller's thread. */
export interface Replayer {
  /** Stops the last, and gives a new one to `work`, which it lasts no longer than. */
  during<T>(work: (replay: Replay) => Promise<T>): Promise<T>
  stop(): void
}
