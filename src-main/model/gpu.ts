import type { Notice } from './notices'

/** An NVIDIA card, as it is remembered while its node or driver is away. */
export interface Card {
  uuid: string
  /** Its number in `nvidia-smi`, which CUDA may not share. */
  index: number
  model: string
  memoryMiB: number
  /** MIG has partitioned it, so it is not offered. */
  partitioned: boolean
}

export interface CardProcess {
  name: string
  account: string | null
  memoryMiB: number | null
  /** Set if it belongs to one of Labyard's tasks. */
  attemptId: string | null
  /** Part of someone's desktop, which takes memory but does not make the card busy. */
  display: boolean
}

/** Null is unknown, which never means idle. */
export interface CardReading extends Card {
  usedMiB: number | null
  busyPercent: number | null
  /** Its compute mode admits one process at a time. */
  exclusive: boolean
  processes: CardProcess[]
  /** Why it cannot be handed out. */
  problem: Notice | null
}
