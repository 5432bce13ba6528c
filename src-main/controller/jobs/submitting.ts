import type { ValidInput } from '../../contract/inputs'
import type { Submission } from '../../contract/submission'
import { defaultJobName } from '../../model/command'
import { requirementsOf, UNSTARTED, type Job, type JobSpec, type Placement } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import { route } from '../../model/queues/routing'
import { stoppedBy, type Queue } from '../../model/queues/tree'
import { checkMaySubmit } from '../access'
import type { Call } from '../call'
import type { Lab } from '../lab'
import { listEnvironments } from '../nodes/environments'
import { authorIdOf, authorName } from './authors'
import { expectedOf } from './expected'
import type { LiveJob } from './live-job'
import { plainDemand } from './offers'
import { runsTheSame, stagesFrom, submissionOf, type NewStage } from './specs'

const MOST_SUGGESTED = 12

export function checkOpen(queue: Queue): void {
  const stopped = stoppedBy(queue)
  if (stopped) throw new Refusal('queueStopped', { queue: stopped.path }, 'queue')
}

export function checkPriorities({ settings, path }: Queue, priority: number): void {
  if (priority !== 0 && !settings.priorities) throw new Refusal('prioritiesOff', { queue: path }, 'priority')
}

/** A name that matches nothing is a slip of the keyboard. A lab without nodes has nothing to judge a label by. */
export function checkPlacement({ fleet }: Lab, placement: Placement): void {
  const { node, exclude = [] } = placement
  if (node !== undefined) fleet.named(node, 'node')
  for (const excluded of exclude) fleet.named(excluded, 'exclude')
  for (const kind of ['label', 'rack'] as const) {
    const name = placement[kind]
    if (!name) continue
    const nodes = fleet.all()
    if (nodes.length > 0 && nodes.every(({ record }) => record.settings[kind] !== name))
      throw new Refusal('noNodeHas', { kind, name }, kind)
  }
}

/** The job that a submission is made from. With `asMe`, an admin has agreed to run what they have changed in it. */
interface Origin {
  job: Job
  isReplaced: boolean
  asMe?: boolean
}

/** An admin who only gives a member's job more memory, or runs it again, must not end up running its code. */
function authorOf({ lab, caller }: Call, stages: NewStage[], origin: Origin | undefined): string | undefined {
  const own = authorIdOf(lab, caller)
  if (!origin || !caller.admin) return own
  const { job, asMe } = origin
  const { author } = job.spec
  if (runsTheSame(lab.jobs.outlineOf(job), stages)) return author
  if (author !== undefined && author !== own && !asMe)
    throw new Refusal('wouldRunAsYou', { member: authorName(lab, job.spec) })
  return own
}

/** The job as it would be accepted now. */
function admitted(call: Call, input: Submission, origin?: Origin): { job: Job; stages: NewStage[] } {
  const { lab, caller } = call
  const replaces = origin?.isReplaced ? origin.job : undefined
  const { context } = lab
  const { plan, queues } = context.scheduler.ledger
  const archive = input.upload && context.store.archives.find(input.upload.id)
  if (input.upload && !archive) throw new Refusal('uploadGone', {}, 'folder')
  const upload = archive && { ...archive, folder: input.upload?.folder ?? '' }
  const stages = stagesFrom(input, upload)
  const author = authorOf(call, stages, origin)
  for (const stage of stages) stage.spec.author = author
  const [{ spec }] = stages
  const { priority = 0, held = false } = input
  const member = lab.members.named(input.member ?? replaces?.member ?? caller.name)
  const isStaying =
    replaces !== undefined && input.queue === replaces.queue && member.name === replaces.member
  const queue = (isStaying && queues.get(replaces.queue)) || route(plan, queues, member, input.queue)
  // An edit keeps the queue and priority that an admin may have given.
  if (!isStaying || priority > replaces.priority) checkMaySubmit(member, queue, priority)
  if (!isStaying) checkOpen(queue)
  checkPriorities(queue, priority)
  for (const { id } of spec.after ?? []) lab.jobs.record(id, 'after')

  const job: Job = {
    ...{ ...UNSTARTED, id: replaces?.id ?? 0, member: member.name, queue: queue.path, priority, held, spec },
    name: input.name?.trim() || defaultJobName(spec.command),
    taskCount: stages.reduce((sum, { count }) => sum + count, 0),
    steering: null,
    submittedAt: replaces?.submittedAt ?? context.clock.now(),
  }
  for (const stage of stages) {
    checkPlacement(lab, stage.spec.placement)
    context.scheduler.checkAdmissible(plainDemand(context, job, stage.spec), isStaying)
  }
  if (stages.length === 1) spec.expected = expectedOf(context, job)
  return { job, stages }
}

