import { mkdirSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { relative } from 'node:path'
import { version } from '../../package.json'
import { Controller } from '../controller/controller'
import type { Clock } from '../model/clock'
import type { LabNode } from '../model/node'
import { problemOf, Refusal, type Problem } from '../model/notices'
import { stationPaths, type Station } from '../model/station'
import { AgentConnector } from '../nodes/agent-connector'
import type { Connector } from '../nodes/connector'
import type { Keychain } from '../nodes/ssh/keychain'
import { ThreadReplayer } from '../simulator/replay/thread-replayer'
import { databaseIn } from '../store/backup-shelf'
import { codeOf, storageFailure } from '../store/failures'
import { lockDataFolder } from '../store/lock'
import { noteDamage } from '../store/opening'
import type { StagedRestore } from '../store/restoring'
import { Store } from '../store/store'
import { noteFault } from './faults'
import { httpPost } from './http-post'
import { Keeper } from './keeper'
import { memberDoor } from './member-door'
import { Computer } from './remote/computer'
import { Remotes } from './remote/remotes'
import { Stations } from './remote/stations'
import { listen } from './socket-server'
import { Switchboard } from './switchboard'

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, work) {
    const timer = setTimeout(work, Math.max(0, milliseconds))
    return () => clearTimeout(timer)
  },
  soon: (work) => void setImmediate(work),
}

export interface HostOptions {
  clock?: Clock
  /** In place of SSH, for the controller's nodes. */
  connector?: Connector
  keychain?: Keychain
  migrations?: string[]
  /** Set where this data folder is a station's. */
  station?: Station
  /** Asked when the database cannot be used. True is to try again, perhaps after a restore. */
  rescue?(problem: Problem, keeper: Keeper): Promise<boolean>
  /** A new controller has taken the last one's place. */
  onRestart?(): unknown
}

export interface HostedController {
  controller: Pick<Controller, 'openSession'>
  stop(): void
}

/** Keeps a controller on a data folder: it starts another after a restore, or once a failure has been put right. */
class Host implements HostedController {
  readonly controller: HostedController['controller']
  private readonly board = new Switchboard((method) => noteFault(this.dataFolder, method, undefined))
  private readonly replayer = new ThreadReplayer()
  private readonly keeper: Keeper
  private readonly clock: Clock
  /** It outlasts a restore, so that nobody has to type a password or a code again. */
  private readonly connector: AgentConnector
  /** Missing on a station, which is nobody's own computer. */
  private readonly own: { computer: Computer; stations: Stations } | undefined
  private running: { controller: Controller; store: Store; failing: AbortController } | undefined
  private stopListening: (() => void) | undefined
  private stopped = false

  constructor(
    private readonly dataFolder: string,
    private readonly unlock: () => void,
    private readonly onFailure: (refusal: Refusal) => void,
    private readonly options: HostOptions,
  ) {
    this.clock = options.clock ?? systemClock
    this.connector = new AgentConnector(dataFolder, options.keychain)
    const { station } = options
    if (station) this.connector.logins.peerKeys = [station.recoveryKey]
    const database = databaseIn(dataFolder)
    this.connector.controllerPaths = station
      ? stationPaths(station)
      : [database, `~/${relative(homedir(), database)}`]
    this.keeper = new Keeper(dataFolder, {
      clock: this.clock,
      migrations: options.migrations,
      onDamage: (refusal) => this.fail(refusal),
      replaceLater: (staged) => this.running && this.restartAround(staged),
    })
    this.own = station ? undefined : this.ownComputer()
    this.controller = this.own?.computer ?? this.board
  }

  /** Tries for as long as `rescue` says, and then throws the reason. */
  async start(failure?: Refusal): Promise<void> {
    while (!this.stopped) {
      if (failure) {
        noteFault(this.dataFolder, 'storage', failure)
        if (failure.problem.code === 'databaseDamaged') noteDamage(this.dataFolder)
        if (!(await this.options.rescue?.(failure.problem, this.keeper))) throw failure
      }
      try {
        return await this.open()
      } catch (error) {
        failure = failureIn(this.dataFolder, error)
        this.close(failure)
      }
    }
  }

  stop(): void {
    if (this.stopped) return
    this.stopped = true
    this.stopListening?.()
    this.own?.stations.close()
    this.keeper.close()
    this.close()
    this.unlock()
  }

  private ownComputer(): Host['own'] {
    const { keeper, connector } = this
    const remotes = new Remotes(this.dataFolder)
    const switchOver = (work: () => Promise<void>) => this.switchOver(work)
    const base = {
      keeper,
      connector,
      remotes,
      switchOver,
      nodes: () => this.running?.store.nodes() ?? [],
      hasGuests: ({ id }: LabNode) => this.running?.store.attempts.hasGuestsOn(id) ?? false,
    }
    const stations = new Stations(base, this.clock, () => computer.announce(['computer']))
    const computer: Computer = new Computer(this.board, remotes, connector.logins, { stations, switchOver })
    return { computer, stations }
  }

