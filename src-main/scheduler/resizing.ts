import { Refusal } from '../model/notices'
import { addTo, mapResources, shortage, type Resources } from '../model/resources'
import { maximumInTheWay, shareHold } from './queues/share-limits'
import type { Booking } from './state'

/** Refuses a new size that the task's node or queue has no room for. Shrinking needs none. */
export function checkResize({ host, seat, held, request, usage, state }: Booking, size: Resources): void {
  if (usage && size.memoryMiB < Math.min(request.memoryMiB, usage.memoryMiB))
    throw new Refusal('belowItsUse', { memoryMiB: usage.memoryMiB }, 'memoryMiB')
  const growthOver = (now: Resources) =>
    mapResources((kind) =>
      kind === 'gpus' || size[kind] <= request[kind] ? 0 : Math.max(0, size[kind] - now[kind]),
    )

  const room = { ...host.free }
  for (const claim of host.claims) addTo(room, claim.seat.need, -1)
  // A paused task's CPUs are lent out, and it waits for them at its new size.
  const growth = { ...growthOver(held), ...(state === 'paused' && { cpuMilli: 0 }) }
  const resource = shortage(growth, room) ?? shortage(size, { ...host.offer, gpus: Infinity })
  if (resource) {
    const most = Math.min(host.offer[resource], Math.max(request[resource], held[resource] + room[resource]))
    throw new Refusal('noRoomToGrow', { node: host.node.name, resource, most }, resource)
  }

  const need = growthOver(request)
  if (need.cpuMilli + need.memoryMiB === 0) return
  if (!host.ready) throw new Refusal('closedToGrowth', { node: host.node.name })
  const maximum = maximumInTheWay({ ...seat, need })
  if (maximum) throw new Refusal('queueAtMaximum', maximum, maximum.resource)
  const hold = shareHold(seat)
  if (hold) throw Refusal.of(hold)
}
