import type { ResourceKind } from './resources'

type None = Record<string, never>
interface Host {
  host: string
}

/** What else is known about a login that failed. */
export interface LoginHints {
  /** It is a node already, so Reconnect is the remedy. */
  isAdded?: boolean
  /** An IdentityFile that does not exist. */
  missingKey?: string
  /** ssh has a ControlMaster to it, and so gets in without logging in. */
  hasMaster?: boolean
}

export interface NodeErrors {
  connecting: None
  hostNotFound: Host & LoginHints
  connectionRefused: Host & LoginHints
  hostUnreachable: Host & LoginHints
  connectionLost: { detail: string }
  notSsh: Host & { detail: string }
  localNetworkBlocked: Host
  jumpForbids: Host & { jump: string }
  jumpLoop: Host
  proxyFailed: Host & { detail: string }
  proxyRefused: Host & { detail: string }
  unsafeName: { text: string }
  sshMissing: Host
  sshFailed: Host & { detail: string }
  badRange: { text: string }
  tooManyTargets: { most: number }
  noTargets: None
  unclearLine: { line: number; text: string; why: 'number' | 'columns' | 'heading' | 'word'; word: string }
  notAnAlias: { text: string }
  sshOption: { option: string }
  relativeKeyFile: { file: string }
  hostKeyUnknown: Host & { fingerprint: string }
  hostKeyChanged: Host & { fingerprint: string }
  knownHostsDiffers: Host & { fingerprint: string; file: string; knownAs?: string }
  fingerprintDiffers: Host & { fingerprint: string }
  loginRefused: Host & LoginHints & { user: string }
  passwordNeeded: Host & LoginHints & { user: string }
  wrongPassword: Host & { user: string }
  loginStalled: Host
  codeNeeded: Host & LoginHints
  wrongCode: Host & { user: string }
  passwordForgotten: Host & { user: string }
  codeAtEachLogin: Host
  secretInMemory: Host & { secret: 'password' | 'passphrase' }
  agentLacksKey: None
  ownKeyMissing: { file: string }
  puttyKey: { file: string }
  keyNotLoaded: { file: string; detail: string }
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
  onboardingCut: { folder: string }
  channelRefused: None
  notAnswering: None
  nodeIsLost: { name: string }
  otherMachine: Host
  alreadyAdded: { name: string }
  memoryOverMachine: { memoryMiB: number }
  reserveTakesAll: { resource: ResourceKind; amount: number }
  cannotPin: { name: string }
  nodeBusy: { name: string; tasks: number }
  nodeHasOutputs: { name: string; folder: string }
  nodeNotConnected: { name: string }
  nodeChanging: { name: string }
  nodeIsConnected: { name: string }
  declaredLost: None
  noSuchFolder: { folder: string }
  logGone: { node: string }
  logGap: { bytes: number }
}

/** Why a node or a card that answers does not take all work. */
export interface NodeConditions {
  draining: { tasks: number }
  takenBack: { until: number }
  workingHours: { to: number }
  diskFull: { freeMiB: number; folder: string }
  tasksFailing: { members: string[]; until: number; isClosed: boolean }
  gpuDriverFailed: { detail: string }
  gpusNotAnswering: None
  gpuToolGone: None
  cardMissing: None
  cardFailed: { detail: string }
  cardPartitioned: None
  cardProhibited: None
  cardUnknown: None
}

/** A server has turned Labyard away, and may ban the account if it insists. */
export const LOGIN_FAILURES: string[] = [
  'loginRefused',
  'passwordNeeded',
  'wrongPassword',
  'wrongCode',
  'loginStalled',
  'proxyRefused',
  'keyNotLoaded',
] satisfies (keyof NodeErrors)[]

/** Trying these again would not help. */
export const NEEDS_THE_ADMIN: string[] = [
  ...LOGIN_FAILURES,
  ...([
    'hostKeyChanged',
    'passphraseNeeded',
    'passwordForgotten',
    'codeNeeded',
    'ownKeyMissing',
    'badKeyFile',
    'puttyKey',
    'sshMissing',
    'declaredLost',
  ] satisfies (keyof NodeErrors)[]),
]
