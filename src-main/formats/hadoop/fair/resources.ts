import type { Maximum, Quantity } from '../../../model/queues/config'
import type { ResourceKind, Resources } from '../../../model/resources'
import type { Reading } from '../reading'
import { fromHadoopAmount, GPU, HADOOP_KINDS, KIND_NAMED, toHadoopAmount } from '../resource-names'
import { badValue, commaList, LONGEST_VALUE, type Entry } from '../values'

type Parts = Partial<Record<ResourceKind, Quantity<'amount' | 'labPercent'>>>
/** A resource's name, its number, and a percent sign or nothing. */
type Term = [name: string, value: string, percentSign: string]

const NUMBER = String.raw`(\d+(?:\.\d*)?)`
const WHOLE_LAB = new RegExp(`^${NUMBER} ?%$`)
const NAMED = new RegExp(`^([^ =]+) ?= ?${NUMBER} ?(%?)$`)
const WORDED = `${NUMBER} ?(mb|vcores|% ?memory|% ?cpu)`
const WORDED_PAIR = new RegExp(`^${WORDED} ?,? ?${WORDED}$`)
const WRITTEN_NAMES = { memoryMiB: 'memory-mb', cpuMilli: 'vcores', gpus: GPU }

/** Reads `memory-mb=1024, vcores=2`, or the older `1024 mb, 2 vcores`, which must name both. */
function termsIn(text: string): Term[] | undefined {
  if (text.includes('=')) {
    const matches = commaList(text).map((pair) => NAMED.exec(pair))
    return matches.every((match) => match !== null)
      ? matches.map((match) => match.slice(1) as Term)
      : undefined
  }
  const [, firstValue, firstWord, secondValue, secondWord] = WORDED_PAIR.exec(text) ?? []
  const term = (value = '', word = ''): Term => [
    /mb|memory/.test(word) ? 'memory' : 'vcores',
    value,
    word.startsWith('%') ? '%' : '',
  ]
  return firstValue ? [term(firstValue, firstWord), term(secondValue, secondWord)] : undefined
}

export function readResources(entry: Entry, reading: Reading): Maximum {
  if (entry.value.length > LONGEST_VALUE) throw badValue(entry, 'resources')
  const text = entry.value.trim().toLowerCase().replace(/\s+/g, ' ')
  const whole = WHOLE_LAB.exec(text)
  if (whole) return { unit: 'labPercent', value: Number(whole[1]) }

  const terms = termsIn(text)
  if (!terms || new Set(terms.map(([, , percentSign]) => percentSign)).size > 1)
    throw badValue(entry, 'resources')
  const of: Parts = {}
  for (const [name, value, percentSign] of terms) {
    const kind = KIND_NAMED.get(name)
    if (!kind) reading.ignore(`${name} in ${entry.key}`, 'unknownResource')
    else if (of[kind]) throw badValue(entry, 'resources')
    else if (percentSign) of[kind] = { unit: 'labPercent', value: Number(value) }
    else of[kind] = { unit: 'amount', value: fromHadoopAmount(kind, Number(value)) }
  }
  return { unit: 'each', of }
}

/** Undefined where the entry asks for nothing, or for percentages, which a minimum cannot hold. */
export function readMinimum(entry: Entry, reading: Reading): Partial<Resources> | undefined {
  const measure = readResources(entry, reading)
  const parts = measure.unit === 'each' ? Object.entries(measure.of) : []
  if (measure.unit !== 'each' || parts.some(([, { unit }]) => unit !== 'amount')) {
    reading.ignore(entry.key, 'percentMinimum')
    return undefined
  }
  return parts.some(([, { value }]) => value > 0)
    ? Object.fromEntries(parts.map(([kind, { value }]) => [kind, value]))
    : undefined
}

export function amountsText(amounts: Partial<Resources>): string | undefined {
  const stated = HADOOP_KINDS.filter((kind) => amounts[kind] !== undefined)
  const amount = (kind: ResourceKind) => toHadoopAmount(kind, amounts[kind] ?? 0)
  // Releases before 3.1 know only this form.
  if (stated.join() === 'memoryMiB,cpuMilli') return `${amount('memoryMiB')} mb, ${amount('cpuMilli')} vcores`
  return stated.map((kind) => `${WRITTEN_NAMES[kind]}=${amount(kind)}`).join(', ') || undefined
}

export function percentagesText(percentages: Resources): string | undefined {
  const text = (kind: ResourceKind) => `${Number(percentages[kind].toFixed(6))}%`
  const limited = HADOOP_KINDS.filter((kind) => text(kind) !== '100%')
  if (limited.length > 0 && new Set(HADOOP_KINDS.map(text)).size === 1) return text('memoryMiB')
  return limited.map((kind) => `${WRITTEN_NAMES[kind]}=${text(kind)}`).join(', ') || undefined
}
