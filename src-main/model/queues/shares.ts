import { known } from '../known'
import { mapResources, noResources, RESOURCE_KINDS, type ResourceKind, type Resources } from '../resources'
import { percent, type Guarantee, type Maximum, type QueueConfig, type Share } from './config'
import type { Queue } from './tree'
import { waterFill } from './water-fill'

/** A queue's parts of one partition, as fractions of each resource. */
export interface Fractions {
  guarantee: Resources
  maximum: Resources
  minimum: Resources
  /** Its percentage came to more than its maximum, and was cut down to it. */
  wasCut: boolean
}

const UNSHARED: Share = { guarantee: percent(0), maximum: percent(100) }

export const shareIn = (config: QueueConfig, label: string): Share =>
  label === '' ? config : (config.labelShares?.find((share) => share.label === label) ?? UNSHARED)

const fractionOf = (amount: number, total: number): number => (total > 0 ? amount / total : 0)

/** What `guarantee` asks of one resource, and the resource in which it was stated. */
export function statedFor(guarantee: Guarantee, kind: ResourceKind) {
  if (guarantee.unit !== 'each') return { ...guarantee, kind }
  const stated =
    ([kind, 'gpus', 'memoryMiB', 'cpuMilli'] as const).find((other) => guarantee.of[other]) ?? kind
  return { ...(guarantee.of[stated] ?? percent(0)), kind: stated }
}

function maximumOf(maximum: Maximum, kind: ResourceKind, parent: number, total: number): number {
  const { unit, value } = maximum.unit === 'each' ? (maximum.of[kind] ?? percent(100)) : maximum
  if (unit === 'amount') return total > 0 ? Math.min(parent, value / total) : parent
  return Math.min(parent, ((unit === 'percent' ? parent : 1) * value) / 100)
}

function divide(
  whole: number,
  children: { share: Share; fractions: Fractions }[],
  kind: ResourceKind,
  total: Resources,
): void {
  const asked = children.map(({ share, fractions }) => ({ ...statedFor(share.guarantee, kind), fractions }))
  let left = whole
  const give = (fractions: Fractions, part: number) => {
    fractions.guarantee[kind] = Math.min(part, fractions.maximum[kind])
    left -= fractions.guarantee[kind]
  }

  const amounts = asked.filter(({ unit }) => unit === 'amount')
  const wanted = amounts.map((ask) => ({
    weight: 0,
    least: fractionOf(ask.value, total[ask.kind]),
    most: ask.fractions.maximum[kind],
  }))
  waterFill(left, wanted).forEach((part, index) => give(known(amounts[index]).fractions, part))

  const afterAmounts = left
  for (const { value, fractions } of asked.filter(({ unit }) => unit === 'percent')) {
    fractions.wasCut ||= (afterAmounts * value) / 100 > fractions.maximum[kind] + 1e-9
    give(fractions, (afterAmounts * value) / 100)
  }

  const weighted = asked.filter(({ unit }) => unit === 'weight')
  const claimants = weighted.map(({ value, fractions }) => ({
    weight: value,
    least: fractions.minimum[kind],
    most: fractions.maximum[kind],
  }))
  waterFill(left, claimants).forEach((part, index) => give(known(weighted[index]).fractions, part))
}

/**
 * Divides the partition of `label`, whose nodes offer `total`. Of a resource that it has none of, amounts
 * count for nothing, so percentages and weights still show what they will mean.
 */
export function resolveShares(root: Queue, label: string, total: Resources): Map<Queue, Fractions> {
  const all = new Map<Queue, Fractions>()
  const bounds = ({ config }: Queue, parent: Resources): Fractions => ({
    guarantee: noResources(),
    maximum: mapResources((kind) =>
      maximumOf(shareIn(config, label).maximum, kind, parent[kind], total[kind]),
    ),
    minimum: mapResources((kind) =>
      label === '' ? fractionOf(config.minimum?.[kind] ?? 0, total[kind]) : 0,
    ),
    wasCut: false,
  })
  const visit = (queue: Queue, own: Fractions): void => {
    all.set(queue, own)
    if (queue.children.length === 0) return
    const children = queue.children.map((child) => ({
      child,
      share: shareIn(child.config, label),
      fractions: bounds(child, own.maximum),
    }))
    for (const kind of RESOURCE_KINDS) divide(own.guarantee[kind], children, kind, total)
    for (const { child, fractions } of children) visit(child, fractions)
  }
  const whole = bounds(
    root,
    mapResources(() => 1),
  )
  visit(root, { ...whole, guarantee: whole.maximum })
  return all
}

/** The small addition keeps 30% of 10 from rounding down to 2. */
export const amountsOf = (fractions: Resources, total: Resources): Resources =>
  mapResources((kind) => Math.floor(total[kind] * fractions[kind] + 1e-6))

/** One figure for a share. Where its resources differ, it is that of memory, as in Hadoop. */
export const percentOf = (fractions: Resources): number => Number((fractions.memoryMiB * 100).toFixed(6))

export const weightOf = ({ guarantee }: Share): number | null =>
  guarantee.unit === 'weight' ? guarantee.value : null
