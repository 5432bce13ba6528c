// What members ask about their own accounts, and admins about the shared one.
import type { EnrolmentOffer, EnrolmentOutcome, EnrolmentView } from '../../contract/enrolment'
import type { ValidInput } from '../../contract/inputs'
import { keysMark } from '../../model/enrolment'
import { LOOPBACK } from '../../model/login'
import { notice, problemOf, Refusal } from '../../model/notices'
import { loginLines } from '../../nodes/authorized-keys'
import { fingerprintOf } from '../../nodes/ssh/host-keys'
import type { Call } from '../call'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'
import { authorising, checking, checkWish } from './command'

type Wish = ValidInput<'enrolment.offer'>

const nodesNamed = ({ fleet }: Lab, names: string[]): LiveNode[] => [
  ...new Set(names.map((name) => fleet.named(name, 'nodes'))),
]

/** Without names, those on which the caller is not enrolled, or their account has stopped answering. */
function nodesFor({ lab, caller }: Call, wish: Wish): LiveNode[] {
  if (lab.members.isOwner(caller)) throw new Refusal('needsNoEnrolment', {})
  checkWish(wish)
  if (wish.nodes) return nodesNamed(lab, wish.nodes)
  return lab.fleet.sorted().filter(({ record, accounts }) => {
    const account = accounts.enrolledAs(caller.id)
    const isSound = account && !account.enrolment.isLeaving && (account.executor || !account.trouble)
    return record.ssh && !record.lost && !isSound
  })
}

export function show({ lab, caller }: Call, name = caller.name): EnrolmentView {
  const member = lab.members.named(name)
  const nodes = lab.fleet.sorted().map(({ record, accounts }) => {
    const { name, ssh } = record
    if (lab.members.isOwner(member))
      return { name, account: ssh?.user ?? lab.context.host.accountName, isShared: false, problem: null }
    const account = accounts.enrolledAs(member.id)
    const { isShared } = accounts
    if (account?.enrolment.isLeaving)
      return { name, account: null, isShared, problem: notice('enrolmentChanging', { node: name }) }
    const problem = ssh || isShared ? (account?.trouble ?? null) : notice('takesNoEnrolments', { node: name })
    return { name, account: account?.user ?? null, isShared, problem }
  })
  return { owner: lab.members.settings.adminName, nodes }
}

export function offer(call: Call, wish: Wish): EnrolmentOffer {
  const { connector, host } = call.lab.context
  const chosen = nodesFor(call, wish)
  if (chosen.length === 0) throw new Refusal('nowhereToEnrol', {})
  const keys = connector.publicKeys()
  const offers = chosen.map(({ record: { id, name, ssh } }) => {
    if (!ssh) throw new Refusal('takesNoEnrolments', { node: name }, 'nodes')
    if (name === host.station?.node && wish.account === ssh.user)
      throw new Refusal('accountNotOwn', { account: wish.account, node: name }, 'account')
    const mark = keysMark(id, { member: call.caller.id })
    const lines = loginLines(keys, mark)
    // The controller may reach its own machine by an address that means nothing elsewhere.
    const to = name === host.station?.node && ssh.host === LOOPBACK ? host.station.address : ssh
    return {
      node: { name, host: to.host, port: to.port, fingerprint: fingerprintOf(ssh.hostKey), mark, lines },
      step: authorising(wish.account, to, lines),
    }
  })
  const last = host.station ? [checking(host.station.address, wish)] : []
  return {
    command: [...offers.map(({ step }) => step), ...last].join('; '),
    nodes: offers.map(({ node }) => node),
  }
}

export async function check(call: Call, wish: Wish): Promise<EnrolmentOutcome[]> {
  const { lab, caller, audit } = call
  const { account, folder } = wish
  const nodes: string[] = []
  const outcomes = await Promise.all(
    nodesFor(call, wish).map(async (node) => {
      const { name } = node.record
      try {
        if (await lab.enrolmentChecks.enrol(node, caller, account, folder)) nodes.push(name)
        return { node: name, problem: null }
      } catch (error) {
        return { node: name, problem: problemOf(error) }
      }
    }),
  )
  if (nodes.length > 0) {
    audit(notice('enrolled', { member: caller.name, account, nodes: nodes.sort() }))
    lab.context.data.backUpSoon()
  }
  return outcomes
}

/** Withdrawing another's cancels the tasks in it. */
export async function withdraw(call: Call, input: ValidInput<'enrolment.withdraw'>): Promise<void> {
  const { lab, caller, audit } = call
  const member = lab.members.named(input.member ?? caller.name)
  const accounts = (input.nodes ? nodesNamed(lab, input.nodes) : lab.fleet.sorted())
    .flatMap(({ accounts }) => accounts.enrolledAs(member.id) ?? [])
    .filter(({ enrolment }) => !enrolment.isLeaving)
  for (const account of member.id === caller.id ? accounts : []) {
    const tasks = lab.attempts.in(account).size
    if (tasks > 0 && !account.isRefused)
      throw new Refusal('enrolmentBusy', { node: account.node.record.name, tasks })
  }
  const nodes = accounts.map(({ node }) => node.record.name)
  if (nodes.length > 0) audit(notice('enrolmentWithdrawn', { member: member.name, nodes }))
  await Promise.all(accounts.map((account) => lab.withdrawals.begin(account)))
}

export async function shareAccount(
  { lab, audit }: Call,
  { name, shared }: ValidInput<'nodes.shareAccount'>,
): Promise<void> {
  const node = lab.fleet.named(name)
  if (shared && (await node.connected()).holdsController) throw new Refusal('cannotShareAccount', { name })
  if (shared === (node.record.sharedAccount ?? false)) return
  node.save({ ...node.record, sharedAccount: shared })
  lab.context.changes.note('jobs')
  lab.context.changes.note('members')
  audit(notice('accountShared', { name, shared }))
}
