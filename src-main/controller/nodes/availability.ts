// Closing a node to new work, and opening it again.
import type { ValidInput } from '../../contract/inputs'
import { notice } from '../../model/notices'
import type { Call } from '../call'

export function takeBack({ lab, audit }: Call, { name, seconds }: ValidInput<'nodes.takeBack'>): void {
  const node = lab.fleet.named(name)
  node.save({ ...node.record, takenBackUntil: lab.context.clock.now() + seconds * 1000 })
  audit(notice('nodeTakenBack', { name, seconds }))
}

export function drain({ lab, audit }: Call, { name, move }: ValidInput<'nodes.drain'>): void {
  const node = lab.fleet.named(name)
  node.save({ ...node.record, draining: true })
  if (move) lab.attempts.moveRestartable(node)
  audit(notice('nodeDrained', { name }))
}

/** An owner can give back only what they took. */
export function resume({ lab, caller, audit }: Call, { name }: ValidInput<'nodes.resume'>): void {
  const node = lab.fleet.named(name)
  if (caller.admin) lab.context.failures.forgive(node.record.id)
  node.save({ ...node.record, takenBackUntil: undefined, ...(caller.admin && { draining: undefined }) })
  audit(notice('nodeResumed', { name }))
}
