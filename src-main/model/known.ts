/** For look-ups that an invariant promises to succeed. It fails where the invariant broke, not further on. */
export function known<T>(value: T | undefined | null): T {
  if (value === undefined || value === null) throw new Error('A value that must exist is missing')
  return value
}
