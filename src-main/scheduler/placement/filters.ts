import { known } from '../../model/known'
import type { Seat } from '../state'
import type { Host } from './host'

/** A preference widens by one step, from node to rack to anywhere, after each such wait. */
const PREFERENCE_WAIT_MS = 5000

/** Whether the job could ever run there. Its label has already chosen the partition. */
export function mayUse({ job, paused }: Seat, { node }: Host): boolean {
  const { node: name, rack, preferred, exclude } = job.demand.placement
  if (node.lost || exclude?.includes(node.name)) return false
  // A task that has started needs nothing more of its node.
  if (!paused && job.demand.requires?.some(({ nodes }) => !nodes.has(node.id))) return false
  return (
    preferred === true ||
    ((name === undefined || name === node.name) && (rack === undefined || rack === node.settings.rack))
  )
}

/** For a job with a preference: its node, its rack, then anywhere. */
function preferenceSteps({ job, partition }: Seat): Host[][] {
  const { node: name, preferred, rack: askedRack } = job.demand.placement
  const { hosts } = partition
  if (!preferred) return [hosts]
  const named = hosts.filter(({ node }) => node.name === name)
  const rack = askedRack ?? named[0]?.node.settings.rack
  const steps = [named, hosts.filter(({ node }) => rack !== undefined && node.settings.rack === rack)]
  return [...steps.filter((step) => step.some(({ ready }) => ready)), hosts]
}

/** The groups of nodes that it may try now, best first, and when it may next try more. */
export function reachOf(seat: Seat, now: number): { steps: Host[][]; widensAt: number } {
  if (seat.paused) return { steps: [[seat.paused.host]], widensAt: Infinity }
  const steps = preferenceSteps(seat)
  const { submittedAt } = seat.job.demand
  const reached = 1 + Math.floor(Math.max(0, now - submittedAt) / PREFERENCE_WAIT_MS)
  if (reached >= steps.length) return { steps, widensAt: Infinity }
  return { steps: steps.slice(0, reached), widensAt: submittedAt + reached * PREFERENCE_WAIT_MS }
}

export function reachableHosts(seat: Seat, now: number): Host[] {
  const { steps } = reachOf(seat, now)
  return steps.length === 1 ? known(steps[0]) : [...new Set(steps.flat())]
}

export function usableHosts(seat: Seat, now: number): Host[] {
  return reachableHosts(seat, now).filter((host) => host.ready && mayUse(seat, host))
}
