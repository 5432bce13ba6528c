import type { enrolmentInputs } from '../../contract/enrolment'
import type { Member } from '../../model/members'
import { Refusal } from '../../model/notices'
import type { Handlers } from '../call'
import type { Lab } from '../lab'

const refuse = (): never => {
  throw new Refusal('needsNoEnrolment', {})
}

/** Each node is told once the member's tasks there have ended. */
export function withdrawEverywhere({ fleet }: Lab, { id }: Member): void {
  for (const node of fleet.all()) {
    const { enrolments } = node.record
    if (enrolments?.some(({ member }) => member === id))
      node.save({
        ...node.record,
        enrolments: enrolments.map((each) => (each.member === id ? { ...each, isLeaving: true } : each)),
      })
  }
}

export const enrolmentHandlers: Pick<Handlers, keyof typeof enrolmentInputs> = {
  'enrolment.show': refuse,
  'enrolment.offer': refuse,
  'enrolment.check': refuse,
  'enrolment.withdraw': refuse,
  'nodes.shareAccount': refuse,
}
