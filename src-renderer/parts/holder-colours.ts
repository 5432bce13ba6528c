const COLOURS = 8
const given = new Map<string, number>()

/** A member keeps one colour for as long as the window is open. Names always stand beside it. */
export function colourOf(member: string): string {
  const index = given.get(member) ?? given.size
  given.set(member, index)
  return `var(--holder-${index % COLOURS})`
}
