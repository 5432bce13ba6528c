import type { Summary } from '../contract/replay'
import { inWords } from '../contract/words'
import { problemOf, type Notice } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import { route } from '../model/queues/routing'
import { resolveQueues } from '../model/queues/tree'
import { simulate } from './labyard-policy'
import { plainNode } from './plain-node'
import { planOf } from './scenario-plan'
import { checkedScenario, refusalAt, type Scenario } from './scenario-schema'
import { summarise } from './summary'
import type { RunEnd, Step, Unplaced, WorkJob, Workload } from './workload'

/** Times are seconds. */
export interface ScenarioResult {
  /** One for each run, in the order of their starts. `gpus` are the indexes of its cards. */
  tasks: {
    job: number
    task: number
    node: string
    gpus: number[]
    start: number
    end: number
    outcome: RunEnd
  }[]
  unplaced: Unplaced[]
  summary: Summary
  notices: Notice[]
}

const thousandths = (amount: number): number => Math.round(amount * 1000)

const loadOf = ({ cpus, memoryMiB }: { cpus: number; memoryMiB: number }) => ({
  cpuMilli: thousandths(cpus),
  memoryMiB: Math.ceil(memoryMiB),
})

const stepsOf = (steps: Scenario['jobs'][number]['use']): Step[] | undefined =>
  steps?.map((step) => ({ at: thousandths(step.at), ...loadOf(step) })).sort((a, b) => a.at - b.at)

function workloadOf({ nodes, jobs, dropUnplaced }: Scenario, plan: QueuePlan): Workload {
  const queues = resolveQueues(plan.root)
  const isMeasured = nodes.some(({ outside }) => outside) || jobs.some(({ use }) => use)
  const queueOf = (name: string, asked: string | undefined, index: number) => {
    try {
      return route(plan, queues, { id: name, name, groups: [], admin: false, keys: [] }, asked).path
    } catch (error) {
      throw refusalAt(['jobs', index, 'queue'], inWords(problemOf(error)))
    }
  }
  return {
    dropUnplaced: dropUnplaced ?? false,
    nodes: nodes.map(({ name, cpus, memoryMiB, gpus, label, outside }) => ({
      node: plainNode(
        name,
        { cpuMilli: thousandths(cpus), memoryMiB: Math.floor(memoryMiB), cards: gpus ?? [] },
        { reserveMemoryMiB: 0, label: label ?? undefined },
      ),
      outside: stepsOf(outside),
    })),
    jobs: jobs.map((job, index): WorkJob => {
      const member = job.member ?? 'someone'
      return {
        ...{ at: thousandths(job.at), member, priority: job.priority ?? 0 },
        queue: queueOf(member, job.queue ?? undefined, index),
        spec: {
          ...{ command: { shell: job.command ?? '' }, env: {}, restartable: job.restartable ?? false },
          request: { ...loadOf(job), gpus: job.gpuMemoryMiB ? 0 : (job.gpus ?? 0) },
          ...{ gpuMemoryMiB: job.gpuMemoryMiB || undefined, gpuModel: job.gpuModel ?? undefined },
          placement: { node: job.node ?? undefined, label: job.label ?? undefined },
          timeLimitSeconds: job.timeLimitSeconds ?? undefined,
        },
        tasks: new Array<number>(job.tasks ?? 1).fill(thousandths(job.seconds)),
        use: stepsOf(job.use) ?? (isMeasured ? [{ at: 0, ...loadOf(job) }] : undefined),
      }
    }),
  }
}

/** Runs a scenario, as parsed from its file, through the real scheduler. Throws a `Refusal` if it is not valid. */
export function runScenario(input: unknown): ScenarioResult {
  const { scenario, notices } = checkedScenario(input)
  const plan = planOf(scenario)
  const workload = workloadOf(scenario, plan)
  const outcome = simulate(workload, plan)
  return {
    tasks: outcome.runs.map(({ job, task, node, cards, start, end, outcome }) => ({
      ...{ job, task, node, gpus: cards, start: start / 1000, end: end / 1000, outcome },
    })),
    unplaced: outcome.unplaced,
    summary: summarise(workload.jobs, outcome),
    notices,
  }
}
