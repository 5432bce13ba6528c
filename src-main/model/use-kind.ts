import { figuresOf, hasReadings, type Measure, type UseSums } from './use'

export type UseKind = 'cpu' | 'memory' | 'gpu' | 'io' | 'light'

const BUSY_GPU_PERCENT = 30
const HEAVY_DISK_RATE_PER_CPU = 20 * 1024 ** 2
const HEAVY_MEMORY_MIB_PER_CPU = 4096
const BUSY_CPU_MILLI = 500

/**
 * What a task leans on most. Disk and memory are judged for each CPU in use, since a wide job needs more of
 * everything. CPU comes last, because a task that feeds a GPU or a disk keeps one busy too.
 */
export function kindOf(sums: UseSums): UseKind | null {
  if (!hasReadings(sums)) return null
  const average = (measure: Measure) => figuresOf(sums, measure)?.average ?? 0
  const cpus = Math.max(1, average('cpuMilli') / 1000)
  if ((figuresOf(sums, 'gpus')?.averagePercent ?? 0) >= BUSY_GPU_PERCENT) return 'gpu'
  if (average('diskRate') / cpus >= HEAVY_DISK_RATE_PER_CPU) return 'io'
  if (sums.memoryMiB.peak / cpus >= HEAVY_MEMORY_MIB_PER_CPU) return 'memory'
  return average('cpuMilli') >= BUSY_CPU_MILLI ? 'cpu' : 'light'
}
