import type { Command } from '../model/command'
import type { EndCause, Grant } from '../model/job'
import type { GpuReading } from '../model/gpu'
import type { Piece } from '../model/parcels'
import type { AccountReading, Reading } from '../model/reading'
import type { Problem } from '../model/notices'
import type { WarningSignal } from '../model/queues/config'

/** What may change while a task runs. */
export interface Allowance {
  /** Past this, the task may be stopped when its node runs short. */
  memoryMiB: number
  virtualMiB: number | undefined
  /** Empty unless it is pinned. */
  cores: number[]
}

export interface CondaEnvironment {
  name: string
  prefix: string
  /** The conda that activates it, if the node has one. */
  installation?: string
}

/** What is done before a task's command runs. Archives go by their ids, and must have been supplied. */
export interface Readying {
  upload?: string
  inputs?: string
  environment?: { kind: 'conda' | 'venv' } & Omit<CondaEnvironment, 'name'>
  setup?: string
}

/** An entry in a node's record of launches. The times are the controller's. */
export interface Launch {
  attemptId: string
  jobId: number
  position: number
  /** With the id, this tells the job from one that another copy of the lab numbered alike. */
  submittedAt: number
  /** Zero if the job is as it was submitted. */
  editedAt: number
  grant: Grant
  startedAt: number
}

/** Who last acted on a node. */
export interface Holder {
  generation: string | undefined
  lastLaunch: Launch | undefined
}

export interface LaunchOrder extends Allowance {
  attemptId: string
  /** The launch is refused on any other boot, because a power cut may have lost an earlier claim. */
  bootId: string
  jobId: number
  /** Missing for a task that is no job's. */
  entry?: Omit<Launch, 'attemptId' | 'jobId'>
  member: string
  command: Command
  readying?: Readying
  workdir: string | undefined
  env: Record<string, string>
  timeLimitSeconds: number | undefined
  graceSeconds: number
  /** It is stopped as soon as it is past `memoryMiB`. */
  strictMemory: boolean
  /** It gives way to whoever works at the machine. */
  lowered: boolean
  logLimitMiB: number
}

/** Times are on the controller's clock, and null where the node does not know them. */
export interface AttemptEnd {
  attemptId: string
  cause: EndCause
  exitCode: number | null
  startedAt: number | null
  endedAt: number | null
  cpuSeconds: number | null
  /** What the memory guard found, if that stopped it. */
  stoppedAtMiB?: number
}

/** An end of which nothing is known but its cause. */
export function bareEnd(attemptId: string, cause: EndCause): AttemptEnd {
  return { attemptId, cause, exitCode: null, startedAt: null, endedAt: null, cpuSeconds: null }
}

export interface Reconciliation {
  ended: AttemptEnd[]
  absent: string[]
  /** Everything that runs on the node, whether or not it was asked about. */
  running: string[]
  paused: string[]
}

export interface LogBytes {
  bytes: Buffer
  offset: number
  size: number
}

/** One run of labyard-driver, which waits for its answer. */
export interface DriverAsk {
  path: string
  words: string[]
}

export interface DriverAnswer {
  status: number
  text: string
  isError?: boolean
  /** To be unpacked into the driver's inputs. */
  archive?: string
}

export interface FoundFile {
  /** From the node's root. */
  path: string
  isFolder: boolean
  isLink: boolean
  size: number
  modified: number
}

export interface ArchiveContent {
  id: string
  size: number
  /** Each chunk is good only until the next is asked for. */
  read(): AsyncIterable<Uint8Array>
}

