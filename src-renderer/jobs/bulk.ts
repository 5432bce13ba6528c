import { notice, problemOf, Refusal } from '../../src-main/model/notices'

/** Oldest first, so that a job comes before those that wait for it. One refusal does not keep the rest from their turn. */
export async function forEachJob(ids: number[], work: (id: number) => Promise<unknown>): Promise<void> {
  if (ids.length === 1) return void (await Promise.all(ids.map(work)))
  const sorted = ids.toSorted((a, b) => a - b)
  const outcomes = await Promise.allSettled(sorted.map(work))
  const refused = outcomes.flatMap((outcome, at) =>
    outcome.status === 'rejected' ? { id: sorted[at] ?? 0, why: problemOf(outcome.reason) } : [],
  )
  if (refused[0])
    throw Refusal.of(notice('someRefused', { ...refused[0], refused: refused.length, all: ids.length }))
}