  private async open(): Promise<void> {
    const { dataFolder, keeper, clock, options, own } = this
    await (own?.computer.isRemote ? keeper.tidy() : keeper.prepare())
    await own?.stations.open()
    if (this.stopped) return
    this.stopListening ??= await listen(this.controller, dataFolder)
    if (own?.computer.plugIn()) return
    const failing = new AbortController()
    const store = new Store(databaseIn(dataFolder), {
      // One turn after the scheduling pass, so a job and its first attempt share a commit.
      defer: (commit) => setImmediate(() => setImmediate(commit)),
      onFailure: (refusal) => this.fail(refusal),
      onChange: () => keeper.noteChange(),
      signal: failing.signal,
      migrations: options.migrations,
    })
    try {
      const controller = new Controller({
        store,
        connector: options.connector ?? this.connector,
        data: keeper,
        clock,
        random: Math.random,
        post: httpPost,
        replayer: this.replayer,
        door: options.station && memberDoor(options.station, this.connector.logins.authorizedKeys),
        host: {
          pid: process.pid,
          dataFolder,
          accountName: userInfo().username,
          version,
          station: options.station,
        },
      })
      this.running = { controller, store, failing }
    } catch (error) {
      store.close()
      throw error
    }
    this.board.connect(this.running.controller)
    keeper.resume()
  }

  private close(failure?: Refusal): void {
    const { running } = this
    this.running = undefined
    this.keeper.pause()
    this.replayer.stop()
    this.board.disconnect(failure?.problem)
    this.own?.computer.unplug()
    if (!running) return
    closeController(running.controller)
    running.store.close()
  }

  private fail(failure: Refusal): void {
    const { running } = this
    if (!running || running.failing.signal.aborted) return
    running.failing.abort(failure)
    // The controller is in the middle of something, which must unwind first.
    setImmediate(() => {
      if (this.running !== running) return
      this.close(failure)
      void this.restart(failure)
    })
  }

  private async restart(failure?: Refusal): Promise<void> {
    try {
      await this.start(failure)
      if (!this.stopped) this.options.onRestart?.()
    } catch (error) {
      this.giveUp(error)
    }
  }

  private async switchOver(work: () => Promise<void>): Promise<void> {
    const switched = new Promise(setImmediate).then(async () => {
      // Calls that have changed something are answered first.
      await this.running?.store.committed()
      await new Promise(setImmediate)
      this.close()
      await work().finally(() => this.start().catch((error: unknown) => this.giveUp(error)))
    })
    this.board.holdDuring(
      switched.then(
        () => undefined,
        () => undefined,
      ),
    )
    await switched.finally(() => this.own?.computer.announce())
  }

  private giveUp(error: unknown): void {
    this.stop()
    this.onFailure(failureIn(this.dataFolder, error))
  }

  /** Resolves once the file is replaced. Calls wait until the next controller has started. */
  private restartAround({ isDamaged, replace }: StagedRestore): Promise<unknown> {
    const gone = new Refusal('controllerGone', {})
    const replaced = new Promise(setImmediate).then(async () => {
      // The call that asked for this waits for a commit, like any other.
      await this.running?.store.committed()
      await new Promise(setImmediate)
      if (!this.running) throw gone
      if (isDamaged) this.running.failing.abort(gone)
      this.close()
      return replace().then(() => undefined, problemOf)
    })
    this.board.holdDuring(replaced.then((problem) => this.restart().then(() => problem), problemOf))
    return replaced
  }
}

/** What it would still write is lost with a store that has failed. */
function closeController(controller: Controller): void {
  try {
    controller.close()
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
  }
}

/** An error without a code comes from Labyard itself, and not from the disk. */
const failureIn = (dataFolder: string, error: unknown): Refusal =>
  codeOf(error) ? storageFailure(error, databaseIn(dataFolder)) : Refusal.of(problemOf(error))

/** Makes the data folder if need be, and returns the function that lets it go. */
export function claimDataFolder(dataFolder: string): () => void {
  try {
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
    return lockDataFolder(dataFolder)
  } catch (error) {
    throw failureIn(dataFolder, error)
  }
}

/**
 * Runs a controller on a data folder, with real time, real nodes and a socket for the command line.
 * By the time of `onFailure`, it has stopped.
 */
export async function hostController(
  dataFolder: string,
  onFailure: (refusal: Refusal) => void,
  options: HostOptions = {},
): Promise<HostedController> {
  const host = new Host(dataFolder, claimDataFolder(dataFolder), onFailure, options)
  await host.start().catch((error: unknown) => {
    host.stop()
    throw error
  })
  return host
}