/** None of this delays a reading or a launch. Links to files count as those files. */
export interface NodeFiles {
  /** Sends it unless the node has it. It is given up with `declined` once no `watcher` wants it any longer. */
  supply(archive: ArchiveContent, watcher: (fraction: number) => boolean): Promise<void>
  /** Deletes archives that are unused for so long, and the old end of the record of launches. */
  prune(unusedDays: number): Promise<void>
  /** All from that time on, and perhaps some before. */
  launches(since: number): AsyncIterable<Launch>
  absent(folders: string[]): Promise<string[]>
  /** The files in and under whatever a shell's pattern matches in its folder. An empty one is the folder itself. */
  list(places: { folder: string; pattern: string }[]): Promise<FoundFile[]>
  /** Null if it is no folder. */
  browse(folder: string): Promise<FoundFile[] | null>
  /** Each file's entry has the path that it is to go `as`. */
  read(files: { path: string; as: string }[]): AsyncIterable<Piece>
  delete(paths: string[]): Promise<void>
}

/** With a negative `length` it covers the bytes before `offset`, and `limit` keeps the last matches. */
export interface LogSearch {
  text: string
  offset: number
  length: number
  limit: number
}

/** The bytes that were searched, and where matches start in the log, in rising order. */
export interface LogSlice {
  from: number
  to: number
  size: number
  matches: number[]
}

export interface ExecutorEvents {
  /**
   * Comes before anything is done on the node. It gives the generation that is to replace the holder's, or throws.
   * The connection breaks as soon as that has been replaced in turn.
   */
  generationAfter?: (holder: Holder) => Promise<string>
  onEnded(end: AttemptEnd): void
  /** A driver has something to ask. */
  onAsked(attemptId: string): void
  /** At most once, and not after `close`. */
  onDisconnected(problem: Problem): void
}

export const IGNORE_EVENTS: ExecutorEvents = { onEnded() {}, onAsked() {}, onDisconnected() {} }

/**
 * A live connection to whatever runs tasks. Every call is safe to repeat, and a stop wins over a launch that it overtakes.
 * `launch` rejects with `launchRefused` only if the task certainly did not start.
 */
export interface Executor {
  readonly bootId: string
  readonly files: NodeFiles
  /** Its account can read the controller's keys and database, or may be able to. */
  readonly holdsController: boolean
  launch(order: LaunchOrder): Promise<void>
  /** Sends `signal` to all its processes, and kills those that are left after the grace period. */
  stop(attemptId: string, signal: WarningSignal, graceSeconds: number): Promise<void>
  /** Ends it as preempted if it has not started, and so that it never will. Otherwise it runs on. */
  withdraw(attemptId: string): Promise<void>
  /** The task resumes by itself after `seconds` unless this is repeated. Zero resumes it now. */
  pause(attemptId: string, seconds: number): Promise<void>
  reconcile(attemptIds: string[]): Promise<Reconciliation>
  resize(attemptId: string, allowance: Allowance): Promise<void>
  /** Asking the cards is costly, so it is done only once their last answer is `gpusAfterMs` old. */
  read(gpusAfterMs: number, otherAccounts?: AccountReading[]): Promise<Reading>
  /** For an account other than the node's own. Tasks that are new since the last time began within `mostSeconds`. */
  readAccount(mostSeconds: number): Promise<AccountReading>
  /** A task of another account has ended, and its cards are about to clear. */
  noteEndElsewhere(attemptId: string): void
  /** Asks the cards now, and again while those in `uuids` are still being cleared of a task that has ended. */
  readGpus(uuids: string[]): Promise<GpuReading>
  /** These two give undefined if the node cannot tell now. */
  has(path: string): Promise<boolean | undefined>
  environments(): Promise<CondaEnvironment[] | undefined>
  asks(folder: string): Promise<DriverAsk[]>
  answer(ask: DriverAsk, answer: DriverAnswer): Promise<void>
  /** Null if the attempt's folder is not there. A negative `length` takes the bytes before `offset`. */
  readLog(attempt: { root: string; id: string }, offset: number, length?: number): Promise<LogBytes | null>
  searchLog(attempt: { root: string; id: string }, search: LogSearch): Promise<LogSlice | null>
  listFolders(path: string): Promise<{ path: string; folders: string[] }>
  close(): void
}
