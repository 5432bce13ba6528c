import { Refusal } from '../model/notices'
import {
  findLeaf,
  isLeaf,
  planProblems,
  resolveQueues,
  type QueuePlan,
  type ResolvedQueue,
} from '../model/queues'
import type { Context } from './context'
import type { Jobs } from './jobs/jobs'

/** The queue plan that is in force. */
export class Queues {
  private resolved: Map<string, ResolvedQueue>

  constructor(
    public plan: QueuePlan,
    private readonly context: Context,
    private readonly jobs: Jobs,
  ) {
    this.resolved = resolveQueues(plan.root)
  }

  leaf(name: string): ResolvedQueue {
    return findLeaf(this.resolved, name)
  }

  /** Applies the whole plan or none of it. */
  apply(plan: QueuePlan): void {
    const [problem] = planProblems(plan)
    if (problem) throw Refusal.of(problem)
    const resolved = resolveQueues(plan.root)
    for (const { record } of this.jobs.live.values()) {
      const queue = resolved.get(record.queue)
      if (!queue || !isLeaf(queue)) throw new Refusal('queueInUse', { queue: record.queue })
    }

    this.context.store.saveDocument('queues', plan)
    this.plan = plan
    this.resolved = resolved
    this.context.scheduler.configure(plan.root)
    this.context.schedule()
    this.context.changes.note('queues')
  }
}
