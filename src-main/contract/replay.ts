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
