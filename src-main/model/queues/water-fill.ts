export interface Claimant {
  weight: number
  least: number
  most: number
}

/**
 * Weighted max-min: raises one level until `weight × level`, kept between each claimant's bounds, adds up
 * to `total`. Floors that together exceed the total shrink in proportion.
 */
export function waterFill(total: number, claimants: Claimant[]): number[] {
  const floors = claimants.map(({ least, most }) => Math.min(least, most))
  let filled = floors.reduce((sum, floor) => sum + floor, 0)
  if (filled >= total) return floors.map((floor) => (filled > 0 ? (floor * Math.max(0, total)) / filled : 0))

  // Each claimant grows between two levels, so the sum is a line that bends at those.
  const bends = claimants.flatMap(({ weight, least, most }) =>
    weight > 0 && most > least
      ? [
          { level: least / weight, weight },
          { level: Math.min(most, total) / weight, weight: -weight },
        ]
      : [],
  )
  let [level, slope] = [0, 0]
  for (const bend of bends.sort((a, b) => a.level - b.level)) {
    const gain = slope * (bend.level - level)
    if (filled + gain >= total) {
      level += (total - filled) / slope
      break
    }
    filled += gain
    level = bend.level
    slope += bend.weight
  }
  return claimants.map(({ weight, least, most }) => Math.min(most, Math.max(least, weight * level)))
}
