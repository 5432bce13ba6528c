export type Cancel = () => void

/** The controller's only source of time, so that it can run on a virtual one. */
export interface Clock {
  /** How late a timer may be although the computer is awake. Only a simulation that skips ahead has any. */
  readonly slackMs?: number
  now(): number
  after(milliseconds: number, work: () => void): Cancel
  /** Runs `work` once the events that are already here have been handled. */
  soon(work: () => void): void
}
