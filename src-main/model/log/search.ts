/** Searching this much takes less than the agent's deadline on a disk that reads 2 MB a second. */
export const LONGEST_SLICE = 32 * 1024 ** 2
export const MOST_MATCHES = 10_000
/** The agent reads 1 KiB past a slice, which holds this many characters of any script. */
export const LONGEST_SEARCH_TEXT = 256

export const SEARCH_TEXT = new RegExp(`^[^\\0\\r\\n]{1,${LONGEST_SEARCH_TEXT}}$`)
