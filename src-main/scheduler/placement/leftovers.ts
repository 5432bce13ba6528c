// Filling cards with shares is the cutting-stock problem. Its prices say what each share is worth: one that is hard
// to combine with others costs more than its size, and one that fills gaps costs less.
const [ROUNDS, STEP, MOST_UNITS] = [60, 0.2, 1024]

interface Share {
  units: number
  tasks: number
  /** In cards. */
  price: number
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b))

/** For each amount of room, the most that shares in it can be worth, and one of the shares that reach it. */
function bestFillings(
  shares: Share[],
  cardUnits: number,
): { worth: Float64Array; last: (Share | undefined)[] } {
  const worth = new Float64Array(cardUnits + 1)
  const last = new Array<Share | undefined>(cardUnits + 1).fill(undefined)
  for (const share of shares) {
    const { units, price } = share
    for (let room = units; room <= cardUnits; room++) {
      const withIt = (worth[room - units] ?? 0) + price
      if (withIt <= (worth[room] ?? 0)) continue
      worth[room] = withIt
      last[room] = share
    }
  }
  return { worth, last }
}

/** Makes cheaper what the best filling of a card would use up first. Returns the prices at which it was worth one card. */
function adjustPrices(shares: Share[], cardUnits: number): number[] {
  const { worth, last } = bestFillings(shares, cardUnits)
  const used = new Map<Share, number>()
  for (let room = cardUnits, share; (share = last[room]); room -= share.units)
    used.set(share, 1 + (used.get(share) ?? 0))
  const cards = Math.min(...[...used].map(([{ tasks }, count]) => tasks / count))
  const prices = shares.map((share) => (share.price /= worth[cardUnits] ?? 1))
  for (const [share, count] of used) share.price *= 1 - (STEP * cards * count) / share.tasks
  return prices
}

/** What a mix of shares would leave unused on cards of one size. */
export class Leftovers {
  private readonly unitMiB: number
  private readonly worth: Float64Array

  constructor(
    private readonly cardMiB: number,
    tasksByMiB: Map<number, number>,
  ) {
    // People ask in round amounts, so the sums are mostly exact.
    this.unitMiB = Math.max([...tasksByMiB.keys()].reduce(commonDivisor, 0), cardMiB / MOST_UNITS)
    const cardUnits = this.unitsIn(cardMiB)
    const shares = [...tasksByMiB].map(([memoryMiB, tasks]) => ({
      units: Math.max(1, this.unitsIn(memoryMiB)),
      tasks,
      price: memoryMiB / cardMiB,
    }))
    // The prices swing about their true values, so those of the later rounds are averaged.
    const later = Array.from({ length: ROUNDS }, () => adjustPrices(shares, cardUnits)).slice(ROUNDS / 2)
    for (const [index, share] of shares.entries())
      share.price = later.reduce((sum, prices) => sum + (prices[index] ?? 0), 0) / later.length
    this.worth = bestFillings(shares, cardUnits).worth
  }

  /** The part of a card that is lost in that much room. */
  within(freeMiB: number): number {
    return freeMiB / this.cardMiB - (this.worth[this.unitsIn(freeMiB)] ?? 0)
  }

  private unitsIn(memoryMiB: number): number {
    return Math.floor(memoryMiB / this.unitMiB)
  }
}
