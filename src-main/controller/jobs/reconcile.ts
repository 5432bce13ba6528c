import { bareEnd, type Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { Account } from '../nodes/account'
import type { Attempts } from './attempts'
import { sendIntent, sendSize, stopForGood } from './orders'

/**
 * Asks an account about its unfinished attempts, and repeats whatever has not taken effect.
 * Returns those that run there although they are no job's.
 */
export async function reconcile(
  { store, recovery }: Context,
  keeper: Attempts,
  account: Account,
  executor: Executor,
): Promise<string[]> {
  const attempts = keeper.in(account)
  const before = new Set(attempts.keys())
  // One whose launch is still on its way would rightly be absent.
  const asked = [...attempts.values()].filter(({ launching }) => !launching).map(({ record }) => record.id)
  const { ended, absent, running, paused } = await executor.reconcile(asked)
  // An end cannot be judged before it is known what followed it.
  if (recovery.isHolding) return running.filter((id) => !before.has(id))

  const strays: string[] = []
  for (const end of ended) keeper.onEnded(account, end)
  for (const id of running) {
    const attempt = attempts.get(id)
    if (attempt) {
      keeper.confirm(attempt)
      if (!attempt.launching) sendIntent(attempt, executor, paused.includes(id))
      void sendSize(attempt, executor)
    } else if (store.attempts.wasLost(account.node.record.id, id)) stopForGood(executor, id)
    else if (!before.has(id)) strays.push(id)
  }
  for (const attempt of absent.flatMap((id) => attempts.get(id) ?? [])) {
    const { id, bootId, confirmed } = attempt.record
    if (bootId !== executor.bootId) keeper.onEnded(account, bareEnd(id, 'rebooted'))
    else if (!confirmed) void keeper.launch(attempt, executor, 'again')
    else {
      // Its folder has been deleted, but its processes may live on.
      stopForGood(executor, id)
      keeper.onEnded(account, bareEnd(id, 'vanished'))
    }
  }
  return strays
}
