import type { AlertAuditEntries, AlertErrors } from './alert-notices'
import type { DataAuditEntries, DataNotices } from './data-notices'
import type { DemoErrors } from './demo-notices'
import type { EnrolmentAuditEntries, EnrolmentNotices, EnrolmentWaits } from './enrolment'
import type { FormatNotices } from './format-notices'
import type { CardRequest } from './gpu'
import type { HealthNotices } from './health-notices'
import type { MemberAuditEntries, MemberNotices } from './member-notices'
import type { RateKind } from './node'
import type { NodeConditions, NodeErrors } from './node-notices'
import type { ResourceKind, Resources } from './resources'
import type { DriverErrors, FileErrors, JobEndings, JobErrors, JobWaits, SweepErrors } from './job-notices'
import type { RecoveryAuditEntries, RecoveryNotices } from './recovery'
import type { Retention } from './retention'
import type { JobFileNotices } from './job-file-notices'
import type { SimulationNotices } from './simulation-notices'
import type { StationAuditEntries, StationNotices } from './station'
import type { UseErrors } from './use-notices'

type None = Record<string, never>
interface JobLimitReached {
  queue: string
  /** Null where the limit is on everyone's jobs together. */
  member: string | null
  most: number
}

export interface WaitingReasons {
  noNodes: None
  /** `why` is what closes `node`, which is the first of those that would do. */
  nodesUnavailable: { node: string; why?: Notice }
  nodeUnavailable: { node: string; why?: Notice }
  noNodeLargeEnough: { request: Resources }
  resourcesBooked: { resource: ResourceKind; needed: number; mostFree: number }
  outsideUse: { resource: ResourceKind; needed: number; node: string; outside: number }
  underPressure: { resource: 'cpuMilli' | 'memoryMiB' | 'diskRate'; node: string }
  trafficFull: { resource: RateKind; node: string; needed: number; used: number; capacity: number }
  /** The counts are of the cards that would suit it. */
  cardsBusy: { request: CardRequest; booked: number; outside: number; unusable: number; accounts: string[] }
  failingThere: { node: string }
  queueAtMaximum: { queue: string; resource: ResourceKind; maximum: number }
  noNodeMatches: { label: string }
  runningJobsLimit: JobLimitReached
  activeTasksLimit: JobLimitReached
  memberLimit: { queue: string; member: string; percent: number }
  driversLimit: { queue: string }
  behindInLine: { id: number }
  awaitingPreferred: None
  hasReservation: { node: string; request: Resources }
  roomIsReserved: { node: string; id: number }
  preempting: { node: string }
  borrowersHold: { queue: string; borrowers: { member: string; queue: string }[] }
  starting: None
}

export interface Endings {
  exited: { code: number }
  cancelled: None
  preempted: { node: string }
  timeLimit: { seconds: number }
  outOfMemory: { node: string; heldMiB: number | null; askedMiB: number }
  memoryLimit: { heldMiB: number | null; askedMiB: number }
  virtualLimit: { heldMiB: number | null; askedMiB: number }
  noFolder: { folder: string; node: string }
  noSnapshot: None
  rebooted: { node: string }
  vanished: { node: string }
  lost: { node: string }
  forgotten: { node: string }
}

export interface InputErrors {
  badRequest: { field: string; detail: string }
  badCpus: { text: string }
  badMemory: { text: string }
  badDuration: { text: string }
  badRate: { text: string }
  badHours: { text: string }
  badName: { text: string }
  badVariable: { text: string }
  badTarget: { text: string }
  badPort: { text: string }
  badNumber: { text: string }
  badShare: { text: string }
  outOfRange: { least: string; most: string }
  emptyCommand: None
  zeroByte: None
  jobTooLarge: { kib: number }
  nameTaken: { name: string }
  unknownJob: { id: number }
  unknownTask: { id: number; task: string }
  unknownNode: { name: string }
  noNodeHas: { kind: 'label' | 'rack'; name: string }
  unknownMember: { name: string }
  unknownGroup: { name: string }
  memberBusy: { name: string }
  ownerStays: { name: string }
  jobHasEnded: { id: number }
  adminsOnly: None
  notYourJob: { id: number }
  fitsNoNode: { request: Resources; largest: Resources }
  noSuchCards: { request: CardRequest; nodes: { model: string; memoryMiB: number; count: number }[] }
  shareOfOneCard: None
  modelWithoutGpus: None
  notRunning: { id: number; task?: string }
  closedToGrowth: { node: string }
  whichTask: { id: number }
  noRoomToGrow: { node: string; resource: ResourceKind; most: number }
  belowItsUse: { memoryMiB: number }
  notYourNode: { name: string }
}

