import type { ValidInput } from '../../contract/inputs'
import type { History, JobUse, PastRuns } from '../../contract/use'
import { Refusal } from '../../model/notices'
import { addUse, figuresOf, mapMeasures, noUse, type UseSums } from '../../model/use'
import { kindOf } from '../../model/use-kind'
import { MINUTE_MS, RANGE_MINUTES } from '../../model/use-series'
import { suggestRequest } from '../../model/use-suggestion'
import type { Call } from '../call'
import type { Lab } from '../lab'

const RUNS_FOR_A_SUGGESTION = 5

const viewOf = (sums: UseSums): JobUse => ({
  ...mapMeasures((measure) => figuresOf(sums, measure)),
  kind: kindOf(sums),
})

export const jobUse = ({ context, jobs }: Lab, id: number): JobUse =>
  viewOf(context.use.accounts.ofJob(id, jobs.live.get(id)?.attempts ?? []))

/** Only the caller's own, or anyone could find out what others run by guessing commands. */
export function pastRuns(
  { lab, caller }: Call,
  { command, workdir }: ValidInput<'use.pastRuns'>,
): PastRuns | null {
  const work = { command: { shell: command }, workdir }
  const runs = lab.context.store.use.pastRuns(caller.name, work, RUNS_FOR_A_SUGGESTION)
  if (runs.length === 0) return null
  const total = noUse()
  for (const run of runs) addUse(total, run)
  return {
    runs: runs.length,
    use: viewOf(total),
    longestSeconds: total.longestMs / 1000,
    suggestion: suggestRequest(runs),
  }
}

export function historyOf({ context, fleet, jobs }: Lab, { of, range }: ValidInput<'use.history'>): History {
  const { use, store, clock, scheduler } = context
  const [now, length] = [clock.now(), RANGE_MINUTES[range] * MINUTE_MS]
  if ('node' in of) return use.series.between('node', fleet.named(of.node).record.id, now - length, now)
  if ('queue' in of) {
    if (!scheduler.ledger.queues.has(of.queue))
      throw new Refusal('unknownQueue', { queue: of.queue }, 'queue')
    return use.series.between('queue', of.queue, now - length, now)
  }
  const end = jobs.record(of.job).endedAt ?? now
  // The job's own start is that of its latest attempt.
  const start = store.attempts.of(of.job, 0, 1)[0]?.startedAt ?? end
  return use.series.between('job', of.job, Math.max(Math.min(start, end), end - length), end)
}
