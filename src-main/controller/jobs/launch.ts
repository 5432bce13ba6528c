import { problemOf } from '../../model/notices'
import type { Executor, LaunchOrder } from '../../nodes/executor'
import type { Context } from '../context'
import { launchOrder } from './launch-order'
import type { LiveAttempt } from './live-job'
import { stopForGood } from './orders'

/** What is `undecided` is settled by an event or by the next reconciliation. */
export type LaunchOutcome = 'started' | 'notStarted' | 'noSnapshot' | 'undecided'

/** Someone may have started on a card since it was last read. */
async function stillHasCards(
  { scheduler }: Context,
  attempt: LiveAttempt,
  executor: Executor,
): Promise<boolean> {
  // The node's own account watches the cards for all.
  const watcher = attempt.account.member === null ? executor : await attempt.node.connected()
  const gpus = await watcher.readGpus(attempt.record.grant.cards)
  attempt.node.noteGpus(gpus)
  return attempt.record.cause === null && scheduler.recheckCards(attempt.booking, gpus.cards)
}

/** False if the controller no longer has the archive. */
export async function supply(
  { store, changes }: Context,
  attempt: LiveAttempt,
  executor: Executor,
  id: string,
): Promise<boolean> {
  const content = store.archives.contentOf(id)
  if (!content) return false
  await executor.files.supply(content, (fraction) => {
    if (attempt.launching) attempt.sent = fraction
    changes.note('jobs')
    return attempt.record.cause === null
  })
  return true
}

/** Gets the node ready. What stops that has certainly kept this launch from being sent. */
async function prepare(
  context: Context,
  attempt: LiveAttempt,
  executor: Executor,
): Promise<LaunchOrder | LaunchOutcome> {
  const { record, stage, account } = attempt
  const { environment, upload, author } = stage.spec
  try {
    const place = environment && (await context.requirements.placeIn(account, executor, environment, author))
    if (environment && !place) return place === null ? 'notStarted' : 'undecided'
    for (const archive of [upload, stage.inputs])
      if (archive && !(await supply(context, attempt, executor, archive.id))) return 'noSnapshot'
    if (record.grant.cards.length > 0 && !(await stillHasCards(context, attempt, executor)))
      return 'notStarted'
    // Its author may have lost the account since the task was placed.
    if (account.node.accounts.for(author) !== account) return 'notStarted'
    return launchOrder(attempt, environment && place ? { ...place, kind: environment.kind } : undefined)
  } catch (error) {
    if (!record.cause && account.executor === executor) account.markUnhealthy(problemOf(error))
    return 'notStarted'
  }
}

export async function launchOnNode(
  context: Context,
  attempt: LiveAttempt,
  executor: Executor,
): Promise<LaunchOutcome> {
  const { record, account } = attempt
  attempt.launching = true
  try {
    // The id must be on disk before the node hears of it, or a crash here would run the task again under another.
    await context.store.committed()
    if (record.intent === 'cancel' || record.intent === 'preempt') {
      stopForGood(executor, record.id)
      return 'undecided'
    }
    const order = await prepare(context, attempt, executor)
    if (typeof order === 'string') return order
    // It may have been given up, and its folder cleaned away, while its files were on their way.
    if (record.cause) return 'undecided'
    await executor.launch(order)
    return 'started'
  } catch (error) {
    const problem = problemOf(error)
    if (problem.code !== 'launchRefused') return 'undecided'
    account.markUnhealthy(problem)
    return 'notStarted'
  } finally {
    attempt.launching = false
    attempt.sent = undefined
  }
}
