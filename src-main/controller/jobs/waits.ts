import { requirementsOf } from '../../model/job'
import { notice, type WaitingReason } from '../../model/notices'
import type { Context } from '../context'
import type { LiveJob, Part } from './live-job'
import { plainDemand } from './offers'

function lackOf(context: Context, job: LiveJob, { spec }: Part): WaitingReason | undefined {
  if (requirementsOf(spec).length === 0) return undefined
  const nodes = context.scheduler.hostsFor(plainDemand(context, job.record, spec)).map(({ node }) => node.id)
  const lack = context.requirements.lackOn(nodes, spec)
  return lack && notice(lack.isBeingAsked ? 'lookingFor' : 'noNodeHasItYet', lack.requirement)
}

export function whyWaiting(context: Context, job: LiveJob): WaitingReason | null {
  if (job.tasks.counts.waiting === 0) return null
  const now = context.clock.now()
  const general = context.recovery.holdOn(job.record.member) ?? job.gate(now) ?? job.inputsWait
  if (general) return general
  for (const part of job.parts.values()) {
    if (part.queue.length > 0)
      return lackOf(context, job, part) ?? context.scheduler.whyWaiting(job.record.id, now, part.number)
  }
  if (job.cap) return notice('atOnceLimit', { most: job.cap })
  const [position = -1] = job.backingOff
  const retry = job.tasks.retries.get(position)
  return retry ? notice('backingOff', { at: retry.at }) : null
}
