import { problemOf } from '../../model/notices'
import type { Executor } from '../../nodes/executor'
import type { Context } from '../context'
import { launchOrder } from './launch-order'
import type { LiveAttempt } from './live-job'
import { stopForGood } from './orders'

/** Someone may have started on a card since it was last read. */
async function stillHasCards(
  { scheduler }: Context,
  attempt: LiveAttempt,
  executor: Executor,
): Promise<boolean> {
  const gpus = await executor.readGpus(attempt.record.grant.cards)
  attempt.node.noteGpus(gpus)
  return attempt.record.cause === null && scheduler.recheckCards(attempt.booking, gpus.cards)
}

/** Sends one attempt to its node. What is `undecided` is settled by an event or by the next reconciliation. */
export async function launchOnNode(
  context: Context,
  attempt: LiveAttempt,
  executor: Executor,
): Promise<'started' | 'notStarted' | 'undecided'> {
  const { record, job, node } = attempt
  attempt.launching = true
  try {
    // The id must be on disk before the node hears of it, or a crash here would run the task again under another.
    await context.store.committed()
    if (job.record.cancelRequested) {
      stopForGood(executor, record.id)
      return 'undecided'
    }
    if (record.grant.cards.length > 0 && !(await stillHasCards(context, attempt, executor)))
      return 'notStarted'
    await executor.launch(launchOrder(attempt))
    return 'started'
  } catch (error) {
    const problem = problemOf(error)
    if (problem.code !== 'launchRefused') return 'undecided'
    node.markUnhealthy(problem)
    return 'notStarted'
  } finally {
    attempt.launching = false
  }
}
