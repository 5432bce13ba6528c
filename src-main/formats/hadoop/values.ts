import type { ValueKind } from '../../model/format-notices'
import { Refusal } from '../../model/notices'

/** A value as a file gives it, and where. */
export interface Entry {
  key: string
  value: string
  line: number
}

/** Java's largest int, which is how Hadoop's files say "no limit". */
export const UNLIMITED = 2 ** 31 - 1

/** For numbers and resources. A default is read again for every queue, so a longer one could cost minutes. */
export const LONGEST_VALUE = 1000

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?$/i

export const shortened = (text: string): string => (text.length > 160 ? `${text.slice(0, 160)}…` : text)

/** Drops the noise of binary fractions, so that 0.07 × 100 is 7. */
export const tidy = (value: number): number => Number(value.toPrecision(12))

export const badValue = ({ key, line, value }: Entry, expected: ValueKind): Refusal =>
  new Refusal('badFileValue', { key: shortened(key), line, value: shortened(value.trim()), expected })

export function decimalIn(text: string): number | undefined {
  const value = text.length <= LONGEST_VALUE && DECIMAL.test(text.trim()) ? Number(text) : NaN
  return Number.isFinite(value) ? value : undefined
}

function checked(entry: Entry, expected: ValueKind, isAllowed: (value: number) => boolean): number {
  const value = decimalIn(entry.value)
  if (value === undefined || !isAllowed(value)) throw badValue(entry, expected)
  return value
}

export const number = (entry: Entry): number => checked(entry, 'number', () => true)
export const wholeNumber = (entry: Entry): number => checked(entry, 'wholeNumber', Number.isInteger)

export const fractionAsPercent = (entry: Entry): number =>
  tidy(checked(entry, 'fraction', (value) => value >= 0 && value <= 1) * 100)

/** A user-limit-factor, where -1 means no limit. */
export const factor = (entry: Entry): number | null => (number(entry) === -1 ? null : number(entry))

export function choice<Meaning>(entry: Entry, meanings: Record<string, Meaning>): Meaning {
  const given = entry.value.trim()
  const found = Object.entries(meanings).find(([word]) => word.toLowerCase() === given.toLowerCase())
  if (found) return found[1]
  const { key, line } = entry
  throw new Refusal('badFileChoice', { key, line, value: shortened(given), choices: Object.keys(meanings) })
}

/** Hadoop names a policy by a word or by its class, and only the class's last part tells them apart. */
export const withoutPackage = (entry: Entry): Entry => ({
  ...entry,
  value: entry.value.slice(entry.value.lastIndexOf('.') + 1),
})

export const flag = (entry: Entry): boolean => choice(entry, { true: true, false: false })

/** Whether Hadoop would read `name` back as it was written, and not as a wildcard or a variable. */
export const isLiteralName = (name: string): boolean =>
  name !== '*' && name === name.trim() && /^[^{\p{C}\p{Zl}\p{Zp}]+$/u.test(name)

export const commaList = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean)
