import { RATE_KINDS, type LabNode, type RateKind } from '../../model/node'
import { notice, type WaitingReason } from '../../model/notices'
import type { Reading } from '../../model/reading'
import type { Booking, Demand } from '../state'
import { NONE, type Gone } from './cards'
import { PRESSURE } from './outside-use'
import { Smoothed } from './smoothed'

/** A fast disk is "busy" whenever it has one request, so that counts only while tasks also wait for it. */
const STALLED_PERCENT = 10

/** What it declared, or else what its earlier runs were seen to need. */
const rateOf = (demand: Demand, kind: RateKind): number =>
  demand[kind] ?? (kind === 'diskRate' ? (demand.expected?.diskRate ?? 0) : 0)

export function rateHeld({ seat, usage }: Booking, kind: RateKind): number {
  const measured = kind === 'diskRate' && usage ? usage.diskReadRate + usage.diskWriteRate : 0
  return Math.max(rateOf(seat.job.demand, kind), measured)
}

export const hasTraffic = (demand: Demand): boolean =>
  rateOf(demand, 'diskRate') + rateOf(demand, 'networkRate') > 0

/** A node's disks and network, as room for the tasks that will use them. */
export class Traffic {
  private readonly outside = { diskRate: new Smoothed(), networkRate: new Smoothed() }
  private readonly diskStrain = new Smoothed()

  constructor(private readonly host: { node: LabNode; bookings: Set<Booking> }) {}

  observe(reading: Reading): void {
    const tasksDisk = Object.values(reading.tasks).reduce(
      (sum, task) => sum + task.diskReadRate + task.diskWriteRate,
      0,
    )
    this.outside.diskRate.add(reading.diskReadRate + reading.diskWriteRate - tasksDisk)
    // /proc has no network use for a process, so tasks are taken at their word.
    this.outside.networkRate.add(Math.max(reading.receiveRate, reading.sendRate) - this.booked('networkRate'))
    this.diskStrain.add((reading.pressure.io ?? 100) >= STALLED_PERCENT ? reading.diskBusyPercent : 0)
  }

  /** Why the task may not start here. With `gone` the question is about later, when a strain may have passed. */
  hindrance(demand: Demand, gone?: Gone): WaitingReason | undefined {
    const { name: node, settings, machine } = this.host.node
    for (const resource of RATE_KINDS) {
      const capacity = settings[resource] ?? machine[resource]
      // The capacity is only an estimate, so a task that declares more than that gets a quiet node, not a refusal.
      const needed = Math.min(rateOf(demand, resource), capacity * PRESSURE)
      if (needed === 0) continue
      const outside = settings.dedicated ? 0 : this.outside[resource].value
      const used = outside + this.booked(resource, gone)
      if (used + needed > capacity || used >= capacity * PRESSURE)
        return notice('trafficFull', { resource, node, needed, used, capacity })
      if (resource === 'diskRate' && !settings.dedicated && !gone && this.diskStrain.value >= PRESSURE * 100)
        return notice('underPressure', { resource, node })
    }
    return undefined
  }

  private booked(kind: RateKind, gone = NONE): number {
    let total = 0
    for (const booking of this.host.bookings) if (!gone(booking)) total += rateHeld(booking, kind)
    return total
  }
}
