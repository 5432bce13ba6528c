/** Lets a few go at a time, in the order in which they came. */
export class Turns {
  private readonly waiting: (() => void)[] = []

  constructor(private free: number) {}

  /** Resolves to the function that ends the turn, which may be called more than once. */
  async take(): Promise<() => void> {
    if (this.free > 0) this.free--
    else await new Promise<void>((wake) => this.waiting.push(wake))
    let isOver = false
    return () => {
      if (isOver) return
      isOver = true
      const next = this.waiting.shift()
      if (next) next()
      else this.free++
    }
  }
}
