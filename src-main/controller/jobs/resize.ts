import type { ValidInput } from '../../contract/inputs'
import { notice, Refusal } from '../../model/notices'
import type { Call } from '../call'
import { coresFor } from './cores'
import { sendSize } from './orders'

/** Changes what one running task has booked. A task that starts again has its job's own size. */
export async function resize(
  { lab, audit }: Call,
  { id, task, ...change }: ValidInput<'jobs.resize'>,
): Promise<void> {
  const { scheduler, store, clock, use, changes, schedule } = lab.context
  const position = task === undefined ? undefined : lab.jobs.outlineOf(lab.jobs.record(id)).positionOf(task)
  const running = [...(lab.jobs.live.get(id)?.attempts ?? [])].filter(
    ({ record, booking }) => booking.state !== 'leaving' && (position ?? record.position) === record.position,
  )
  const [attempt] = running
  if (!attempt) throw new Refusal('notRunning', { id, task: task?.toString() })
  if (running.length > 1) throw new Refusal('whichTask', { id }, 'task')
  const { record, booking, node } = attempt
  const { executor } = attempt.account
  if (!executor) throw new Refusal('nodeNotConnected', { name: node.record.name })

  const { cpuMilli = booking.request.cpuMilli, memoryMiB = booking.request.memoryMiB } = change
  scheduler.resize(booking, { cpuMilli, memoryMiB }, clock.now())
  const { cards, cores } = record.grant
  record.grant = {
    cards,
    cores: cores.length > 0 ? coresFor(booking, node, lab.attempts.on(node).values(), cores) : [],
    size: { cpuMilli, memoryMiB },
  }
  attempt.isSizeSent = false
  store.attempts.update(record)
  use.accounts.noteTerms(attempt)
  audit(notice('jobResized', { id, size: { cpuMilli, memoryMiB, gpus: 0 } }))
  changes.note('jobs')
  schedule()
  await store.committed()
  await sendSize(attempt, executor)
}
