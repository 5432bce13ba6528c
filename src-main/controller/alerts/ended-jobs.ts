import type { Alert, EndedJob, Tally } from '../../model/alerts'
import type { Cancel, Clock } from '../../model/clock'
import { defaultJobName } from '../../model/command'
import type { Job } from '../../model/job'
import { endingOfJob } from '../jobs/ending'
import type { Lab } from '../lab'

/** How long jobs are gathered. Each spell in which some end is followed by a longer one. */
const SPELLS_MS = [1000, 4000, 15_000, 60_000]
/** More jobs than this in one spell make a summary. */
const MOST_SINGLE = 3

function endedJob(lab: Lab, job: Job): EndedJob {
  const { id, name, state, taskCount, startedAt, endedAt, spec } = job
  return {
    ...{ id, name, state, taskCount },
    isNamed: name.trim() !== defaultJobName(spec.command).trim(),
    seconds: startedAt === null || endedAt === null ? null : Math.round((endedAt - startedAt) / 1000),
    cause: endingOfJob(lab, job),
  }
}

/** Gathers each member's ended jobs on their own, so that one's burst neither hides nor delays another's job. */
export class EndedJobs {
  private readonly byMember = new Map<string, Tally>()
  private readonly spells = new Map<string, Cancel>()

  constructor(
    private readonly clock: Clock,
    private readonly lab: Lab,
    private readonly report: (alerts: Alert[]) => void,
  ) {}

  get tallies(): Tally[] {
    return [...this.byMember.values()]
  }

  restore(tallies: Tally[]): void {
    for (const tally of tallies) this.begin(tally)
  }

  close(): void {
    for (const cancel of this.spells.values()) cancel()
  }

  /** Past the first few of a burst, a job is only counted. */
  add(job: Job): void {
    const { member, state } = job
    if (state !== 'succeeded' && state !== 'failed' && state !== 'cancelled') return
    const { counts, first, failures } =
      this.byMember.get(member) ??
      this.begin({ member, counts: { succeeded: 0, failed: 0, cancelled: 0 }, first: [], failures: [] })
    counts[state]++
    const lists = (state === 'failed' ? [first, failures] : [first]).filter(
      (list) => list.length < MOST_SINGLE,
    )
    if (lists.length === 0) return
    const ended = endedJob(this.lab, job)
    for (const list of lists) list.push(ended)
  }

  private begin(tally: Tally): Tally {
    this.byMember.set(tally.member, tally)
    if (!this.spells.has(tally.member)) this.gather(tally.member, SPELLS_MS)
    return tally
  }

  private gather(member: string, [length = 0, ...longer]: number[]): void {
    const cancel = this.clock.after(length, () => {
      const tally = this.byMember.get(member)
      this.byMember.delete(member)
      this.spells.delete(member)
      if (!tally) return
      this.gather(member, longer.length > 0 ? longer : [length])
      this.report(this.alertsOf(tally))
    })
    this.spells.set(member, cancel)
  }

  private alertsOf({ counts, first, failures, ...tally }: Tally): Alert[] {
    // The member may have been renamed or removed meanwhile, and the name given to another.
    const member = (first[0] && this.lab.context.store.jobs.find(first[0].id)?.member) ?? tally.member
    return counts.succeeded + counts.failed + counts.cancelled > first.length
      ? [{ kind: 'jobsEnded', member, counts, failures }]
      : first.map((job) => ({ kind: 'jobEnded', member, job }))
  }
}
