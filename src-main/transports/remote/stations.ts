import { rename } from 'node:fs/promises'
import { version } from '../../../package.json'
import type { Client } from '../../contract/api'
import type { ComputerStatus, RemoteView } from '../../contract/computer'
import type { ValidInput } from '../../contract/inputs'
import { HOUR_MS, isOwnCopy, type Backup } from '../../model/backups'
import type { Cancel, Clock } from '../../model/clock'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import { compareVersions, type MoveStep } from '../../model/station'
import { buildId } from '../../nodes/station/program'
import { Turns } from '../../nodes/turns'
import { syncFolder } from '../../store/archive-file'
import { copyDatabase, removeDatabase } from '../../store/copying'
import { accountName } from '../account-name'
import { clearAway } from './clearing'
import { fetchBackup, fetchDatabase, fetchFiles } from './copies'
import { move, peerKeysIn, type Base } from './moving'
import type { FormerStation, Remote } from './remotes'
import { Sites } from './sites'

const LOOK_MS = { first: 2000, later: 30_000 }
/** A large database is fetched less often, so that backups take no more of the link than this on average. */
const BACKUPS = { shortestMs: 5 * 60_000, longestMs: HOUR_MS, bytesPerMs: 50 }

/** How much sooner after an audited change. */
const HASTE = 10

/** The admin's side of a controller on a node: moving it, keeping its backups, getting it back and clearing up after it. */
export class Stations {
  work: ComputerStatus['work'] = null
  step: MoveStep | null = null
  private moving: AbortController | undefined
  private backupProblem: Notice | null = null
  private isBackupDue = false
  private isLooking = false
  private build: string | undefined
  /** One thing at a time, of which the admin's own work cuts any chore short. */
  private readonly turns = new Turns(1)
  private readonly sites: Sites
  private reviving: Promise<void> | undefined
  private cancelLook: Cancel = () => {}

  constructor(
    private readonly base: Base,
    private readonly clock: Clock,
    private readonly onChange: () => void,
  ) {
    this.sites = new Sites(base)
  }

  /** Call before either controller is used. */
  async open(): Promise<void> {
    const { remotes, connector, keeper } = this.base
    connector.logins.peerKeys = peerKeysIn(remotes)
    // It is out of date, and its last state is among the backups.
    if (remotes.current?.station) await removeDatabase(keeper.shelf.database)
    if (remotes.ways) this.lookAfter(LOOK_MS.first)
  }

  close(): void {
    this.cancelLook()
    this.stopMove()
    this.sites.close()
  }

  view(): RemoteView['station'] {
    const station = this.base.remotes.current?.station
    if (!station) return null
    const { node, folder, startsBy } = station
    const age = compareVersions(version, station.version)
    const isNewer = age > 0 || (age === 0 && station.build !== (this.build ??= buildId()))
    return {
      ...{ node, folder, startsBy, backup: this.newestBackup ?? null, backupProblem: this.backupProblem },
      upgrade: isNewer ? { from: station.version, to: version } : null,
    }
  }

  async move(input: ValidInput<'computer.move'>, lab: Client): Promise<void> {
    const { current } = this.base.remotes
    if (current) throw new Refusal('alreadyRemote', { host: current.station?.node ?? current.ssh.host })
    await this.during('move', async () => {
      const { signal } = (this.moving = new AbortController())
      const onStep = (step: MoveStep) => {
        signal.throwIfAborted()
        this.show(step)
      }
      try {
        await move(this.base, input, { lab, signal, onStep })
      } catch (error) {
        if (this.base.remotes.current) throw error
        await this.clearAway()
        throw signal.aborted ? new Refusal('moveStopped', {}) : error
      }
    })
  }

  stopMove(): void {
    this.moving?.abort()
  }

  /** The station stays in charge, and starts again if this is cut short, until the lab is saved as this computer's. */
  takeBack(): Promise<void> {
    const {
      keeper: { shelf },
      remotes,
    } = this.base
    const remote = this.ownStation
    const entry = {
      at: this.clock.now(),
      change: notice('controllerReturned', { node: remote.station.node }),
    }
    return this.during('takeBack', async () => {
      await this.sites.visit(remote, async (site) => {
        await this.sites.mend(site, remote.station)
        await fetchFiles(site, shelf)
        await this.base.switchOver(async () => {
          try {
            await site.ask('pause')
            const [backup, copy] = [
              await fetchDatabase(site, shelf, remotes, entry),
              shelf.partialIn(shelf.dataFolder),
            ]
            // This refuses a database that is newer than this app.
            await this.base.keeper.plan(backup.name)
            await fetchFiles(site, shelf)
            await copyDatabase(shelf.fileOf(backup), copy, { spareBytes: 0, signal: shelf.signal })
            await rename(copy, shelf.database)
            await syncFolder(shelf.dataFolder)
            await site.ask('retire')
            await this.relieve(this.ownStation)
          } catch (error) {
            await site.ask('start').catch(() => {})
            throw error
          }
        })
      })
      await this.clearAway()
    })
  }

