import { setTimeout as sleep } from 'node:timers/promises'
import type { Card, GpuReading } from '../../model/gpu'
import { notice } from '../../model/notices'
import { CARD_FIELDS, parseCards, PROCESS_FIELDS, unknownCards } from '../readings/cards'
import { within, type Probes } from './probes'

/** Many cards without persistence mode take several seconds to answer. */
const DEADLINE_SECONDS = 15
/** However often it is wanted, a slow tool runs for no more than this part of the time. */
const MOST_DUTY = 0.2
const TAKEOVER_MS = 3000
const NO_TOOL_AGAIN_MS = 60_000

/** Keeps what `nvidia-smi` last said of a node's cards. */
export class GpuWatch {
  latest: GpuReading
  private answeredAt = -Infinity
  private tookMs = 0
  private current: Promise<GpuReading> | undefined
  private next: Promise<GpuReading> | undefined
  /** Those that have ended since the current probe began. */
  private readonly ended = new Set<string>()

  constructor(
    private readonly probes: Probes,
    private known: Card[],
  ) {
    this.latest = { ...unknownCards(known, notice('cardUnknown', {})), gpuProblem: null }
  }

  get cards(): Card[] {
    return this.known
  }

  refreshAfter(ageMs: number): Promise<GpuReading> | undefined {
    const hasNone = this.known.length === 0 && !this.latest.gpuProblem
    const pause = hasNone ? NO_TOOL_AGAIN_MS : Math.max(ageMs, this.tookMs / MOST_DUTY)
    return this.current ?? (Date.now() - this.answeredAt >= pause ? this.fresh() : undefined)
  }

  /** An answer to a question that is put after this call. Calls that come together share one. */
  fresh(): Promise<GpuReading> {
    if (!this.current) return (this.current = this.ask().finally(() => (this.current = undefined)))
    return (this.next ??= this.current.then(() => {
      this.next = undefined
      return this.fresh()
    }))
  }

  /** Its card is free at once. Should it have left a process there, the check before the next launch finds that. */
  noteEnd(attemptId: string): void {
    if (this.current) this.ended.add(attemptId)
    this.latest = without(this.latest, attemptId)
  }

  private async probe(): Promise<string[] | undefined> {
    const run = () => this.probes.run('gpus', DEADLINE_SECONDS, CARD_FIELDS, PROCESS_FIELDS)
    // The copy that is in the way at first may be the last connection's, and sound.
    return (await run()) ?? (this.answeredAt > 0 ? undefined : sleep(TAKEOVER_MS).then(run))
  }

  private async ask(): Promise<GpuReading> {
    const askedAt = Date.now()
    this.ended.clear()
    const lines = await within(DEADLINE_SECONDS * 1000, this.probe())
    const reading = lines
      ? parseCards(lines, this.known)
      : unknownCards(this.known, notice('gpusNotAnswering', {}))
    this.known = reading.cards.map(({ uuid, index, model, memoryMiB, partitioned }) => {
      return { uuid, index, model, memoryMiB, partitioned }
    })
    this.answeredAt = Date.now()
    this.tookMs = reading.gpuProblem ? 0 : this.answeredAt - askedAt
    return (this.latest = [...this.ended].reduce(without, reading))
  }
}

function without(reading: GpuReading, attemptId: string): GpuReading {
  const cards = reading.cards.map((card) => {
    const gone = card.processes.filter((process) => process.attemptId === attemptId)
    if (gone.length === 0 || card.usedMiB === null) return card
    const usedMiB = gone.reduce(
      (left, { memoryMiB }) => Math.max(0, left - (memoryMiB ?? left)),
      card.usedMiB,
    )
    return { ...card, usedMiB, processes: card.processes.filter((process) => !gone.includes(process)) }
  })
  return { ...reading, cards }
}
