import { arch, platform, release, totalmem } from 'node:os'
import { version } from '../../package.json'
import type { BackupsView } from '../contract/data'
import type { DataKeeper } from '../controller/data'
import { HOUR_MS, isOwnCopy, type Backup, type BackupKind, type RestorePlan } from '../model/backups'
import type { Cancel, Clock } from '../model/clock'
import type { Notice, Refusal } from '../model/notices'
import { DAY_MS } from '../model/retention'
import { BackupShelf } from '../store/backup-shelf'
import { databaseFacts } from '../store/database-facts'
import { storageFailure } from '../store/failures'
import { checkBeforeOpening } from '../store/opening'
import { checkPresent } from '../store/reading'
import { finishRestore, planRestore, stageRestore, type StagedRestore } from '../store/restoring'
import { roomIn, shortageIn } from '../store/room'
import { recentFaults } from './faults'

/** Timers stand still while a laptop sleeps, so the time of day is looked at often. */
const LOOK_MS = 30_000
const RETRY_MS = 600_000

export interface KeeperOptions {
  clock: Clock
  migrations?: string[]
  onDamage?(refusal: Refusal): void
  /** Where a controller has the database open, closes it and replaces it. Otherwise the result is undefined. */
  replaceLater?(staged: StagedRestore): Promise<unknown> | undefined
}

/** Backups, restores and diagnostics for a data folder, whose lock the caller holds. It needs no controller. */
export class Keeper implements DataKeeper {
  readonly shelf: BackupShelf
  private readonly stopping = new AbortController()
  private turn: Promise<unknown> = Promise.resolve()
  private replacing: Promise<unknown> | undefined
  private failure: { at: number; why: Notice } | undefined
  /** Since the last backup. What came before this process is not known. */
  private hasChanged = true
  private isDue = false
  private listener = () => {}
  private cancelLook: Cancel = () => {}

  constructor(
    readonly dataFolder: string,
    private readonly options: KeeperOptions,
  ) {
    this.shelf = new BackupShelf(dataFolder, () => options.clock.now(), this.stopping.signal)
  }

  /** Settles what a crash left half done. */
  async tidy(): Promise<void> {
    await finishRestore(this.shelf)
    await this.shelf.sweep()
  }

  /** Resolves once the database may be opened. */
  prepare(): Promise<void> {
    return this.inTurn(async () => {
      await this.tidy()
      await checkBeforeOpening(this.shelf, this.options.migrations)
    })
  }

  noteChange(): void {
    this.hasChanged = true
  }

  backUpSoon(): void {
    this.isDue = true
  }

  /** Makes backups as they fall due, until `pause`. */
  resume(): void {
    this.cancelLook = this.options.clock.after(LOOK_MS, () => {
      this.resume()
      // A failure is kept for the view.
      this.inTurn(() => this.look()).catch(() => {})
    })
  }

  pause(): void {
    this.cancelLook()
  }

  close(): void {
    this.pause()
    this.stopping.abort()
  }

  watch(listener: () => void): void {
    this.listener = listener
  }

  view(): BackupsView {
    return {
      backups: this.shelf.list(),
      failure: this.failure?.why ?? null,
      disk: shortageIn(this.dataFolder),
    }
  }

  backUp(): Promise<Backup> {
    return this.inTurn(() => this.make('manual'))
  }

  async plan(name: string | undefined): Promise<RestorePlan> {
    return planRestore(this.shelf, this.shelf.find(name), this.options.migrations)
  }

  restore(name: string | undefined, actor: string): Promise<RestorePlan> {
    return this.inTurn(async () => {
      const plan = await this.plan(name)
      const staged = await stageRestore(this.shelf, plan.backup, actor)
      this.noteChange()
      // The call that asked must end before its controller does, so it is the next turn that waits.
      this.replacing = this.options.replaceLater?.(staged)
      if (!this.replacing) await staged.replace()
      return plan
    })
  }

  async diagnostics(lab: object | null): Promise<string> {
    const { node, electron } = process.versions
    const bundle = {
      at: this.options.clock.now(),
      versions: { labyard: version, electron, node },
      computer: { platform: platform(), release: release(), arch: arch(), memoryBytes: totalmem() },
      process: { seconds: Math.round(process.uptime()), memoryBytes: process.memoryUsage.rss() },
      disk: roomIn(this.dataFolder),
      backups: this.shelf.list(),
      backupFailure: this.failure?.why.code ?? null,
      faults: recentFaults(this.dataFolder),
      lab,
      database: await databaseFacts(this.shelf),
    }
    return `${JSON.stringify(bundle, null, 2)}\n`
  }

  /** One at a time, so that no backup is rotated away while it is being restored. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(() => (this.stopping.signal.throwIfAborted(), work()))
    this.turn = result.then(() => this.replacing).catch(() => {})
    return result
  }

  private async look(): Promise<void> {
    const now = this.options.clock.now()
    // The disk's room is part of the view.
    this.listener()
    await this.guarded(() => checkPresent(this.shelf.database))
    if (this.failure && Math.abs(now - this.failure.at) < RETRY_MS) return
    const last = this.shelf.list().find((backup) => isOwnCopy(backup) && backup.at <= now)
    if (this.isDue || !last || now - last.at >= (this.hasChanged ? HOUR_MS : DAY_MS))
      await this.make('automatic')
  }

  private async make(kind: BackupKind): Promise<Backup> {
    this.hasChanged = this.isDue = false
    const backup = await this.guarded(() => this.shelf.make(kind))
    this.failure = undefined
    this.listener()
    return backup
  }

  private async guarded<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work()
    } catch (error) {
      const refusal = storageFailure(error, this.shelf.database)
      this.noteChange()
      if (refusal.problem.code === 'databaseDamaged') this.options.onDamage?.(refusal)
      else this.failure = { at: this.options.clock.now(), why: refusal.problem }
      this.listener()
      throw refusal
    }
  }
}
