import { known } from '../../../model/known'
import {
  percent,
  weight,
  type Guarantee,
  type Maximum,
  type QueueConfig,
  type Share,
} from '../../../model/queues/config'
import { resolveShares, shareIn, statedFor, type Fractions } from '../../../model/queues/shares'
import type { Queue } from '../../../model/queues/tree'
import { noResources, RESOURCE_KINDS, type ResourceKind, type Resources } from '../../../model/resources'
import { tidy } from '../values'
import { MAX_WEIGHT } from './keys'

/** `asWeights` restates every guarantee as a weight, which is less faithful but always valid. */
export type ShareStyle = 'asStated' | 'asWeights'

interface Partition {
  label: string
  total: Resources
  fractions: Map<Queue, Fractions>
}

const partsOf = (guarantee: Guarantee) =>
  guarantee.unit === 'each' ? Object.values(guarantee.of) : [guarantee]

/** Hadoop guarantees nothing of a resource that is left out, where in Labyard it follows the others. */
function spelledOut(guarantee: Guarantee, total: Resources): Guarantee {
  if (guarantee.unit !== 'each') return guarantee
  const of = { ...guarantee.of }
  for (const kind of ['memoryMiB', 'cpuMilli'] as const) {
    const { unit, value, kind: stated } = statedFor(guarantee, kind)
    if (unit !== 'amount') of[kind] = { unit, value }
    // Memory alone is a complete guarantee for Hadoop's usual calculator.
    else if (!guarantee.of.memoryMiB && total[stated] > 0)
      of[kind] = { unit, value: (value / total[stated]) * total[kind] }
  }
  return { unit: 'each', of }
}

function scaledWeights(guarantee: Guarantee, scale: number): Guarantee {
  const scaled = <Part extends { unit: string; value: number }>(part: Part): Part =>
    part.unit === 'weight' ? { ...part, value: tidy(part.value * scale) } : part
  if (guarantee.unit !== 'each') return scaled(guarantee)
  return {
    unit: 'each',
    of: Object.fromEntries(Object.entries(guarantee.of).map(([kind, part]) => [kind, scaled(part)])),
  }
}

function guaranteesInside(
  parent: Queue,
  { label, total, fractions }: Partition,
  style: ShareStyle,
): Guarantee[] {
  // The format has no minimums, so what they come to today is written instead.
  const hasMinimums =
    label === '' && total.memoryMiB > 0 && parent.children.some(({ config }) => config.minimum)
  if (style === 'asWeights' || hasMinimums) {
    return parent.children.map((child) =>
      weight(Number((known(fractions.get(child)).guarantee.memoryMiB * 100).toFixed(6))),
    )
  }
  const stated = parent.children.map(({ config }) => spelledOut(shareIn(config, label).guarantee, total))
  const heaviest = stated
    .flatMap(partsOf)
    .reduce((most, { unit, value }) => Math.max(most, unit === 'weight' ? value : 0), MAX_WEIGHT)
  return stated.map((guarantee) => scaledWeights(guarantee, MAX_WEIGHT / heaviest))
}

/** The format's percentages are of the parent's maximum, never of the lab. */
function maximumOf(queue: Queue, { label, fractions }: Partition): Maximum {
  const { maximum } = shareIn(queue.config, label)
  const partOf = (kind: ResourceKind) => {
    const part = maximum.unit === 'each' ? (maximum.of[kind] ?? percent(100)) : maximum
    if (part.unit !== 'labPercent') return part
    const above = queue.parent ? known(fractions.get(queue.parent)).maximum[kind] : 1
    return percent(above > 0 ? Math.min(100, tidy(part.value / above)) : 100)
  }
  const [first, ...others] = RESOURCE_KINDS.map(partOf)
  if (
    first?.unit === 'percent' &&
    others.every(({ unit, value }) => unit === 'percent' && value === first.value)
  ) {
    return percent(first.value)
  }
  const gpus = partOf('gpus')
  const limitsGpus = gpus.unit === 'amount' || gpus.value < 100
  return {
    unit: 'each',
    of: { memoryMiB: partOf('memoryMiB'), cpuMilli: partOf('cpuMilli'), ...(limitsGpus && { gpus }) },
  }
}

/** The same tree, with every share in a form that a capacity file can state. */
export function withCapacityShares(queues: Queue[], total: Resources, style: ShareStyle): QueueConfig {
  const root = known(queues[0])
  const labels = new Set(queues.flatMap(({ config }) => config.labelShares?.map(({ label }) => label) ?? []))
  const partitions = ['', ...labels].map((label): Partition => {
    const size = label === '' ? total : noResources()
    return { label, total: size, fractions: resolveShares(root, label, size) }
  })

  const convert = (queue: Queue, guaranteeIn: (partition: number) => Guarantee): QueueConfig => {
    const [own, ...labelled] = partitions.map((partition, index): Share & { label: string } => ({
      label: partition.label,
      guarantee: guaranteeIn(index),
      maximum: maximumOf(queue, partition),
    }))
    const inside =
      queue.children.length > 0
        ? partitions.map((partition) => guaranteesInside(queue, partition, style))
        : []
    return {
      ...queue.config,
      guarantee: known(own).guarantee,
      maximum: known(own).maximum,
      labelShares: labelled.filter(({ label }) =>
        queue.config.labelShares?.some((share) => share.label === label),
      ),
      children: queue.children.map((child, index) =>
        convert(child, (partition) => known(inside[partition]?.[index])),
      ),
    }
  }
  return convert(root, () => percent(100))
}
