/** Names the first few items and counts the rest. */
export const firstOf = (items: (string | number)[], most: number): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '')
