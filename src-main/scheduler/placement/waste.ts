import { MAX_CARDS, partOfCard, suits, type CardRequest } from '../../model/gpu'
import type { Resources } from '../../model/resources'
import type { Cards } from './cards'
import type { Mix, Shape } from './mix'

/** Whole cards that are too few for a task of several can still serve smaller ones, so they count for less. */
const TOO_FEW_WEIGHT = 0.2

/** A usual task as one node would hold it. `gpus` is zero if no card there suits it. */
interface Likely extends Resources {
  chance: number
}

/** How much of a node's free GPUs the lab's usual tasks could not use, in GPUs. */
export class Waste {
  private likely: Likely[] = []
  private madeFrom: Shape[] | undefined
  private tasksGpus = 0
  private present = NaN
  private wholeCards = 0

  constructor(
    private readonly host: { offer: Resources; free: Resources; cards: Cards },
    private readonly mix: Mix,
  ) {}

  /** Call after a change to the node's free room, or with `isResized` to its offer. */
  forget(isResized = false): void {
    this.present = NaN
    if (isResized) this.madeFrom = undefined
  }

  /** What a task would add to it. It is below zero for one that takes what nothing else could. */
  addedBy(cpuMilli: number, memoryMiB: number, request: CardRequest | undefined): number {
    const { free, cards } = this.host
    if (free.gpus === 0) return 0
    if (this.madeFrom !== this.mix.usual) this.learn()
    if (Number.isNaN(this.present)) {
      this.wholeCards = cards.slots.filter(({ room }) => room === 1).length
      this.present = this.outsideCards(free.cpuMilli, free.memoryMiB, free.gpus, this.wholeCards)
    }
    let [gpus, whole, withinCard] = [request?.count ?? 0, request?.count ?? 0, 0]
    if (request?.memoryMiB !== undefined) {
      const slot = cards.leastWasteful(request)
      // Whether it fits is not decided here, so this only makes the node the last choice.
      if (!slot) return MAX_CARDS
      gpus = partOfCard(request.memoryMiB, slot.card.memoryMiB)
      whole = Number(slot.room === 1)
      withinCard = cards.wasteAdded(slot, request.memoryMiB)
    }
    const [cpuLeft, memoryLeft] = [free.cpuMilli - cpuMilli, free.memoryMiB - memoryMiB]
    const after = this.outsideCards(cpuLeft, memoryLeft, free.gpus - gpus, this.wholeCards - whole)
    return withinCard + after - this.present
  }

  /** GPUs for which the CPUs or memory would not last, and whole cards that are too few for a task of several. */
  private outsideCards(cpuMilli: number, memoryMiB: number, gpus: number, wholeCards: number): number {
    let [stranded, tooFew] = [0, 0]
    for (const task of this.likely) {
      const fitting = Math.min(cpuMilli / task.cpuMilli, memoryMiB / task.memoryMiB)
      stranded += task.chance * Math.max(0, gpus - (fitting < 1 ? 0 : fitting * task.gpus))
      if (task.gpus > 1) tooFew += task.chance * task.gpus * (wholeCards % task.gpus)
    }
    return stranded + (TOO_FEW_WEIGHT * tooFew) / this.tasksGpus
  }

  private learn(): void {
    const [{ offer }, { usual }] = [this.host, this.mix]
    // With no tasks seen yet, a card is taken to need its even part of the node.
    const even = { cpuMilli: offer.cpuMilli / offer.gpus, memoryMiB: offer.memoryMiB / offer.gpus }
    const shapes = [...usual, { ...even, cards: { count: 1 }, tasks: 1 }]
    const all = shapes.reduce((sum, { tasks }) => sum + tasks, 0)
    this.likely = shapes.map(({ cpuMilli, memoryMiB, cards, tasks }) => ({
      cpuMilli: Math.max(1, cpuMilli),
      memoryMiB: Math.max(1, memoryMiB),
      gpus: this.gpusFor(cards),
      chance: tasks / all,
    }))
    this.tasksGpus = this.likely.reduce((sum, { chance, gpus }) => sum + chance * gpus, 0) || 1
    this.madeFrom = usual
    this.present = NaN
  }

  private gpusFor(request: CardRequest): number {
    const slot = this.host.cards.slots.find(({ card }) => suits(card, request))
    if (!slot) return 0
    return request.memoryMiB === undefined
      ? request.count
      : partOfCard(request.memoryMiB, slot.card.memoryMiB)
  }
}
