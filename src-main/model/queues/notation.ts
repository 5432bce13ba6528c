import { Refusal } from '../notices'
import { RESOURCE_KINDS, type ResourceKind, type Resources } from '../resources'
import { exactMemory, parseMemory } from '../units'
import type { Guarantee, Maximum, Quantity } from './config'

const KIND_WORDS: Record<ResourceKind, RegExp> = {
  cpuMilli: /cpus?|v?cores?/,
  memoryMiB: /mem(ory)?/,
  gpus: /gpus?/,
}
const KIND_NAMES: Record<ResourceKind, string> = { cpuMilli: 'CPU', memoryMiB: 'memory', gpus: 'GPU' }
const SUFFIXES: Record<string, string> = { percent: '%', labPercent: '% of lab', weight: 'w' }

type Part = Quantity<string> & { kind?: ResourceKind }

function parsePart(text: string): Part | undefined {
  const kind = RESOURCE_KINDS.find((candidate) => KIND_WORDS[candidate].test(text))
  const rest = (kind ? text.replace(KIND_WORDS[kind], '') : text).replace(/[\s=:]/g, '')
  const [, digits, suffix = ''] = /^(\d+\.?\d*|\.\d+)(.*)$/.exec(rest) ?? []
  if (digits === undefined) return undefined
  const value = Number(digits)
  const unit = Object.keys(SUFFIXES).find((name) => SUFFIXES[name]?.replaceAll(' ', '') === suffix)
  if (unit) return { unit, value, kind }
  if (/^[kmgt](i?b)?$/.test(suffix) && (kind ?? 'memoryMiB') === 'memoryMiB')
    return { unit: 'amount', value: value && parseMemory(rest), kind: 'memoryMiB' }
  if (suffix !== '' || kind === 'memoryMiB') return undefined
  return kind
    ? { unit: 'amount', value: kind === 'cpuMilli' ? Math.round(value * 1000) : value, kind }
    : { unit: 'percent', value }
}

function parseMeasure(text: string, units: string[], field: string): unknown {
  const refusal = new Refusal('badShare', { text }, field)
  const of: Partial<Record<ResourceKind, Quantity<string>>> = {}
  const parts = text.toLowerCase().split(/[,;·]/).map(parsePart)
  for (const part of parts) {
    if (!part || !units.includes(part.unit)) throw refusal
    const { kind, ...quantity } = part
    if (!kind && parts.length === 1) return quantity
    if (!kind || of[kind]) throw refusal
    of[kind] = quantity
  }
  return { unit: 'each', of }
}

/** From `25%`, `2w`, `4 GPU` or `8 CPU, 50% memory`. A bare number is a percentage. */
export const parseGuarantee = (text: string, field = 'guarantee'): Guarantee =>
  parseMeasure(text, ['percent', 'weight', 'amount'], field) as Guarantee

/** As a guarantee, but without weights, and with `50% of lab`. */
export const parseMaximum = (text: string, field = 'maximum'): Maximum =>
  parseMeasure(text, ['percent', 'labPercent', 'amount'], field) as Maximum

export function parseAmounts(text: string, field = 'minimum'): Partial<Resources> {
  const { of } = parseMeasure(text, ['amount'], field) as { of: Record<string, Quantity<'amount'>> }
  return Object.fromEntries(Object.entries(of).map(([kind, { value }]) => [kind, value]))
}

function formatQuantity({ unit, value }: Quantity<string>, kind?: ResourceKind): string {
  if (unit === 'amount' && kind === 'memoryMiB') return exactMemory(value)
  const number = unit === 'amount' && kind === 'cpuMilli' ? value / 1000 : value
  return `${Number(number.toFixed(4))}${SUFFIXES[unit] ?? ''}`
}

export function formatMeasure(measure: Guarantee | Maximum): string {
  if (measure.unit !== 'each') return formatQuantity(measure)
  return RESOURCE_KINDS.flatMap((kind) =>
    measure.of[kind] ? `${formatQuantity(measure.of[kind], kind)} ${KIND_NAMES[kind]}` : [],
  ).join(', ')
}

export const formatAmounts = (amounts: Partial<Resources>): string =>
  formatMeasure({
    unit: 'each',
    of: Object.fromEntries(Object.entries(amounts).map(([kind, value]) => [kind, { unit: 'amount', value }])),
  })
