import { rootOf, type LabNode, type NodeState } from '../../model/node'
import { notice, type Notice } from '../../model/notices'
import type { Reading } from '../../model/reading'
import { isWithin } from '../../model/working-hours'
import type { Failures } from './failures'

export const RETRY_MS = { first: 1000, longest: 30_000 }
export const UNHEALTHY_MS = 30_000
const LOW_DISK = { mib: 512, part: 0.05 }

/** How a node that answers stands. */
export interface Condition {
  state: Exclude<NodeState, 'unreachable'>
  /** Whether anything new may start. An unhealthy node goes on with what it can still do. */
  takesWork: boolean
  /** The gravest first. */
  problems: Notice[]
}

/** It takes twice the room to come back, so a node does not flap as files come and go. */
export function isDiskFull(disk: Reading['disk'], wasFull: boolean): boolean {
  if (!disk) return wasFull
  return disk.freeMiB < Math.min(LOW_DISK.mib, disk.totalMiB * LOW_DISK.part) * (wasFull ? 2 : 1)
}

/** Why the machine is its owner's now, if it is. */
export function ownersClaim({ takenBackUntil = 0, settings }: LabNode, now: number): Notice | undefined {
  const { workingHours } = settings
  if (takenBackUntil > now) return notice('takenBack', { until: takenBackUntil })
  return workingHours && isWithin(workingHours, now)
    ? notice('workingHours', { to: workingHours.to })
    : undefined
}

export function conditionOf(
  record: LabNode,
  now: number,
  signs: {
    fault: Notice | null
    reading: Reading
    diskFull: boolean
    blame: ReturnType<Failures['blameOn']>
    tasks: number
  },
): Condition {
  const { fault, reading, diskFull, blame, tasks } = signs
  const present = (notices: (Notice | false | null | undefined)[]) =>
    notices.filter((each): each is Notice => Boolean(each))
  const owners = ownersClaim(record, now)
  const closing = present([
    record.draining && notice('draining', { tasks }),
    owners,
    diskFull && notice('diskFull', { freeMiB: reading.disk?.freeMiB ?? 0, folder: rootOf(record) }),
    fault,
    blame?.isClosed && notice('tasksFailing', blame),
  ])
  const partial = present([reading.gpuProblem, blame?.isClosed === false && notice('tasksFailing', blame)])
  const problems = [...closing, ...partial]
  const state = record.draining ? 'draining' : owners ? 'paused' : problems.length > 0 ? 'unhealthy' : 'ready'
  return { state, takesWork: closing.length === 0, problems }
}
