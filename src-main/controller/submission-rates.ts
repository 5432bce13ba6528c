import type { LabMethod } from '../contract/inputs'
import { MEMBER_LIMITS } from '../model/member-limits'
import type { Member } from '../model/members'
import { Refusal } from '../model/notices'
import type { Lab } from './lab'

const SUBMISSIONS: LabMethod[] = ['jobs.submit', 'jobs.runAgain', 'jobs.edit', 'jobs.rerun']

/** Each member has an allowance, which comes back at a steady rate. */
export class SubmissionRates {
  private readonly allowances = new WeakMap<Member, { left: number; at: number }>()

  constructor(private readonly lab: Lab) {}

  count(method: LabMethod, member: Member): void {
    if (!SUBMISSIONS.includes(method) || this.lab.members.isOwner(member)) return
    const { atOnce, perMinute } = MEMBER_LIMITS.submissions
    const now = this.lab.context.clock.now()
    const last = this.allowances.get(member) ?? { left: atOnce, at: now }
    const left = Math.min(atOnce, last.left + (Math.max(0, now - last.at) * perMinute) / 60_000)
    this.allowances.set(member, { left: left < 1 ? left : left - 1, at: now })
    if (left < 1) throw new Refusal('submittingTooFast', { atOnce, perMinute })
  }
}
