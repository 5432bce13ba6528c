import type { CardRequest } from '../../model/gpu'
import { Leftovers } from './leftovers'

/** What a GPU task asks for, and how many recent tasks asked for just that. */
export interface Shape {
  cpuMilli: number
  memoryMiB: number
  cards: CardRequest
  tasks: number
}

const [SHAPES_KEPT, SHAPES_USED] = [256, 24]
const HALF_LIFE_TASKS = 2000
const FORGOTTEN_BELOW = 0.01
/** One large sweep must not wipe out what is known of everyone else's work. */
const MOST_TASKS_OF_A_JOB = 100
/** The usual shapes are worked out again whenever the tasks seen have grown by this part. */
const GROWTH = 0.25

/** The GPU tasks that the lab has been asked for lately, which is the best guess at those to come. */
export class Mix {
  /** The most common first. It is replaced, never changed. */
  usual: Shape[] = []
  private shapes = new Map<string, Shape>()
  private tasksKnown = 0
  private tasksSince = 0
  private readonly leftovers = new Map<number, Leftovers>()

  note(shape: Shape): void {
    const key = JSON.stringify([shape.cpuMilli, shape.memoryMiB, shape.cards])
    const tasks = Math.min(shape.tasks, MOST_TASKS_OF_A_JOB)
    this.shapes.set(key, { ...shape, tasks: tasks + (this.shapes.get(key)?.tasks ?? 0) })
    this.tasksSince += tasks
    if (this.tasksSince >= this.tasksKnown * GROWTH) this.refresh()
  }

  leftoversOn(cardMiB: number): Leftovers {
    let leftovers = this.leftovers.get(cardMiB)
    if (!leftovers) this.leftovers.set(cardMiB, (leftovers = new Leftovers(cardMiB, this.sharesOf(cardMiB))))
    return leftovers
  }

  private sharesOf(cardMiB: number): Map<number, number> {
    const shares = new Map<number, number>()
    for (const { cards, tasks } of this.shapes.values()) {
      const size = cards.memoryMiB ?? Infinity
      if (size <= cardMiB && (shares.has(size) || shares.size < SHAPES_USED))
        shares.set(size, tasks + (shares.get(size) ?? 0))
    }
    return shares
  }

  private refresh(): void {
    const kept = 0.5 ** (this.tasksSince / HALF_LIFE_TASKS)
    const commonest = [...this.shapes]
      .filter(([, { tasks }]) => tasks > FORGOTTEN_BELOW)
      .sort(([, a], [, b]) => b.tasks - a.tasks)
      .slice(0, SHAPES_KEPT)
    this.shapes = new Map(commonest.map(([key, shape]) => [key, { ...shape, tasks: shape.tasks * kept }]))
    this.usual = [...this.shapes.values()].slice(0, SHAPES_USED)
    this.tasksKnown = (this.tasksKnown + this.tasksSince) * kept
    this.tasksSince = 0
    this.leftovers.clear()
  }
}