/** Refuses what no node has, unless there is time for it to be made first. */
async function checkRequirements(lab: Lab, job: Job, spec: JobSpec, isFirst: boolean): Promise<void> {
  const { scheduler, requirements } = lab.context
  const nodes = scheduler.hostsFor(plainDemand(lab.context, job, spec)).map(({ node }) => node.id)
  await requirements.look(nodes, spec)
  const lack = requirements.lackOn(nodes, spec)
  if (!lack?.isCertain) return
  const { kind } = lack.requirement
  if (spec.after || (kind === 'folder' && !isFirst)) return
  const others = kind === 'conda' ? (await listEnvironments(lab, spec.author)).map(({ name }) => name) : []
  const params = {
    ...lack.requirement,
    others: others.filter((name) => name !== lack.requirement.name).slice(0, MOST_SUGGESTED),
  }
  throw new Refusal('noNodeHasIt', params, kind === 'folder' ? 'workdir' : 'environment')
}

/** A job that requires nothing of a node is accepted in the same turn, and so in the order of its arrival. */
function whenAdmitted<T>(
  call: Call,
  admit: () => ReturnType<typeof admitted>,
  accept: (job: Job, stages: NewStage[]) => T,
): T | Promise<T> {
  const { job, stages } = admit()
  const requiring = stages.filter(({ spec }) => requirementsOf(spec).length > 0)
  if (requiring.length === 0) return accept(job, stages)
  return Promise.all(
    requiring.map(({ spec, first }) => checkRequirements(call.lab, job, spec, first === 0)),
  ).then(() => {
    // The queues may have changed while the nodes were asked.
    const again = admit()
    return accept(again.job, again.stages)
  })
}

function saveStages({ context: { store } }: Lab, job: Job, stages: NewStage[]): void {
  for (const stage of stages) {
    if (stage.first > 0) store.stages.save(job, stage)
    store.stages.addRows(job.id, stage.first, stage.rows)
  }
}

export function submit(
  call: Call,
  input: Submission,
  origin?: Origin,
): { id: number } | Promise<{ id: number }> {
  const { lab, caller, audit } = call
  lab.context.store.checkRoom()
  return whenAdmitted(
    call,
    () => admitted(call, input, origin),
    (job, stages) => {
      const record = lab.context.store.jobs.insert(job)
      saveStages(lab, record, stages)
      lab.jobs.track(record, true)
      if (record.member !== caller.name)
        audit(notice('submittedFor', { id: record.id, member: record.member }))
      return { id: record.id }
    },
  )
}

export const check = (call: Call, input: Submission) =>
  whenAdmitted(
    call,
    () => admitted(call, input),
    () => {},
  )

export function describe({ jobs }: Lab, id: number): Submission {
  const record = jobs.record(id)
  return submissionOf(record, jobs.outlineOf(record))
}

export const runAgain = (call: Call, id: number) =>
  submit(
    call,
    { ...describe(call.lab, id), after: undefined, startAt: undefined, held: undefined },
    { job: call.lab.jobs.record(id), isReplaced: false },
  )

export function unfinished({ lab }: Call, id: number): LiveJob {
  const job = lab.jobs.live.get(id)
  if (!job) throw new Refusal('jobHasEnded', { id })
  return job
}

/** The job keeps its id and its place in line. */
export function edit(call: Call, { id, job: input, asMe }: ValidInput<'jobs.edit'>): void | Promise<void> {
  const { lab, caller, audit } = call
  const { store } = lab.context
  const admit = () => {
    const { record } = unfinished(call, id)
    if (store.attempts.nodeNamesOf(id).length > 0) throw new Refusal('hasStarted', { id })
    const result = admitted(call, input, { job: record, isReplaced: true, asMe })
    lab.jobs.dependencies.checkNoCycle(result.job)
    return result
  }
  return whenAdmitted(call, admit, (job, stages) => {
    job.spec.editedAt = lab.context.clock.now()
    store.jobs.replace(job)
    store.stages.clear(id)
    saveStages(lab, job, stages)
    lab.jobs.retrack(unfinished(call, id), job)
    if (job.member !== caller.name) audit(notice('jobEditedFor', { id, member: job.member }))
  })
}
