export const RESOURCE_KINDS = ['cpuMilli', 'memoryMiB', 'gpus'] as const
export type ResourceKind = (typeof RESOURCE_KINDS)[number]
export type Resources = Record<ResourceKind, number>

export const noResources = (): Resources => ({ cpuMilli: 0, memoryMiB: 0, gpus: 0 })

export function mapResources(amount: (kind: ResourceKind) => number): Resources {
  return { cpuMilli: amount('cpuMilli'), memoryMiB: amount('memoryMiB'), gpus: amount('gpus') }
}

/** Changes `total` in place, because the scheduler does this for every start and end. */
export function addTo(total: Resources, amount: Resources, times = 1): void {
  total.cpuMilli += amount.cpuMilli * times
  total.memoryMiB += amount.memoryMiB * times
  total.gpus += amount.gpus * times
}

export function sumResources(amounts: Iterable<Resources>): Resources {
  const total = noResources()
  for (const amount of amounts) addTo(total, amount)
  return total
}

/** The first resource that `room` has too little of. Asking for none of a resource always fits. */
export function shortage(request: Resources, room: Resources): ResourceKind | undefined {
  if (request.gpus > 0 && request.gpus > room.gpus) return 'gpus'
  if (request.memoryMiB > 0 && request.memoryMiB > room.memoryMiB) return 'memoryMiB'
  if (request.cpuMilli > 0 && request.cpuMilli > room.cpuMilli) return 'cpuMilli'
  return undefined
}

export const fits = (request: Resources, room: Resources): boolean => shortage(request, room) === undefined

/** The largest fraction of any one resource that `used` takes of `total`. */
export function dominantShare(used: Resources, total: Resources): number {
  return Math.max(
    total.cpuMilli > 0 ? used.cpuMilli / total.cpuMilli : 0,
    total.memoryMiB > 0 ? used.memoryMiB / total.memoryMiB : 0,
    total.gpus > 0 ? used.gpus / total.gpus : 0,
  )
}

/** The fraction of `request` that `room` covers, in the resource that it is shortest of. */
export const coverage = (request: Resources, room: Resources): number =>
  Math.min(...RESOURCE_KINDS.map((kind) => (request[kind] > 0 ? room[kind] / request[kind] : Infinity)))

export const largerOf = (a: Resources, b: Resources): Resources =>
  mapResources((kind) => Math.max(a[kind], b[kind]))
