/** The same numbers for the same seed (SplitMix32). */
export function seeded(seed) {
  let state = seed
  const random = () => {
    let bits = (state = (state + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad)
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97)
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32
  }
  const between = (least, most) => least + Math.floor(random() * (most - least + 1))
  return Object.assign(random, {
    between,
    chance: (part) => random() < part,
    oneOf: (choices) => choices[between(0, choices.length - 1)],
  })
}

/** All that happens in a simulation is one of these timers, or a promise that one of them settles. */
export class VirtualClock {
  time = Date.UTC(2026, 2, 10, 18)
  events = 0
  /** Latest first. Those of one moment keep their order. */
  timers = []

  after(milliseconds, work, owner) {
    const timer = { at: this.time + Math.max(0, milliseconds), work, owner }
    this.timers.splice(this.timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer)
    return () => {
      const place = this.timers.indexOf(timer)
      if (place >= 0) this.timers.splice(place, 1)
    }
  }

  forget(owner) {
    this.timers = this.timers.filter((timer) => timer.owner !== owner)
  }

  postpone(owner, milliseconds) {
    for (const timer of this.timers) if (timer.owner === owner) timer.at += milliseconds
    this.timers.sort((a, b) => b.at - a.at)
  }

  /** Lets `milliseconds` pass, or less if `afterEvent` says to stop. Returns whether it did. */
  async run(milliseconds, afterEvent = () => false) {
    const until = this.time + milliseconds
    for (;;) {
      await new Promise(setImmediate)
      if (afterEvent()) return true
      if (!(this.timers.at(-1)?.at <= until)) break
      const { at, work } = this.timers.pop()
      this.time = at
      this.events++
      work()
    }
    this.time = until
    return false
  }
}