  takeOver(lab: Client): Promise<void> {
    const remote = this.ownStation
    return this.during('takeOver', async () => {
      const status = await lab.call('lab.status', {}).catch(() => undefined)
      if (status && !status.superseded) throw new Refusal('stationAnswers', { name: remote.station.node })
      await this.base.switchOver(async () => {
        await this.base.keeper.restore(undefined, accountName())
        await this.relieve({ ...remote, keepsData: true })
      })
    })
  }

  /** Tasks need no controller, so they notice nothing. */
  upgrade(archive: string | undefined, lab: Client): Promise<void> {
    const remote = this.ownStation
    return this.during('upgrade', async () => {
      const running = await lab.call('lab.status', {}).catch(() => remote.station)
      if (compareVersions(version, running.version) < 0 || !(archive ?? this.view()?.upgrade))
        throw new Refusal('noUpgrade', {})
      await this.sites.visit(remote, async (site) => {
        await this.sites.reinstall(site, remote.station, archive, (step) => this.show(step))
        this.show('start')
        await this.base.switchOver(() => site.ask('start'))
      })
    })
  }

  /** For a station whose machine answers without it. This also ends a move, or a taking back, that was cut short. */
  revive(): Promise<void> {
    if (this.work) return Promise.resolve()
    const remote = this.ownStation
    return (this.reviving ??= this.sites
      .visit(remote, async (site) => {
        await this.sites.mend(site, remote.station)
        if (!this.work) await site.ask('start')
      })
      .finally(() => (this.reviving = undefined)))
  }

  async onNodeRemoved(name: string): Promise<void> {
    if (this.base.remotes.former.every(({ station }) => station.node !== name)) return
    const endTurn = await this.turns.take()
    await this.clearAway(name).finally(endTurn)
  }

  backUpSoon(): void {
    if (!this.isBackupDue) this.lookAfter(LOOK_MS.first)
    this.isBackupDue = true
  }

  /** A failure is kept for the view. */
  async fetchBackup(): Promise<void> {
    const endTurn = await this.turns.take()
    const { remotes, keeper } = this.base
    try {
      if (!remotes.current?.station) return
      this.isBackupDue = false
      await this.sites.visit(this.ownStation, (site) => fetchBackup(site, keeper.shelf, remotes))
      this.backupProblem = null
    } catch (error) {
      this.isBackupDue = true
      this.backupProblem = this.work ? null : problemOf(error)
    } finally {
      endTurn()
      this.onChange()
    }
  }

  private get ownStation(): Required<Remote> {
    const { current } = this.base.remotes
    if (!current) throw new Refusal('notRemote', {})
    if (!current.station) throw new Refusal('ownerOnly', {})
    return { ssh: current.ssh, station: current.station }
  }

  private get newestBackup(): Backup | undefined {
    return this.base.keeper.shelf.list().find(isOwnCopy)
  }

  private show(step: MoveStep | null): void {
    this.step = step
    this.onChange()
  }

  private async during(work: NonNullable<Stations['work']>, run: () => Promise<void>): Promise<void> {
    if (this.work) throw new Refusal('stationBusy', {})
    this.work = work
    this.onChange()
    this.sites.close()
    await this.reviving?.catch(() => {})
    const endTurn = await this.turns.take()
    try {
      await run()
    } finally {
      endTurn()
      this.work = null
      this.show(null)
    }
  }

  private relieve(former: FormerStation): Promise<void> {
    return this.base.remotes.save((now) => ({ current: undefined, former: [...now.former, former] }))
  }

  private lookAfter(milliseconds: number): void {
    this.cancelLook()
    this.cancelLook = this.clock.after(milliseconds, () => {
      this.lookAfter(LOOK_MS.later)
      if (!this.work && !this.isLooking) void this.look()
    })
  }

  private async look(): Promise<void> {
    this.isLooking = true
    const { at = 0, bytes = 0 } = this.newestBackup ?? {}
    const period = Math.min(BACKUPS.longestMs, Math.max(BACKUPS.shortestMs, bytes / BACKUPS.bytesPerMs))
    if (Math.abs(this.clock.now() - at) >= (this.isBackupDue ? bytes / BACKUPS.bytesPerMs / HASTE : period))
      await this.fetchBackup()
    const endTurn = await this.turns.take()
    await this.clearAway().finally(endTurn)
    this.isLooking = false
  }

  private async clearAway(leftTheLab?: string): Promise<void> {
    // A controller that could not start here may yet need what the station holds.
    if (this.base.keeper.shelf.signal.aborted || this.base.remotes.former.length === 0) return
    await clearAway(this.base, this.sites, leftTheLab).catch(() => {})
    this.onChange()
  }
}
