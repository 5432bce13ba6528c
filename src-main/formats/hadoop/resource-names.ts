import type { ResourceKind } from '../../model/resources'

export const GPU = 'yarn.io/gpu'

/** In the order that Hadoop's files list them. */
export const HADOOP_KINDS = ['memoryMiB', 'cpuMilli', 'gpus'] as const

export const KIND_NAMED = new Map<string, ResourceKind>([
  ['memory', 'memoryMiB'],
  ['memory-mb', 'memoryMiB'],
  ['vcores', 'cpuMilli'],
  [GPU, 'gpus'],
])

const perHadoopUnit = (kind: ResourceKind): number => (kind === 'cpuMilli' ? 1000 : 1)

/** Hadoop drops the decimals of an amount. */
export const fromHadoopAmount = (kind: ResourceKind, amount: number): number =>
  Math.trunc(amount) * perHadoopUnit(kind)

/** Half a CPU becomes one, since a maximum of none would shut the queue. */
export const toHadoopAmount = (kind: ResourceKind, amount: number): number =>
  amount > 0 ? Math.max(1, Math.round(amount / perHadoopUnit(kind))) : 0
