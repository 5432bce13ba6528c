import { percent, weight, type Guarantee, type Maximum, type Quantity } from '../../../model/queues/config'
import type { ResourceKind } from '../../../model/resources'
import type { Reading } from '../reading'
import { fromHadoopAmount, KIND_NAMED } from '../resource-names'
import { badValue, commaList, decimalIn, type Entry } from '../values'
import { MAX_WEIGHT } from './keys'

type Part = Quantity<'percent' | 'weight' | 'amount'>
type Vector = Partial<Record<ResourceKind, Part>>

const MIB = 1024 ** 2
const MIB_PER_UNIT = new Map([
  ...['k', 'M', 'G', 'T'].map((unit, step) => [unit, 1000 ** (step + 1) / MIB] as const),
  ...['Ki', 'Mi', 'Gi', 'Ti'].map((unit, step) => [unit, 1024 ** (step + 1) / MIB] as const),
])

/** Splits `8Gi` or `2w` into its number and unit. Negative numbers do not pass. */
function numberAndUnit(text: string): [number, string] | undefined {
  const unit = /(?:[KMGT]i|[kMGTwW%])$/.exec(text)?.[0] ?? ''
  const value = decimalIn(text.slice(0, text.length - unit.length))
  return value === undefined || value < 0 ? undefined : [value, unit]
}

function relativePart(value: number, unit: string): Quantity<'percent'> | Quantity<'weight'> | undefined {
  if (unit === '%') return percent(value)
  return unit.toLowerCase() === 'w' && value <= MAX_WEIGHT ? weight(value) : undefined
}

function partOf(kind: ResourceKind, text: string): Part | undefined {
  const [value, unit] = numberAndUnit(text) ?? []
  if (value === undefined || unit === undefined) return undefined
  const scale = unit === '' ? 1 : kind === 'memoryMiB' ? MIB_PER_UNIT.get(unit) : undefined
  return scale ? { unit: 'amount', value: fromHadoopAmount(kind, value * scale) } : relativePart(value, unit)
}

/** Reads `[memory=8Gi,vcores=50%,yarn.io/gpu=2w]`. */
function vectorIn({ key, value }: Entry, reading: Reading): Vector | undefined {
  if (!value.startsWith('[') || !value.endsWith(']')) return undefined
  const vector: Vector = {}
  for (const pair of commaList(value.slice(1, -1))) {
    const [name, text, extra] = pair.split('=').map((half) => half.trim())
    if (!name || !text || extra !== undefined) return undefined
    const kind = KIND_NAMED.get(name)
    if (!kind) {
      reading.ignore(`${name} in ${key}`, 'unknownResource')
      continue
    }
    const part = partOf(kind, text)
    if (!part || vector[kind]) return undefined
    vector[kind] = part
  }
  return Object.keys(vector).length > 0 ? vector : undefined
}

function scalarIn({ value }: Entry) {
  const parsed = numberAndUnit(value)
  return parsed && relativePart(parsed[0], parsed[1] || '%')
}

export function readGuarantee(entry: Entry, reading: Reading): Guarantee {
  const vector = vectorIn(entry, reading)
  if (!vector) {
    const scalar = scalarIn(entry)
    if (!scalar) throw badValue(entry, 'capacity')
    return scalar
  }
  // One figure is easier to edit than the same figure for each resource.
  const [first, ...others] = Object.values(vector)
  const isUniform = others.every(({ unit, value }) => unit === first?.unit && value === first.value)
  return first && first.unit !== 'amount' && isUniform
    ? { unit: first.unit, value: first.value }
    : { unit: 'each', of: vector }
}

export function readMaximum(entry: Entry, reading: Reading): Maximum {
  if (decimalIn(entry.value) === -1) return percent(100)
  const scalar = scalarIn(entry)
  if (scalar?.unit === 'percent') return scalar
  const vector = vectorIn(entry, reading)
  if (!vector || Object.values(vector).some(({ unit }) => unit === 'weight'))
    throw badValue(entry, 'maximumCapacity')
  return { unit: 'each', of: vector } as Maximum
}
