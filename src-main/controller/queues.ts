import type { Result } from '../contract/api'
import type { PlanView } from '../contract/views'
import { importHadoop } from '../formats/hadoop'
import { DEFAULT_REQUEST } from '../model/job'
import { notice, Refusal } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import { isUnchanged, planDifferences } from '../model/queues/differences'
import { copyOf, renameInPlan } from '../model/queues/edits'
import { checkPlan } from '../model/queues/problems'
import { isLeaf, resolveQueues } from '../model/queues/tree'
import type { Call } from './call'
import type { Lab } from './lab'
import { previewOf } from './views/queues'

export function planView(lab: Lab, revision: number | undefined): PlanView {
  const stored = lab.context.store.history.plan(revision)
  if (!stored) throw new Refusal('unknownRevision', { revision: revision ?? 0 })
  const inUse = lab.context.scheduler.ledger
    .partitions()
    .filter(({ label, hosts, isForGuests }) => !isForGuests && (label === '' || hosts.length > 0))
  return { ...stored, partitions: inUse.map(({ label, total }) => ({ label, total })) }
}

/** Applies the whole plan or none of it. Running tasks are never disturbed. */
export function applyPlan(
  { lab, caller, audit }: Call,
  plan: QueuePlan,
  basedOn?: number,
): { revision: number } {
  const { store, clock, changes } = lab.context
  const current = planView(lab, undefined)
  if (basedOn !== undefined && basedOn !== current.revision) throw new Refusal('planChanged', {})
  checkPlan(plan)
  const queues = resolveQueues(plan.root)
  for (const { record } of lab.jobs.live.values()) {
    const queue = queues.get(record.queue)
    if (!queue || !isLeaf(queue)) throw new Refusal('queueInUse', { queue: record.queue })
  }
  const differences = planDifferences(current.plan, plan)
  if (isUnchanged(differences)) return { revision: current.revision }

  const revision = store.history.addPlan(clock.now(), caller.name, plan)
  const { added, removed } = differences
  audit(
    notice('queuesApplied', {
      revision,
      added,
      removed,
      changed: differences.changed.map(({ path }) => path),
      labChanged: differences.lab.length > 0,
    }),
  )
  lab.jobs.reschedule(plan)
  changes.note('queues')
  return { revision }
}

/** What a Hadoop file would give this lab. It changes nothing. */
export function readHadoop({ lab, caller }: Call, text: string): Result<'queues.readHadoop'> {
  const { plan, notices } = importHadoop(text)
  const plain = {
    id: 0,
    member: caller.name,
    taskCount: 1,
    priority: 0,
    restartable: false,
    placement: {},
    submittedAt: 0,
  }
  const queues = lab.context.scheduler.leavesRefusing(plan, { ...plain, request: DEFAULT_REQUEST })
  if (queues.length > 0) notices.push(notice('queuesTooSmall', { queues, request: DEFAULT_REQUEST }))
  return { plan, notices, queues: previewOf(lab, plan) }
}

/** Access follows a new name, and does not wait for the next holder of an old one. */
export function followName(call: Call, kind: 'member' | 'group', from: string, to: string | null): void {
  const plan = copyOf(call.lab.context.scheduler.ledger.plan)
  renameInPlan(plan, kind, from, to)
  applyPlan(call, plan)
}
