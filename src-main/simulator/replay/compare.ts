import type { MachineChange, Trial } from '../../contract/replay'
import { checkMaySubmit } from '../../controller/access'
import { checkOpen } from '../../controller/jobs/submitting'
import type { PastStage, Question } from '../../controller/replay/replayer'
import { groupBy } from '../../model/group-by'
import { known } from '../../model/known'
import type { Member } from '../../model/members'
import type { LabNode } from '../../model/node'
import { problemOf } from '../../model/notices'
import type { QueuePlan } from '../../model/queues/config'
import { isUnchanged, planDifferences } from '../../model/queues/differences'
import { route } from '../../model/queues/routing'
import { isLeaf, resolveQueues } from '../../model/queues/tree'
import { simulate } from '../labyard-policy'
import { plainNode } from '../plain-node'
import { summarise } from '../summary'
import type { Unplaced, WorkJob } from '../workload'

const MOST_REASONS = 5
/** No real node has a space at the start of its name. */
const NEW_NAME = ' the new machine'
const USUAL_CARD = { model: 'GPU', memoryMiB: 24_576 }

function changed(nodes: LabNode[], change: MachineChange | undefined): LabNode[] {
  if (!change) return nodes
  if (change.kind === 'add') {
    const [largest = USUAL_CARD] = nodes
      .flatMap(({ machine }) => machine.cards)
      .sort((a, b) => b.memoryMiB - a.memoryMiB)
    const cards = Array.from({ length: change.gpus }, () => largest)
    return [...nodes, plainNode(NEW_NAME, { ...change, cards }, {})]
  }
  const named = known(nodes.find(({ name }) => name === change.node))
  if (change.kind === 'remove') return nodes.filter((node) => node !== named)
  return [...nodes, { ...named, id: NEW_NAME, name: NEW_NAME, lost: false }]
}

/**
 * Whether a job named its queue is not recorded. It is taken to have named none if today's rules send it there anyway, or
 * if that queue is not in the plan.
 */
function router({ today, members }: Question, plan: QueuePlan) {
  const [queuesToday, queues] = [resolveQueues(today.root), resolveQueues(plan.root)]
  const byName = new Map(members.map((member) => [member.name, member]))
  const usualQueueOf = (member: Member) => {
    try {
      return route(today, queuesToday, member, undefined).path
    } catch {
      return undefined
    }
  }
  return ({ member: name, queue: recorded }: PastStage): Pick<WorkJob, 'queue' | 'refusal'> => {
    // Somebody who has left is on no list, which must not hide their work.
    const member = byName.get(name) ?? { id: name, name, groups: [], admin: true, keys: [] }
    const kept = queues.get(recorded)
    let path = recorded
    try {
      const isNamed = kept && isLeaf(kept) && recorded !== usualQueueOf(member)
      const queue = route(plan, queues, member, isNamed ? recorded : undefined)
      path = queue.path
      checkMaySubmit(member, queue, 0)
      checkOpen(queue)
      return { queue: path }
    } catch (error) {
      return { queue: path, refusal: problemOf(error) }
    }
  }
}

function jobsOf(stages: PastStage[], question: Question, plan: QueuePlan): WorkJob[] {
  const queueOf = router(question, plan)
  const stagesOfJob = groupBy(stages.entries(), ([, { jobId }]) => jobId)
  return stages.map((stage, index) => {
    const { at, member, priority, spec, tasks, jobId } = stage
    const before = (spec.after ?? []).flatMap(({ id }) => stagesOfJob.get(id)?.map(([other]) => other) ?? [])
    const after = stage.followsStage && stages[index - 1]?.jobId === jobId ? [index - 1] : before
    return { at: Math.max(0, at - question.from), member, priority, spec, tasks, after, ...queueOf(stage) }
  })
}

function commonest(unplaced: Unplaced[]): Trial['reasons'] {
  const reasons = unplaced.flatMap(({ why }) => why ?? [])
  return [...groupBy(reasons, (why) => JSON.stringify(why)).values()]
    .map((alike) => ({ why: known(alike[0]), jobs: alike.length }))
    .sort((a, b) => b.jobs - a.jobs)
    .slice(0, MOST_REASONS)
}

/** Replays both sides in the same way, so that they differ only by the change. */
export function compare(recorded: PastStage[], question: Question): Trial {
  const { from, to, tasksLeftOut } = question
  const stages = recorded.toSorted((a, b) => a.jobId - b.jobId)
  const replay = (plan: QueuePlan, nodes: LabNode[]) => {
    const jobs = jobsOf(stages, question, plan)
    const outcome = simulate(
      { jobs, nodes: nodes.filter(({ lost }) => !lost).map((node) => ({ node })) },
      plan,
    )
    return { summary: summarise(jobs, outcome, to - from), reasons: commonest(outcome.unplaced) }
  }
  const today = replay(question.today, question.nodes)
  const isSame = !question.machine && isUnchanged(planDifferences(question.today, question.tried))
  const { summary: tried, reasons } = isSame
    ? today
    : replay(question.tried, changed(question.nodes, question.machine))
  return { from, to, tasksLeftOut, today: today.summary, tried, reasons }
}
