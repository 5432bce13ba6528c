import type { MemberView } from '../../contract/views'
import { addTo, noResources } from '../../model/resources'
import { updateFairShares } from '../../scheduler/queues/fair-shares'
import { maySeeKeys } from '../access'
import type { Call } from '../call'
import { holdingOf } from './queues'

export function memberList({ lab: { context, members, fleet }, caller }: Call): MemberView[] {
  const nothing = () => ({
    used: noResources(),
    wanted: noResources(),
    fairShare: noResources(),
    runningTasks: 0,
    waitingTasks: 0,
  })
  const enrolled = fleet
    .all()
    .flatMap(({ record }) => record.enrolments ?? [])
    .filter(({ isLeaving }) => !isLeaving)
    .map(({ member }) => member)
  const views = new Map(
    members.all.map((member) => [
      member.name,
      {
        ...member,
        ...nothing(),
        keys: maySeeKeys(caller, member) ? member.keys : [],
        enrolledNodes: enrolled.filter((id) => id === member.id).length,
      },
    ]),
  )
  for (const partition of context.scheduler.ledger.partitions()) {
    updateFairShares(partition)
    for (const [name, share] of partition.leaves.flatMap((leaf) => [...leaf.members])) {
      const view = views.get(name)
      if (!view) continue
      const holding = partition.isForGuests ? holdingOf(undefined, share) : holdingOf(share, undefined)
      for (const part of ['used', 'wanted', 'fairShare'] as const) addTo(view[part], holding[part])
      view.runningTasks += holding.runningTasks
      view.waitingTasks += holding.waitingTasks
    }
  }
  return [...views.values()].sort((a, b) => a.name.localeCompare(b.name))
}
