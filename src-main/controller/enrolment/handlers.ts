import type { enrolmentInputs } from '../../contract/enrolment'
import type { Member } from '../../model/members'
import type { Handlers } from '../call'
import type { Lab } from '../lab'
import { check, offer, shareAccount, show, withdraw } from './requests'

/** Each node is told once the member's tasks there have ended. */
export function withdrawEverywhere({ fleet, withdrawals }: Lab, { id }: Member): void {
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
