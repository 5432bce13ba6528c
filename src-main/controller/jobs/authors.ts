// Under whose account a job runs.
import { formerMember } from '../../contract/words/en/enrolment'
import type { Attempt, Job, JobSpec } from '../../model/job'
import type { Member } from '../../model/members'
import { Refusal } from '../../model/notices'
import type { Executor } from '../../nodes/executor'
import type { Lab } from '../lab'
import type { Account } from '../nodes/account'

export const authorIdOf = ({ members }: Lab, member: Member): string | undefined =>
  members.isOwner(member) ? undefined : member.id

export const authorName = ({ members }: Lab, { author }: Pick<JobSpec, 'author'>): string =>
  author === undefined ? members.settings.adminName : (members.byId(author)?.name ?? formerMember)

export const placeIn = ({ node: { record }, member, root }: Account, { bootId }: Executor) => ({
  ...{ nodeId: record.id, nodeName: record.name },
  ...{ account: member, root, bootId },
})

export const accountOf = ({ fleet }: Lab, { nodeId, account }: Attempt): Account | undefined =>
  fleet.byId(nodeId)?.accounts.of(account)

/** Attempts for which this is alike can be reached together. */
export const placeOf = ({ nodeId, account }: Pick<Attempt, 'nodeId' | 'account'>): string =>
  `${nodeId} ${account}`

/** The only way to an attempt's logs and files. Gives nothing if its node has left the lab. */
export async function reach(
  lab: Lab,
  job: Job,
  attempt: Attempt,
): Promise<{ executor: Executor; home: string } | undefined> {
  const node = lab.fleet.byId(attempt.nodeId)
  if (!node) return undefined
  const [account, named] = [accountOf(lab, attempt), { node: node.record.name }]
  if (!account) throw new Refusal('accountWithdrawn', named)
  const executor = await account.connected()
  // Whatever its author has left there, such as a link, would be read with that account's rights.
  if (account.member === null && job.spec.author !== undefined && !node.accounts.isShared)
    throw new Refusal('noLongerShared', named)
  return { executor, home: account.home }
}
