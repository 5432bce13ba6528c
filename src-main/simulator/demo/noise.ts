/** A number from 0 up to 1 that follows from whole numbers, so that asking again gives the same. */
export function noise(...seeds: number[]): number {
  let bits = 0
  for (const seed of seeds) {
    bits = Math.imul(bits + seed + 0x3c6ef372, 0x2c1b3c6d)
    bits = Math.imul(bits ^ (bits >>> 15), 0x297a2d39)
    bits ^= bits >>> 15
  }
  return (bits >>> 0) / 2 ** 32
}

/** Wanders between 0 and 1, and changes course once in each period. */
export function drift(seed: number, time: number, periodMs: number): number {
  const period = Math.floor(time / periodMs)
  const part = time / periodMs - period
  return noise(seed, period) * (1 - part) + noise(seed, period + 1) * part
}
