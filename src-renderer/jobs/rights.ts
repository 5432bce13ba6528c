import { computed } from 'vue'
import type { JobSummary } from '../../src-main/contract/job-views'
import { grantOf } from '../../src-main/model/queues/access'
import { listQueues } from '../../src-main/model/queues/tree'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'

/** Tells which jobs to offer holding, moving and cancelling for: one's own, and those in a queue that one administers. */
export function useManages(): (job: Pick<JobSummary, 'member' | 'queue'>) => boolean {
  const { isAdmin, ownName } = useStanding()
  const unlessAdmin = () => (isAdmin.value ? null : {})
  const { data: members } = useLive('members.list', ['members'], unlessAdmin)
  const { data: inForce } = useLive('queues.plan', ['queues'], unlessAdmin)
  const administered = computed(() => {
    const self = members.value?.find(({ name }) => name === ownName.value)
    const queues = inForce.value ? listQueues(inForce.value.plan.root) : []
    return new Set(
      queues.filter((queue) => self && grantOf(self, 'administer', queue)).map(({ path }) => path),
    )
  })
  return ({ member, queue }) => isAdmin.value || member === ownName.value || administered.value.has(queue)
}
