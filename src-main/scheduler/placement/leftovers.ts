// Filling cards with shares is the cutting-stock problem. Its prices say what each share is worth: one that is hard
// to combine with others costs more than its size, and one that fills gaps costs less.
import { PARTS } from '../../model/gpu'

const [ROUNDS, STEP] = [60, 0.2]

interface Share {
  parts: number
  tasks: number
  price: number
}

/** For each amount of room, the most that shares in it can be worth, and one of the shares that reach it. */
function bestFillings(shares: Share[]): { worth: Float64Array; last: (Share | undefined)[] } {
  const worth = new Float64Array(PARTS + 1)
  const last = new Array<Share | undefined>(PARTS + 1).fill(undefined)
  for (const share of shares) {
    const { parts, price } = share
    for (let room = parts; room <= PARTS; room++) {
      const withIt = (worth[room - parts] ?? 0) + price
      if (withIt <= (worth[room] ?? 0)) continue
      worth[room] = withIt
      last[room] = share
    }
  }
  return { worth, last }
}

/** Makes cheaper what the best filling of a card would use up first. Returns the prices at which it was worth one card. */
function adjustPrices(shares: Share[]): number[] {
  const { worth, last } = bestFillings(shares)
  const used = new Map<Share, number>()
  for (let room = PARTS, share; (share = last[room]); room -= share.parts)
    used.set(share, 1 + (used.get(share) ?? 0))
  const cards = Math.min(...[...used].map(([{ tasks }, count]) => tasks / count))
  const prices = shares.map((share) => (share.price /= worth[PARTS] ?? 1))
  for (const [share, count] of used) share.price *= 1 - (STEP * cards * count) / share.tasks
  return prices
}

/** For each amount of room in `PARTS`, the part of a card that is lost in it. `tasksBySize` is keyed in `PARTS` too. */
export function leftoversOf(tasksBySize: Map<number, number>): Float64Array {
  const shares = [...tasksBySize].map(([parts, tasks]) => ({ parts, tasks, price: parts / PARTS }))
  // The prices swing about their true values, so those of the later rounds are averaged.
  const later = Array.from({ length: ROUNDS }, () => adjustPrices(shares)).slice(ROUNDS / 2)
  for (const [index, share] of shares.entries())
    share.price = later.reduce((sum, prices) => sum + (prices[index] ?? 0), 0) / later.length
  return bestFillings(shares).worth.map((worth, room) => room / PARTS - worth)
}
