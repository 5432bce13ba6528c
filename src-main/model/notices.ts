import type { ResourceKind, Resources } from './resources'

type None = Record<string, never>
interface Host {
  host: string
}

export interface WaitingReasons {
  noNodes: None
  nodesUnavailable: None
  nodeUnavailable: { node: string }
  noNodeLargeEnough: { request: Resources }
  resourcesBooked: { resource: ResourceKind; needed: number; mostFree: number }
  outsideUse: { resource: ResourceKind; needed: number; node: string; outside: number }
  queueAtMaximum: { queue: string; resource: ResourceKind; maximum: number }
  starting: None
}

export interface Endings {
  exited: { code: number }
  cancelled: None
  timeLimit: { seconds: number }
  noFolder: { folder: string; node: string }
  rebooted: { node: string }
  vanished: { node: string }
  lost: { node: string }
}

export interface InputErrors {
  badRequest: { field: string; detail: string }
  badCpus: { text: string }
  badMemory: { text: string }
  badDuration: { text: string }
  badName: { text: string }
  badVariable: { text: string }
  badTarget: { text: string }
  badPort: { text: string }
  badPercent: { text: string }
  outOfRange: { least: string; most: string }
  emptyCommand: None
  zeroByte: None
  jobTooLarge: { kib: number }
  nameTaken: { name: string }
  unknownJob: { id: number }
  unknownTask: { id: number; index: number }
  unknownNode: { name: string }
  unknownMember: { name: string }
  fitsNoNode: { request: Resources; largest: Resources }
}

export interface QueueErrors {
  unknownQueue: { queue: string }
  ambiguousQueue: { queue: string; matches: string[] }
  notALeaf: { queue: string }
  overQueueMaximum: { queue: string; resource: ResourceKind; maximum: number }
  guaranteesDoNotAddUp: { queue: string; total: number }
  guaranteeOverMaximum: { queue: string }
  queueInUse: { queue: string }
  tooManyQueues: { most: number; deepest: number }
}

export interface NodeErrors {
  connecting: None
  hostNotFound: Host
  connectionRefused: Host
  hostUnreachable: Host
  connectionLost: { detail: string }
  notSsh: Host & { detail: string }
  proxyUnsupported: Host
  hostKeyUnknown: Host & { fingerprint: string }
  hostKeyChanged: Host & { fingerprint: string }
  knownHostsDiffers: Host & { fingerprint: string; file: string }
  fingerprintDiffers: Host & { fingerprint: string }
  loginRefused: Host & { user: string }
  passwordNeeded: Host & { user: string }
  wrongPassword: Host & { user: string }
  ownKeyRefused: Host
  unreadableFile: { file: string; detail: string }
  badKeyFile: { file: string }
  passphraseNeeded: { file: string }
  declined: None
  noShell: { output: string }
  notLinux: { system: string }
  missingTools: { tools: string[] }
  cannotMarkTasks: None
  cannotInstall: { folder: string; detail: string }
  testJobFailed: { detail: string }
  agentFailed: { detail: string }
  launchRefused: { detail: string }
  alreadyAdded: { name: string }
  memoryOverMachine: { memoryMiB: number }
  nodeBusy: { name: string; tasks: number }
  nodeHasOutputs: { name: string; folder: string }
  nodeNotConnected: { name: string }
  nodeChanging: { name: string }
  nodeIsConnected: { name: string }
  declaredLost: None
  noSuchFolder: { folder: string }
  logGone: { node: string }
}

export interface ControllerErrors {
  controllerRunning: { folder: string }
  noController: { folder: string }
  controllerGone: None
  newerDatabase: { file: string }
  storageFailed: { detail: string }
  internal: { detail: string }
}

/** Everything that Labyard has to say is a code with parameters, which `contract/words` puts in words. */
export type Notices = WaitingReasons & Endings & InputErrors & QueueErrors & NodeErrors & ControllerErrors
export type NoticeCode = keyof Notices
export type Notice<Code extends NoticeCode = NoticeCode> = {
  [C in Code]: { code: C; params: Notices[C] }
}[Code]
export type WaitingReason = Notice<keyof WaitingReasons>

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
