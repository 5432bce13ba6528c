import { z } from 'zod'
import { MAX_CARDS } from '../model/gpu'
import type { Notice } from '../model/notices'
import { planSchema } from './plan-schema'
import { between, cpuMilli, memoryMiB, nothing, text } from './schemas'

const machineChange = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['remove', 'copy']), node: text }),
  z.strictObject({ kind: z.literal('add'), cpuMilli, memoryMiB, gpus: between(0, MAX_CARDS) }),
])
export type MachineChange = z.infer<typeof machineChange>

export const replayInputs = {
  /** Replays the last seven days, and changes nothing. A lab runs one at a time, so it stops any other. */
  'queues.try': z.strictObject({ plan: planSchema.optional(), machine: machineChange.optional() }),
  'queues.stopTrying': nothing,
}

/** What came of some jobs in a simulation. */
export interface Figures {
  /** Those that ran. */
  tasks: number
  /** A task's wait includes its time paused, and in line again after a preemption. Null if none ran. */
  meanWaitSeconds: number | null
  p95WaitSeconds: number | null
  /** As booked. */
  cpuHours: number
  gibHours: number
  gpuHours: number
  preemptions: number
  /** Tasks that were ended for their memory or time. */
  stopped: number
  /** Jobs that were refused, dropped or left waiting for ever. */
  unplacedJobs: number
}

export interface Summary {
  total: Figures
  queues: (Figures & { name: string })[]
  members: (Figures & { name: string })[]
}

/** One week's work, replayed alike under today's queues and nodes, and under those that are tried. */
export interface Trial {
  from: number
  to: number
  /** Those of the week's jobs that never started, so that their lengths are unknown. */
  tasksLeftOut: number
  today: Summary
  tried: Summary
  /** The commonest reasons why jobs could not run under what is tried. */
  reasons: { why: Notice; jobs: number }[]
}

export interface ReplayResults {
  'queues.try': Trial
}
