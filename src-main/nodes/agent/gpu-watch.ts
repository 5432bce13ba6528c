import { setTimeout as sleep } from 'node:timers/promises'
import { outsideOn, type Card, type CardReading, type GpuReading } from '../../model/gpu'
import { notice } from '../../model/notices'
import { CARD_FIELDS, parseCards, PROCESS_FIELDS, unknownCards } from '../readings/cards'
import { within, type Probes } from './probes'

/** Many cards without persistence mode take several seconds to answer. */
const DEADLINE_SECONDS = 15
/** However often it is wanted, a slow tool runs for no more than this part of the time. */
const MOST_DUTY = 0.2
const TAKEOVER_MS = 3000
/** How long a task's processes may stay on a card after its end, and how long the card's totals may lag. */
const CLEARING_MS = { processes: 20_000, totals: 2000 }
const CLEARING_POLL_MS = 300
const NO_TOOL_AGAIN_MS = 60_000

/** Keeps what `nvidia-smi` last said of a node's cards. */
export class GpuWatch {
  latest: GpuReading
  private answeredAt = -Infinity
  private tookMs = 0
  private current: Promise<GpuReading> | undefined
  private next: Promise<GpuReading> | undefined
  /** As the tool last gave it, with what ended tasks have left. */
  private unedited: CardReading[] = []
  /** The task behind each pid, which a dying process no longer shows. */
  private owners = new Map<number, string>()
  /** When recent tasks ended, and when one last left each card. */
  private readonly ended = new Map<string, number>()
  private readonly leftAt = new Map<string, number>()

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
  private fresh(): Promise<GpuReading> {
    if (!this.current) return (this.current = this.ask().finally(() => (this.current = undefined)))
    return (this.next ??= this.current.then(() => {
      this.next = undefined
      return this.fresh()
    }))
  }

  async settled(uuids: string[]): Promise<GpuReading> {
    const isClearing = (card: CardReading) =>
      uuids.includes(card.uuid) && (this.lags(card) || this.holdsEnded(card))
    for (; ; await sleep(CLEARING_POLL_MS)) {
      const reading = await this.fresh()
      if (!this.unedited.some(isClearing)) return reading
    }
  }

  noteTasks(pidsByAttempt: [string, string[]][]): void {
    if (this.known.length === 0) return
    const onCards = new Set(this.unedited.flatMap(({ processes }) => processes.map(({ pid }) => pid)))
    this.owners = new Map([...this.owners].filter(([pid]) => onCards.has(pid)))
    for (const [attemptId, pids] of pidsByAttempt)
      for (const pid of pids) this.owners.set(Number(pid), attemptId)
  }

  /** Its card is free at once, since the next launch there waits for the card to clear. */
  noteEnd(attemptId: string): void {
    if (this.known.length === 0) return
    this.ended.set(attemptId, Date.now())
    for (const { uuid, processes } of this.unedited)
      if (processes.some((process) => process.attemptId === attemptId)) this.leftAt.set(uuid, Date.now())
    this.latest = without(this.latest, this.ended)
  }

  private async probe(): Promise<string[] | undefined> {
    const run = () => this.probes.run('gpus', DEADLINE_SECONDS, CARD_FIELDS, PROCESS_FIELDS)
    // The copy that is in the way at first may be the last connection's, and sound.
    return (await run()) ?? (this.answeredAt > 0 ? undefined : sleep(TAKEOVER_MS).then(run))
  }

  private async ask(): Promise<GpuReading> {
    const askedAt = Date.now()
    const lines = await within(DEADLINE_SECONDS * 1000, this.probe())
    const reading = lines
      ? parseCards(lines, this.known)
      : unknownCards(this.known, notice('gpusNotAnswering', {}))
    this.known = reading.cards.map(({ uuid, index, model, memoryMiB, partitioned }) => {
      return { uuid, index, model, memoryMiB, partitioned }
    })
    this.answeredAt = Date.now()
    this.tookMs = reading.gpuProblem ? 0 : this.answeredAt - askedAt
    // Totals and processes are two calls, and what an ended task has left may go between them.
    for (const card of this.unedited) if (this.holdsEnded(card)) this.leftAt.set(card.uuid, this.answeredAt)
    this.unedited = reading.cards
    for (const process of reading.cards.flatMap(({ processes }) => processes))
      process.attemptId ??= this.owners.get(process.pid) ?? null
    for (const [attemptId, at] of this.ended)
      if (this.answeredAt - at > CLEARING_MS.processes) this.ended.delete(attemptId)
    const cards = reading.cards.map((card) =>
      this.lags(card) ? (this.latest.cards.find(({ uuid }) => uuid === card.uuid) ?? card) : card,
    )
    return (this.latest = without({ ...reading, cards }, this.ended))
  }

  private holdsEnded({ processes }: CardReading): boolean {
    return processes.some(({ attemptId }) => this.ended.has(attemptId ?? ''))
  }

  /** It looks busy with no process to show for it, just after one has left. */
  private lags(card: CardReading): boolean {
    const isJustAfter = this.answeredAt - (this.leftAt.get(card.uuid) ?? -Infinity) < CLEARING_MS.totals
    return (
      isJustAfter && card.processes.every(({ display }) => display) && outsideOn(card, () => false).computes
    )
  }
}

function without(reading: GpuReading, ended: Map<string, number>): GpuReading {
  const cards = reading.cards.map((card) => {
    const gone = card.processes.filter(({ attemptId }) => ended.has(attemptId ?? ''))
    if (gone.length === 0 || card.usedMiB === null) return card
    const usedMiB = gone.reduce(
      (left, { memoryMiB }) => Math.max(0, left - (memoryMiB ?? left)),
      card.usedMiB,
    )
    return {
      ...card,
      usedMiB,
      busyPercent: null,
      processes: card.processes.filter((process) => !gone.includes(process)),
    }
  })
  return { ...reading, cards }
}
