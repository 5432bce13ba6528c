import { requirementsOf, type JobSpec } from '../../model/job'
import { notice, type WaitingReason } from '../../model/notices'
import type { Lab } from '../lab'
import { authorName } from './authors'
import type { LiveJob, Part } from './live-job'
import { plainDemand } from './offers'

function accountLack(lab: Lab, nodes: string[], spec: JobSpec): WaitingReason | undefined {
  const accounts = lab.context.requirements.accountsOn(nodes, spec.author)
  const [[first], member] = [accounts, authorName(lab, spec)]
  if (!first) return nodes.length > 0 ? notice('notEnrolled', { member }) : undefined
  if (!first.trouble || !accounts.every(({ trouble }) => trouble)) return undefined
  return notice('accountFailing', { member, node: first.node.record.name, why: first.trouble })
}

function lackOf(lab: Lab, job: LiveJob, { spec }: Part): WaitingReason | undefined {
  const { context } = lab
  if (spec.author === undefined && requirementsOf(spec).length === 0) return undefined
  const nodes = context.scheduler.hostsFor(plainDemand(context, job.record, spec)).map(({ node }) => node.id)
  const lack = context.requirements.lackOn(nodes, spec)
  return (
    accountLack(lab, nodes, spec) ??
    (lack && notice(lack.isBeingAsked ? 'lookingFor' : 'noNodeHasItYet', lack.requirement))
  )
}

export function whyWaiting(lab: Lab, job: LiveJob): WaitingReason | null {
  const { context } = lab
  if (job.tasks.counts.waiting === 0) return null
  const now = context.clock.now()
  const general = context.recovery.holdOn(job.record.member) ?? job.gate(now) ?? job.inputsWait
  if (general) return general
  for (const part of job.parts.values()) {
    if (part.queue.length > 0)
      return lackOf(lab, job, part) ?? context.scheduler.whyWaiting(job.record.id, now, part.number)
  }
  if (job.cap) return notice('atOnceLimit', { most: job.cap })
  const [position = -1] = job.backingOff
  const retry = job.tasks.retries.get(position)
  return retry ? notice('backingOff', { at: retry.at }) : null
}
