import type { DownloadPlan } from '../../contract/files'
import type { ValidInput } from '../../contract/inputs'
import { hasEnded, type Archive, type Job } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import { parcelsOf, type Parcel } from '../../model/parcels'
import { hasFolders } from '../../model/retention'
import type { Uploader } from '../../store/archives'
import type { Lab } from '../lab'
import { Inbox } from './inbox'
import { findOutputs, lastAttempts, sourcesOf } from './outputs'

const MOST_AT_ONCE = 16

interface Download {
  parcels: AsyncGenerator<Parcel, void>
  /** Set if this is all of an ended job's outputs. */
  whole: Job | undefined
  isRead: boolean
  failure?: Error
  leave(): void
}

/** One client's uploads and downloads, which end with its connection. */
export class Transfers {
  private readonly uploads = new Map<number, { inbox: Inbox; archive: Promise<Archive> }>()
  private readonly downloads = new Map<number, Download>()
  private opened = 0
  private closed = false

  constructor(private readonly lab: Lab) {}

  openUpload(uploader?: Uploader): { transfer: number } {
    const { store, clock } = this.lab.context
    const [transfer, inbox] = [this.next(), new Inbox()]
    const archive = store.archives.add(inbox.pieces(), () => clock.now(), uploader)
    archive.catch((error: Error) => inbox.fail(error))
    this.uploads.set(transfer, { inbox, archive })
    return { transfer }
  }

  write({ transfer, ...parcel }: ValidInput<'uploads.write'>): Promise<void> {
    return this.find(this.uploads, transfer).inbox.push(parcel)
  }

  async finishUpload(transfer: number): Promise<Archive> {
    const { inbox, archive } = this.find(this.uploads, transfer)
    try {
      await inbox.push(null)
      return await archive
    } finally {
      this.uploads.delete(transfer)
    }
  }

  async openDownload({ id, task, attempt, only }: ValidInput<'downloads.open'>): Promise<DownloadPlan> {
    const { lab } = this
    const job = { ...lab.jobs.record(id) }
    const outline = lab.jobs.outlineOf(job)
    if (!hasFolders(job.files) && !job.spec.workdir) throw new Refusal('filesDeleted', { id })
    if (!only && outline.stages.every(({ spec }) => spec.workdir && !spec.outputs))
      throw new Refusal('nothingDeclared', { id })
    const span = task === undefined ? undefined : outline.span(task)
    const attempts = only ? lastAttempts(lab, job, span, attempt) : sourcesOf(lab, job, span)
    if (attempts.length === 0) throw new Refusal('notStarted', { id })

    const leave = lab.cleaner.protect(id)
    try {
      const { read, ...plan } = await findOutputs(lab, job, attempts, only)
      if (plan.files === 0) throw Refusal.of(plan.gaps[0] ?? plan.unmatched[0] ?? notice('noOutputs', { id }))
      const isWhole =
        hasEnded(job.state) && !only && plan.gaps.length === 0 && (task === undefined || job.taskCount === 1)
      const transfer = this.next()
      this.downloads.set(transfer, {
        parcels: parcelsOf(read()),
        whole: isWhole ? job : undefined,
        isRead: false,
        leave,
      })
      return { transfer, ...plan, unfinished: !hasEnded(job.state) }
    } catch (error) {
      leave()
      throw error
    }
  }

  /** Calls may overlap, and are answered in order. Null is the end. */
  async read(transfer: number): Promise<Parcel | null> {
    const download = this.find(this.downloads, transfer)
    const { value } = await download.parcels
      .next()
      .catch((error: Error) => ((download.failure = error), { value: undefined }))
    if (download.failure) throw download.failure
    download.isRead ||= !value
    return value ?? null
  }

  /** Only the client knows whether what it read has been `saved`. */
  end(transfer: number, saved: boolean): void {
    const download = this.downloads.get(transfer)
    this.uploads.get(transfer)?.inbox.fail(new Refusal('unknownTransfer', {}))
    for (const open of [this.uploads, this.downloads]) open.delete(transfer)
    if (!download) return
    download.leave()
    download.parcels.return().catch(() => {})
    if (saved && download.isRead && download.whole) this.lab.cleaner.noteCollected(download.whole)
  }

  close(): void {
    this.closed = true
    for (const transfer of [...this.uploads.keys(), ...this.downloads.keys()]) this.end(transfer, false)
  }

  private next(): number {
    if (this.closed) throw new Refusal('unknownTransfer', {})
    if (this.uploads.size + this.downloads.size >= MOST_AT_ONCE)
      throw new Refusal('tooManyTransfers', { most: MOST_AT_ONCE })
    return ++this.opened
  }

  private find<T>(open: Map<number, T>, transfer: number): T {
    const found = open.get(transfer)
    if (!found) throw new Refusal('unknownTransfer', {})
    return found
  }
}
