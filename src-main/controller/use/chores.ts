import type { Clock } from '../../model/clock'
import { Refusal } from '../../model/notices'

/** Long work in steps. Each yields its cost, where 1 is a few statements. */
export type Chore = Generator<number, void>

export const COST_PER_TURN = 100

/** Does work on the store a few milliseconds at a time, so that requests and readings get their turns. */
export class Chores {
  private readonly waiting: Chore[] = []

  constructor(private readonly clock: Clock) {}

  add(chore: Chore): void {
    if (this.waiting.push(chore) === 1) this.clock.soon(() => this.turn())
  }

  finish(): void {
    this.work(Infinity)
  }

  private turn(): void {
    this.work(COST_PER_TURN)
    if (this.waiting.length > 0) this.clock.soon(() => this.turn())
  }

  private work(budget: number): void {
    try {
      while (budget > 0 && this.waiting[0]) {
        const step = this.waiting[0].next()
        if (step.done) this.waiting.shift()
        else budget -= step.value
      }
    } catch (error) {
      this.waiting.length = 0
      // The store has reported its own failure, and the controller is stopping.
      if (!(error instanceof Refusal)) throw error
    }
  }
}
