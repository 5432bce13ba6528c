// Every decision about who may do or see what is made in this file.
import type { LabEvent } from '../contract/api'
import type { LabMethod, ValidInput } from '../contract/inputs'
import type { Job } from '../model/job'
import type { Member } from '../model/members'
import { Refusal } from '../model/notices'
import { grantOf } from '../model/queues/access'
import { findLeaf, route } from '../model/queues/routing'
import type { Queue } from '../model/queues/tree'
import type { Call } from './call'

/** Whether the caller may see a job's name, command, environment, folder and log. A queue's admin may not. */
export const maySeeInside = (caller: Member, job: Job): boolean => caller.admin || caller.name === job.member

export const maySeeKeys = (caller: Member, member: Member): boolean => caller.admin || caller === member

type Events = { [Event in LabEvent as Event['type']]: Event }

export const AUDIENCES: { [Type in keyof Events]: (caller: Member, event: Events[Type]) => boolean } = {
  changed: () => true,
  alert: ({ admin, name }, { alert }) => admin || ('member' in alert && alert.member === name),
  // These go only to the session that is adding a node.
  step: ({ admin }) => admin,
  question: ({ admin }) => admin,
}

export const mayReceive = <Type extends keyof Events>(caller: Member, event: Events[Type] & { type: Type }) =>
  !caller.unconfirmed && AUDIENCES[event.type](caller, event)

const queuesOf = ({ lab }: Call) => lab.context.scheduler.ledger.queues

function administers(call: Call, job: Job): boolean {
  const queue = queuesOf(call).get(job.queue)
  return call.caller.admin || (queue !== undefined && grantOf(call.caller, 'administer', queue) !== undefined)
}

function checkPriority(member: Member, queue: Queue, priority: number): void {
  const most = queue.settings.maxPriority ?? Infinity
  if (priority > Math.max(0, most) && !grantOf(member, 'administer', queue)) {
    throw new Refusal('priorityTooHigh', { queue: queue.path, most: Math.max(0, most) }, 'priority')
  }
}

/** A job is judged by its member's rights, whoever submits it. */
export function checkMaySubmit(member: Member, queue: Queue, priority: number): void {
  if (!grantOf(member, 'submit', queue))
    throw new Refusal('mayNotSubmit', { member: member.name, queue: queue.path }, 'queue')
  checkPriority(member, queue, priority)
}

function anyMember(): void {}

function admins(_: unknown, { caller }: Call): void {
  if (!caller.admin) throw new Refusal('adminsOnly', {})
}

function nodeOwners({ name }: { name: string }, { lab, caller }: Call): void {
  if (!caller.admin && lab.fleet.named(name).record.settings.owner !== caller.name)
    throw new Refusal('notYourNode', { name })
}

function insiders({ id }: { id: number }, call: Call): void {
  if (!maySeeInside(call.caller, call.lab.jobs.record(id))) throw new Refusal('notYourJob', { id })
}

/** Any file but the outputs is the account's, and a job that an admin submitted for a member runs under the admin's. */
function authors({ id }: { id: number }, call: Call): void {
  insiders({ id }, call)
  if (!call.caller.admin && call.lab.jobs.record(id).spec.author !== call.caller.id)
    throw new Refusal('notYourAccount', { id })
}

function managedJob(id: number, call: Call): Job {
  const job = call.lab.jobs.record(id)
  if (job.member !== call.caller.name && !administers(call, job))
    throw new Refusal('mayNotAdminister', { queue: job.queue })
  return job
}

function managers({ ids }: { ids: number[] }, call: Call): void {
  for (const id of ids) managedJob(id, call)
}

function forThemselves(input: { member?: string }, call: Call): void {
  if (input.member !== undefined && input.member !== call.caller.name) admins(input, call)
}

