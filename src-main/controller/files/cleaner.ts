import type { Cancel } from '../../model/clock'
import { groupBy } from '../../model/group-by'
import { hasEnded, type Job } from '../../model/job'
import { known } from '../../model/known'
import { attemptFolder } from '../../model/node'
import { problemOf, Refusal } from '../../model/notices'
import {
  DAY_MS,
  hasFolders,
  SNAPSHOT_DAYS,
  USUAL_RETENTION,
  type FileState,
  type Retention,
} from '../../model/retention'
import { placeOf, reach } from '../jobs/authors'
import type { Lab } from '../lab'
import { findOutputs, sourcesOf } from './outputs'

/** The first round leaves the nodes time to connect. */
const ROUND_MS = { first: 60_000, later: 3_600_000 }
const BESIDES_THE_LOG = ['work', 'inputs', 'asks', 'script']

/** Files in an account that Labyard may no longer use for the job stay where they are. */
function unlessShutOut(error: unknown): undefined {
  if (!['accountWithdrawn', 'noLongerShared'].includes(problemOf(error).code)) throw error
}

/** Deletes what jobs leave on nodes: by the lab's rule, or when someone says so. */
export class Cleaner {
  private readonly readers = new Map<number, number>()
  private readonly deleting = new Set<number>()
  private cancelRound: Cancel = () => {}
  private rounds = 0

  constructor(private readonly lab: Lab) {}

  get retention(): Retention {
    return this.lab.context.store.document('retention') ?? USUAL_RETENTION
  }

  setRetention(retention: Retention): void {
    this.lab.context.store.saveDocument('retention', retention)
    this.lab.context.changes.note('settings')
    this.open()
  }

  open(delayMs = ROUND_MS.first): void {
    this.close()
    const round = this.rounds
    const isCurrent = () => this.rounds === round
    this.cancelRound = this.lab.context.clock.after(delayMs, () => {
      // Whatever a round could not do, the next tries again.
      void this.clean(isCurrent)
        .catch(() => {})
        .then(() => isCurrent() && this.open(ROUND_MS.later))
    })
  }

  close(): void {
    this.rounds++
    this.cancelRound()
  }

  /** Keeps the job's files until the result is called. */
  protect(id: number): () => void {
    this.checkUntouched(id)
    const count = (change: number) => {
      const readers = (this.readers.get(id) ?? 0) + change
      if (readers > 0) this.readers.set(id, readers)
      else this.readers.delete(id)
    }
    count(1)
    return () => count(-1)
  }

  checkUntouched(id: number): void {
    if (this.deleting.has(id)) throw new Refusal('filesInUse', { id })
  }

  /** `job` is as it was when the download began, and may have been rerun since. */
  noteCollected({ id, endedAt }: Job): void {
    const job = this.lab.jobs.record(id)
    if (job.endedAt === endedAt && hasFolders(job.files))
      this.save({ ...job, filesAt: this.lab.context.clock.now() }, 'collected')
  }

  /** Its logs go too. */
  delete(id: number, evenUncollected: boolean): Promise<void> {
    return this.whileAlone(id, async (job) => {
      if (!evenUncollected && (await this.hasUncollected(job)))
        throw new Refusal('outputsUncollected', { id })
      await this.remove(job, 'deleted')
    })
  }

  private async clean(isCurrent: () => boolean): Promise<void> {
    const { context, jobs, fleet } = this.lab
    const { store, clock } = context
    for (const job of jobs.live.values())
      for (const id of job.archives) store.archives.noteUse(id, clock.now())
    store.archives.prune(clock.now() - SNAPSHOT_DAYS * DAY_MS, () => store.jobs.snapshotsInFolders())
    for (const { executor } of fleet.all().flatMap(({ accounts }) => accounts.all))
      executor?.files.prune(SNAPSHOT_DAYS).catch(() => {})

    const { folderDays, logDays } = this.retention
    for (const [state, days] of [
      ['collected', folderDays],
      ['kept', folderDays],
      ['logsOnly', logDays],
    ] as const) {
      if (days === null) continue
      const before = clock.now() - days * DAY_MS
      for (let due: Job | undefined; isCurrent() && (due = store.jobs.nextWithFiles(state, before, due));) {
        await this.whileAlone(due.id, async (job) => {
          if (await this.hasUncollected(job)) this.save(job, 'uncollected')
          else await this.remove(job, state === 'logsOnly' ? 'deleted' : 'logsOnly')
        }).catch(() => {})
        await new Promise<void>((resolve) => clock.soon(resolve))
      }
    }
  }

  /** Outputs in a folder of the member's own are never deleted, so they do not count. */
  private async hasUncollected(job: Job): Promise<boolean> {
    if (job.files !== 'kept' && job.files !== 'uncollected') return false
    const outline = this.lab.jobs.outlineOf(job)
    const attempts = sourcesOf(this.lab, job).filter(
      ({ position }) => !outline.stageAt(position).spec.workdir,
    )
    const declared = await findOutputs(this.lab, job, attempts)
    // A pattern that matches nothing may be a slip, and the result is then among the other files.
    const { files, gaps } =
      declared.unmatched.length > 0 && declared.files === 0
        ? await findOutputs(this.lab, job, attempts, 'allMade')
        : declared
    const away = gaps.find(({ code }) => code === 'filesAway')
    if (away) throw Refusal.of(away)
    // A node that was declared lost may yet come back with them.
    const isOnLostNode = attempts.some(({ nodeId }) => this.lab.fleet.byId(nodeId)?.record.lost)
    return (
      files > 0 ||
      isOnLostNode ||
      gaps.some(({ code }) => code === 'unnameableFiles' || code === 'noLongerShared')
    )
  }

  private async remove(job: Job, state: 'logsOnly' | 'deleted'): Promise<void> {
    const { context, fleet } = this.lab
    const places = [...groupBy(context.store.attempts.of(job.id), placeOf).values()].map(async (attempts) => {
      const first = known(attempts[0])
      if (fleet.byId(first.nodeId)?.record.lost) return []
      const there = await reach(this.lab, job, first).catch(unlessShutOut)
      return there ? [{ files: there.executor.files, folders: attempts.map(attemptFolder) }] : []
    })
    // Nothing goes unless every node answers, so that a job is never left with half its files.
    for (const { files, folders } of (await Promise.all(places)).flat())
      await files.delete(
        state === 'deleted'
          ? folders
          : folders.flatMap((folder) => BESIDES_THE_LOG.map((name) => `${folder}/${name}`)),
      )
    this.save(job, state)
  }

  private async whileAlone(id: number, work: (job: Job) => Promise<void>): Promise<void> {
    const job = this.lab.jobs.record(id)
    if (!hasEnded(job.state)) throw new Refusal('notEnded', { id })
    if (this.readers.has(id) || this.deleting.has(id)) throw new Refusal('filesInUse', { id })
    this.deleting.add(id)
    try {
      await work(job)
    } finally {
      this.deleting.delete(id)
    }
  }

  private save(job: Job, files: FileState): void {
    this.lab.context.store.jobs.update({ ...job, files, filesAt: files === 'deleted' ? null : job.filesAt })
    this.lab.context.changes.note('jobs')
  }
}
