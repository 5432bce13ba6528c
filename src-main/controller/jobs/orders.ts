import { GRACE_SECONDS } from '../../model/job'
import type { Executor } from '../../nodes/executor'
import { allowanceOf } from './launch-order'
import type { LiveAttempt } from './live-job'

/** A pause is renewed with each reading, so a task resumes this long after the controller has gone. */
const PAUSE_LEASE_SECONDS = 20

/** Whatever a broken connection failed to deliver, the next reconciliation sends again. */
export const leaveToReconciliation = (): void => {}

export function stopForGood(executor: Executor, attemptId: string): void {
  executor.stop(attemptId, 'TERM', GRACE_SECONDS).catch(leaveToReconciliation)
}

/** Tells a node what is wanted of an attempt, if that is anything but running on as it is. */
export function sendIntent(
  { record, booking }: LiveAttempt,
  executor: Executor | undefined,
  isPausedThere: boolean,
): void {
  if (!executor || record.cause) return
  const { warningSignal, graceSeconds } = booking.seat.leaf.queue.settings
  if (record.intent === 'cancel') stopForGood(executor, record.id)
  else if (record.intent === 'preempt')
    executor.stop(record.id, warningSignal, graceSeconds).catch(leaveToReconciliation)
  else if (record.intent === 'pause')
    executor.pause(record.id, PAUSE_LEASE_SECONDS).catch(leaveToReconciliation)
  else if (isPausedThere) executor.pause(record.id, 0).catch(leaveToReconciliation)
}

export async function sendSize(attempt: LiveAttempt, executor: Executor): Promise<void> {
  if (attempt.isSizeSent || attempt.launching) return
  attempt.isSizeSent = true
  await executor.resize(attempt.record.id, allowanceOf(attempt)).catch(() => (attempt.isSizeSent = false))
}
