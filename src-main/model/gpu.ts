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
  pid: number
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

export interface GpuReading {
  cards: CardReading[]
  /** A fault of the driver or of a card, which may be one that Labyard has never seen. */
  gpuProblem: Notice | null
}

/** What a task asks of the cards. */
export interface CardRequest {
  count: number
  /** Set for a part of one card, which others may share. */
  memoryMiB?: number
  model?: string
}

export const MAX_CARDS = 64

export function cardRequestOf(
  gpus: number,
  { gpuMemoryMiB: memoryMiB, gpuModel: model }: { gpuMemoryMiB?: number; gpuModel?: string },
): CardRequest | undefined {
  return memoryMiB === undefined && gpus === 0 ? undefined : { count: memoryMiB ? 1 : gpus, memoryMiB, model }
}

const modelWords = (text: string): string[] => text.toLowerCase().match(/[a-z]+|\d+/g) ?? []

/** Words match in any case and spacing, and only whole: `a100` is no A10 and no A1000, and `rtx4090` is a "GeForce RTX 4090". */
export function isModel(card: Pick<Card, 'model'>, asked: string): boolean {
  const own = ` ${modelWords(card.model).join(' ')} `
  return asked.split(/\s+/).every((part) => own.includes(` ${modelWords(part).join(' ')} `) || part === '')
}

/** Whether the card would do if it were free. */
export const suits = (card: Card, { memoryMiB = 0, model }: CardRequest): boolean =>
  !card.partitioned && card.memoryMiB >= memoryMiB && (model === undefined || isModel(card, model))

const PARTS = 1024

/** A share as a part of a GPU. Binary fractions add up exactly, so sums of them do not drift. */
export const partOfCard = (memoryMiB: number, cardMiB: number): number =>
  Math.min(PARTS, Math.max(1, Math.floor((PARTS * memoryMiB) / cardMiB))) / PARTS

export const shortModel = (model: string): string => model.replace(/^(NVIDIA |GeForce |Tesla )+/, '')

/** What is on a card besides the tasks that hold it. A task that strayed there counts as outside work. */
export function outsideOn(
  card: CardReading,
  isHolder: (attemptId: string) => boolean,
): { memoryMiB: number; computes: boolean; processes: CardProcess[] } {
  const own = card.processes.filter(({ attemptId }) => attemptId !== null && isHolder(attemptId))
  const processes = card.processes.filter((process) => !own.includes(process))
  const total = (some: CardProcess[]) => some.reduce((sum, { memoryMiB }) => sum + (memoryMiB ?? 0), 0)
  const memoryMiB = Math.max(total(processes), (card.usedMiB ?? 0) - total(own))
  // From inside a container, other containers' processes are not listed. No desktop holds this much, or works this hard.
  const unlisted = memoryMiB - total(processes)
  const isHidden =
    own.length === 0 && (unlisted > card.memoryMiB / 2 || (memoryMiB > 256 && (card.busyPercent ?? 0) >= 80))
  return { memoryMiB, computes: isHidden || processes.some(({ display }) => !display), processes }
}
