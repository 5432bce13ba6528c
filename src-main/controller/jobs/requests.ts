// What members do to jobs that have been submitted.
import type { ValidInput } from '../../contract/inputs'
import { UNSTARTED, type Job } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import { findLeaf } from '../../model/queues/routing'
import { hasFolders } from '../../model/retention'
import { checkMaySubmit } from '../access'
import type { Call } from '../call'
import { plainDemand } from './offers'
import { checkOpen, checkPriorities, unfinished } from './submitting'

export function move(call: Call, { id, queue: name }: ValidInput<'jobs.move'>): void {
  const job = unfinished(call, id)
  const [from, queue] = [job.record.queue, findLeaf(call.lab.context.scheduler.ledger.queues, name)]
  if (queue.path === from) return
  checkOpen(queue)
  call.lab.jobs.change(job, { queue: queue.path })
  call.audit(notice('jobMoved', { id, from, to: queue.path }))
}

export function prioritise(call: Call, { id, priority }: ValidInput<'jobs.prioritise'>): void {
  const job = unfinished(call, id)
  const from = job.record.priority
  if (priority === from) return
  checkPriorities(findLeaf(call.lab.context.scheduler.ledger.queues, job.record.queue), priority)
  call.lab.jobs.change(job, { priority })
  call.audit(notice('jobReprioritised', { id, from, to: priority }))
}

export function cancel({ lab, caller, audit }: Call, ids: number[]): void {
  for (const id of ids) {
    const job = lab.jobs.live.get(id)
    if (!job || job.record.cancelRequested) continue
    job.record.cancelRequested = true
    lab.attempts.cancel(job)
    if (job.record.member !== caller.name) audit(notice('cancelledFor', { id, member: job.record.member }))
  }
}

/** Tasks that are running carry on. */
export function hold(call: Call, ids: number[], held: boolean): void {
  for (const job of ids.map((id) => unfinished(call, id))) {
    const { id, member } = job.record
    if (job.record.held === held) continue
    call.lab.jobs.change(job, { held })
    if (member !== call.caller.name) call.audit(notice('holdChangedFor', { id, member, held }))
  }
}

function checkMayReturn({ lab }: Call, record: Job): void {
  const { id, spec } = record
  const { scheduler, store } = lab.context
  const queue = findLeaf(scheduler.ledger.queues, record.queue)
  checkMaySubmit(lab.members.named(record.member), queue, 0)
  checkOpen(queue)
  lab.cleaner.checkUntouched(id)
  if (!hasFolders(record.files)) throw new Refusal('filesDeleted', { id })
  if (spec.upload && !store.archives.find(spec.upload.id)) throw new Refusal('uploadGone', {})
  for (const stage of spec.driver ? [record] : lab.jobs.outlineOf(record).stages)
    scheduler.checkAdmissible(plainDemand(lab.context, record, stage.spec))
}

/** Runs a job's failed and cancelled tasks again, as part of the same job, so that its outputs end up together. */
export function rerun(call: Call, id: number): { tasks: number } {
  const { jobs, context } = call.lab
  const [record, job] = [jobs.record(id), jobs.live.get(id)]
  const { states, released } = jobs.tasksOf(record)
  const positions = [...states.keys()].filter(
    (position) =>
      (states[position] === 'failed' || states[position] === 'cancelled') && !released.has(position),
  )
  if (positions.length === 0 || record.state === 'succeeded') throw new Refusal('nothingToRerun', { id })
  if (job?.tasks.isCutShort) throw new Refusal('beingCancelled', { id })
  if (!job) checkMayReturn(call, record)

  context.store.attempts.markForRerun(id, !job)
  job?.reopen(positions)
  const tracked = job ?? jobs.track({ ...record, ...UNSTARTED })
  if (jobs.isLive(tracked)) jobs.settle(tracked)
  return { tasks: positions.length }
}
