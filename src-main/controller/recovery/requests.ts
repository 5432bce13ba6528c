// What an admin decides while the lab recovers.
import { GRACE_SECONDS } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import type { Call } from '../call'

export function releaseHold({ lab, audit }: Call): void {
  const { recovery } = lab.context
  if (!recovery.isHolding) return
  audit(notice('holdReleased', { unheard: recovery.unheard.map(({ record }) => record.name) }))
  recovery.release()
}

export function takeOver({ lab, audit }: Call): void {
  const { authority, recovery } = lab.context
  if (!authority.refusal) throw new Refusal('notSuperseded', {})
  authority.takeOver()
  recovery.begin(null)
  audit(notice('tookOver', {}))
  for (const node of lab.fleet.all()) {
    node.disconnect(notice('connecting', {}))
    void node.connect()
  }
}

export async function stopStrays({ lab, audit }: Call, name: string): Promise<void> {
  const node = lab.fleet.named(name)
  await node.connected()
  // The last reading may be from a hold, during which nothing counts as a stray.
  const found = node.accounts.all.map(async (account) => {
    const { executor } = account
    if (!executor || lab.context.recovery.isHolding) return []
    return (await lab.attempts.reconcile(account, executor)).map((id) => ({ id, executor }))
  })
  const stops = (await Promise.all(found))
    .flat()
    .map(({ id, executor }) => executor.stop(id, 'TERM', GRACE_SECONDS))
  await Promise.all(stops)
  if (stops.length > 0) audit(notice('straysStopped', { name, tasks: stops.length }))
}

export function confirmMembers({ lab, audit }: Call, names: string[]): void {
  for (const member of names.map((name) => lab.members.named(name, 'names'))) {
    if (!member.unconfirmed) continue
    lab.members.confirm(member)
    audit(notice('memberConfirmed', { name: member.name }))
  }
  lab.jobs.offerAll()
}
