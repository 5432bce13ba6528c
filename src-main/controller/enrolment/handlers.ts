import type { enrolmentInputs } from '../../contract/enrolment'
import type { Member } from '../../model/members'
import type { Handlers } from '../call'
import type { Lab } from '../lab'
import { check, offer, shareAccount, show, withdraw } from './requests'

/** Cancels all that runs as the member, even for others. Each node is told once its tasks have ended. */
export function withdrawEverywhere({ fleet, jobs, attempts, withdrawals }: Lab, { id }: Member): void {
  for (const job of [...jobs.live.values()]) {
    if (job.record.spec.author !== id || job.record.cancelRequested || !jobs.isLive(job)) continue
    job.record.cancelRequested = true
    attempts.cancel(job)
  }
  for (const account of fleet.all().flatMap(({ accounts }) => accounts.enrolledAs(id) ?? []))
    void withdrawals.begin(account)
}

export const enrolmentHandlers: Pick<Handlers, keyof typeof enrolmentInputs> = {
  'enrolment.show': ({ member }, call) => show(call, member),
  'enrolment.offer': (input, call) => offer(call, input),
  'enrolment.check': (input, call) => check(call, input),
  'enrolment.withdraw': (input, call) => withdraw(call, input),
  'nodes.shareAccount': (input, call) => shareAccount(call, input),
}