const RULES: { [M in LabMethod]: (input: ValidInput<M>, call: Call) => void } = {
  'lab.status': anyMember,
  'settings.get': admins,
  'settings.update': admins,
  'audit.list': admins,
  'alerts.get': admins,
  'alerts.update': admins,
  'alerts.test': admins,

  'members.list': anyMember,
  'members.add': admins,
  'members.update': admins,
  'members.addKeys': admins,
  'members.removeKey': admins,
  'members.remove': admins,
  'members.confirm': admins,
  'groups.list': anyMember,
  'groups.add': admins,
  'groups.remove': admins,

  'enrolment.show': forThemselves,
  'enrolment.offer': anyMember,
  'enrolment.check': anyMember,
  'enrolment.withdraw': forThemselves,

  'queues.list': anyMember,
  'queues.plan': (input, call) => input.revision === undefined || admins(input, call),
  'queues.history': admins,
  'queues.apply': admins,
  'queues.readHadoop': admins,
  'queues.writeHadoop': admins,
  'queues.try': admins,
  'queues.stopTrying': admins,

  'nodes.list': anyMember,
  'nodes.show': anyMember,
  'nodes.add': admins,
  'nodes.answer': admins,
  'nodes.abandon': admins,
  'nodes.reconnect': admins,
  'nodes.retry': admins,
  'nodes.stopStrays': admins,
  'nodes.update': admins,
  'nodes.takeBack': nodeOwners,
  'nodes.resume': nodeOwners,
  'nodes.drain': admins,
  'nodes.forgetGpus': admins,
  'nodes.declareLost': admins,
  'nodes.remove': admins,
  // It looks only with the account that the caller's jobs would have.
  'nodes.folders': anyMember,
  'nodes.checkLogout': admins,
  'nodes.sshHosts': admins,
  'nodes.ways': admins,
  'nodes.shareAccount': admins,

  'recovery.release': admins,
  'recovery.takeOver': admins,
  'backups.list': admins,
  'backups.make': admins,
  'backups.restore': admins,
  'diagnostics.collect': admins,

  // The queue is known only once the rules have been applied, so submission then calls `checkMaySubmit`.
  'jobs.submit': forThemselves,
  'jobs.check': forThemselves,
  'jobs.edit'({ id, job }, call) {
    insiders({ id }, call)
    forThemselves(job, call)
  },
  'jobs.describe': insiders,
  'jobs.csv': insiders,
  'jobs.rerun': insiders,
  'jobs.grid': anyMember,
  'jobs.hold': managers,
  'jobs.release': managers,
  'jobs.runAgain': insiders,
  'jobs.log': insiders,
  'jobs.searchLog': insiders,
  'jobs.list': anyMember,
  'jobs.show': anyMember,
  'jobs.wait': anyMember,
  'jobs.cancel': managers,
  'jobs.resize': ({ id }, call) => void managedJob(id, call),
  'jobs.prioritise'({ id, priority }, call) {
    const job = managedJob(id, call)
    const queue = queuesOf(call).get(job.queue)
    if (queue) checkPriority(call.caller, queue, priority)
  },
  'jobs.move'({ id, queue }, call) {
    const job = managedJob(id, call)
    const target = findLeaf(queuesOf(call), queue)
    if (grantOf(call.caller, 'administer', target)) return
    const member = call.lab.members.named(job.member)
    const { plan, queues } = call.lab.context.scheduler.ledger
    // A move gets no further than a submission would.
    if (route(plan, queues, member, target.path) !== target)
      throw new Refusal('mayNotSubmit', { member: member.name, queue: target.path }, 'queue')
    checkMaySubmit(member, target, job.priority)
  },

  'environments.list': anyMember,
  'formats.readJob': anyMember,
  'formats.readScript': anyMember,
  'formats.readTable': anyMember,
  'formats.writeJob': anyMember,

  // Templates are each member's own, and transfers each connection's.
  'templates.list': anyMember,
  'templates.get': anyMember,
  'templates.save': anyMember,
  'templates.remove': anyMember,
  'uploads.open': anyMember,
  'uploads.write': anyMember,
  'uploads.finish': anyMember,
  'downloads.read': anyMember,
  'transfers.end': anyMember,
  'downloads.open': (input, call) => (input.only ? authors : insiders)(input, call),
  'files.list': authors,
  'files.delete': insiders,
  'retention.get': anyMember,
  'retention.set': admins,

  'use.report': anyMember,
  'use.csv': anyMember,
  'use.history': anyMember,
  // It looks only among the caller's own jobs.
  'use.pastRuns': anyMember,
}

/** A controller that has stood down could not make these come true. */
const NEED_THE_NODES: LabMethod[] = [
  ...([
    'jobs.submit',
    'jobs.runAgain',
    'jobs.rerun',
    'jobs.edit',
    'jobs.cancel',
    'jobs.hold',
    'jobs.resize',
  ] as const),
  ...(['nodes.add', 'nodes.reconnect', 'nodes.update', 'nodes.remove', 'nodes.declareLost'] as const),
  ...(['nodes.takeBack', 'nodes.drain', 'recovery.release'] as const),
]

export function checkAccess<M extends LabMethod>(method: M, input: ValidInput<M>, call: Call): void {
  const { caller, lab } = call
  const { refusal } = lab.context.authority
  if (caller.unconfirmed) throw new Refusal('memberUnconfirmed', { name: caller.name })
  RULES[method](input, call)
  if (refusal && NEED_THE_NODES.includes(method)) throw Refusal.of(refusal)
}