export interface QueueErrors {
  unknownQueue: { queue: string }
  ambiguousQueue: { queue: string; matches: string[] }
  notALeaf: { queue: string }
  overQueueMaximum: { queue: string; resource: ResourceKind; maximum: number }
  guaranteesDoNotAddUp: { queue: string; total: number; label: string }
  amountsOverParent: { queue: string }
  labelNotAllowed: { queue: string; label: string }
  refusedByRule: { member: string }
  guaranteeOverMaximum: { queue: string }
  tooManyJobs: JobLimitReached
  tooManyTasks: JobLimitReached
  queueStopped: { queue: string }
  mayNotSubmit: { member: string; queue: string }
  mayNotAdminister: { queue: string }
  priorityTooHigh: { queue: string; most: number }
  prioritiesOff: { queue: string }
  planChanged: None
  unknownRevision: { revision: number }
  queuesTooSmall: { queues: string[]; request: Resources }
  queueInUse: { queue: string }
  tooManyQueues: { most: number; deepest: number }
}

/** What is amiss with a task that runs. */
export interface TaskWarnings {
  idleGpu: { seconds: number }
  strayGpu: { cards: number[] }
}

/** Administrative changes, as the audit log holds them. */
export interface AuditEntries
  extends
    AlertAuditEntries,
    DataAuditEntries,
    RecoveryAuditEntries,
    StationAuditEntries,
    EnrolmentAuditEntries,
    MemberAuditEntries {
  queuesApplied: {
    revision: number
    added: string[]
    changed: string[]
    removed: string[]
    labChanged: boolean
  }
  memberSaved: { name: string; groups: string[]; admin: boolean }
  memberRenamed: { from: string; to: string }
  memberRemoved: { name: string }
  groupAdded: { name: string }
  groupRemoved: { name: string }
  nodeAdded: { name: string }
  nodeChanged: { name: string; offer: Resources; label: string; rack: string }
  nodeTakenBack: { name: string; seconds: number }
  nodeDrained: { name: string }
  gpusForgotten: { name: string }
  nodeResumed: { name: string }
  jobResized: { id: number; size: Resources }
  nodeReconnected: { name: string }
  nodeDeclaredLost: { name: string }
  nodeRemoved: { name: string; outputsDeleted: boolean }
  submittedFor: { id: number; member: string }
  cancelledFor: { id: number; member: string }
  jobEditedFor: { id: number; member: string }
  holdChangedFor: { id: number; member: string; held: boolean }
  filesDeletedFor: { id: number; member: string }
  retentionChanged: Retention
  jobMoved: { id: number; from: string; to: string }
  jobReprioritised: { id: number; from: number; to: number }
}

export interface ControllerErrors {
  controllerRunning: { folder: string }
  noController: { folder: string }
  controllerGone: None
  controllerSilent: { seconds: number }
  newerDatabase: { file: string }
  storageFailed: { detail: string }
  cannotSave: { file: string; detail: string }
  internal: { detail: string }
}

/** Everything that Labyard has to say is a code with parameters, which `contract/words` puts in words. */
export type Notices = WaitingReasons &
  JobWaits &
  JobEndings &
  JobErrors &
  FileErrors &
  DriverErrors &
  Endings &
  InputErrors &
  QueueErrors &
  NodeErrors &
  NodeConditions &
  TaskWarnings &
  ControllerErrors &
  FormatNotices &
  UseErrors &
  SimulationNotices &
  SweepErrors &
  JobFileNotices &
  AlertErrors &
  HealthNotices &
  DataNotices &
  DemoErrors &
  RecoveryNotices &
  StationNotices &
  EnrolmentWaits &
  EnrolmentNotices &
  MemberNotices &
  AuditEntries
export type NoticeCode = keyof Notices
export type Notice<Code extends NoticeCode = NoticeCode> = {
  [C in Code]: { code: C; params: Notices[C] }
}[Code]
export type WaitingReason = Notice<keyof WaitingReasons | keyof JobWaits | keyof EnrolmentWaits>

/** A notice, and the field of the request that it is about. */
export type Problem = Notice & { field?: string }

export function notice<Code extends NoticeCode>(code: Code, params: Notices[Code]): Notice<Code> {
  return { code, params }
}

/** An error that users are meant to see. Anything else that is thrown is a bug. */
export class Refusal<Code extends NoticeCode = NoticeCode> extends Error {
  readonly problem: Problem

  constructor(code: Code, params: Notices[Code], field?: string) {
    super(`${code} ${JSON.stringify(params)}`)
    this.problem = { code, params, field } as Problem
  }

  static of({ code, params, field }: Problem): Refusal {
    return new Refusal(code, params, field)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function problemOf(error: unknown): Problem {
  return error instanceof Refusal ? error.problem : notice('internal', { detail: messageOf(error) })
}

/** Keeps only the cause from Node.js's "ENOENT: no such file or directory, open '…'". */
export const causeOf = (error: unknown): string => messageOf(error).replace(/^\w+: |, \w+( '.*)?$/g, '')

export function fileErrorOf(file: string, error: unknown, field?: string): Refusal {
  return new Refusal('unreadableFile', { file, detail: causeOf(error) }, field)
}
