import type { ResourceKind } from './resources'

type None = Record<string, never>
interface Host {
  host: string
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
  onboardingCut: { folder: string }
  channelRefused: None
  notAnswering: None
  nodeIsLost: { name: string }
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

/** Trying these again would not help, and could get the account banned. */
export const NEEDS_THE_ADMIN: string[] = [
  'hostKeyChanged',
  'loginRefused',
  'passphraseNeeded',
  'badKeyFile',
  'declaredLost',
] satisfies (keyof NodeErrors)[]
