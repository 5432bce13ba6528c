import { keysMark, type Enrolment } from './enrolment'
import type { Card } from './gpu'
import type { Identity } from './identity'
import type { SshAddress } from './login'
import type { Logout } from './logout'
import { Refusal } from './notices'
import type { Resources } from './resources'
import type { WorkingHours } from './working-hours'

export type NodeState = 'ready' | 'unreachable' | 'draining' | 'paused' | 'unhealthy'

/** What an admin chooses. Without `cpuMilli` or `memoryMiB`, the offer follows the machine. */
export interface NodeSettings {
  cpuMilli?: number
  memoryMiB?: number
  folder: string
  dedicated: boolean
  label?: string
  rack?: string
  /** Kept free for whoever works at it, on top of what they use. */
  reserveCpuMilli?: number
  reserveMemoryMiB?: number
  /** Bytes a second, where the machine's own estimate is wrong. */
  diskRate?: number
  networkRate?: number
  /** Each task gets cores of its own. */
  pinning?: boolean
  /** A member who may take it back. */
  owner?: string
  workingHours?: WorkingHours
}

export const RATE_KINDS = ['diskRate', 'networkRate'] as const
export type RateKind = (typeof RATE_KINDS)[number]

export interface Machine {
  cores: number
  memoryMiB: number
  cards: Card[]
  /** Bytes a second, estimated from the kind of device. */
  diskRate: number
  networkRate: number
}

export interface LabNode {
  id: string
  name: string
  /** Null for this computer. */
  ssh: SshAddress | null
  /** As of the last login that an admin made. */
  identity?: Identity
  home: string
  machine: Machine
  settings: NodeSettings
  /** Folders that the node used before, which may still hold outputs. */
  formerRoots: string[]
  lost: boolean
  draining?: boolean
  takenBackUntil?: number
  logout?: Logout
  enrolments?: Enrolment[]
  /** Members who are not enrolled here have their jobs run under the node's own account. */
  sharedAccount?: boolean
  /** The ids of the generations that it may hold. Missing until this controller has taken it over. */
  generations?: string[]
}

export const DEFAULT_FOLDER = '~/.labyard'
const MEMORY_RESERVE = 0.1
/** Longer than this is a job for draining. */
export const MAX_TAKE_BACK_SECONDS = 30 * 86_400

/** A path on a node, where `~` and relative paths start at the account's home. */
export function nodePath(path: string, home: string): string {
  const full = path.startsWith('/') ? path : `${home}/${path.replace(/^~(\/|$)/, '')}`
  return full.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '')
}

/** Named after the node, so that nodes can share a home. */
export function rootOf({ id, home, settings }: Pick<LabNode, 'id' | 'home' | 'settings'>): string {
  return `${nodePath(settings.folder, home)}/labyard-${id}`
}

/** Named after the member too, so that accounts can share a folder. */
export const enrolledRoot = (nodeId: string, enrolment: Enrolment): string =>
  `${nodePath(enrolment.folder, enrolment.home)}/labyard-${keysMark(nodeId, enrolment)}`

export const attemptFolder = ({ root, id }: { root: string; id: string }): string => `${root}/attempts/${id}`

export const workFolder = (
  attempt: { root: string; id: string },
  workdir: string | undefined,
  home: string,
): string => (workdir ? nodePath(workdir, home) : `${attemptFolder(attempt)}/work`)
export const asksFolder = (attempt: { root: string; id: string }): string => `${attemptFolder(attempt)}/asks`
export const archiveFile = (root: string, id: string): string => `${root}/archives/${id}.tar`

type Sized = Pick<LabNode, 'machine' | 'settings'>

export const reserveOf = ({ machine, settings }: Sized): Resources => ({
  cpuMilli: settings.reserveCpuMilli ?? 0,
  memoryMiB: settings.reserveMemoryMiB ?? Math.ceil(machine.memoryMiB * MEMORY_RESERVE),
  gpus: 0,
})

/** An offer that an admin sets may reach into the default reserve, but not into one that was set too. */
export function offerOf(node: Sized): Resources {
  const { machine, settings } = node
  const reserve = reserveOf(node)
  const [cpuLeft, memoryLeft] = [
    machine.cores * 1000 - reserve.cpuMilli,
    machine.memoryMiB - reserve.memoryMiB,
  ]
  const mostMemory = settings.reserveMemoryMiB === undefined ? machine.memoryMiB : memoryLeft
  return {
    cpuMilli: Math.max(0, Math.min(settings.cpuMilli ?? cpuLeft, reserve.cpuMilli > 0 ? cpuLeft : Infinity)),
    memoryMiB: Math.max(0, Math.min(settings.memoryMiB ?? memoryLeft, mostMemory)),
    gpus: machine.cards.filter(({ partitioned }) => !partitioned).length,
  }
}

export function checkOffer(settings: NodeSettings, { cores, memoryMiB }: Machine): void {
  if ((settings.memoryMiB ?? 0) > memoryMiB)
    throw new Refusal('memoryOverMachine', { memoryMiB }, 'memoryMiB')
  if ((settings.reserveCpuMilli ?? 0) >= cores * 1000)
    throw new Refusal('reserveTakesAll', { resource: 'cpuMilli', amount: cores * 1000 }, 'reserveCpuMilli')
  if ((settings.reserveMemoryMiB ?? 0) >= memoryMiB)
    throw new Refusal('reserveTakesAll', { resource: 'memoryMiB', amount: memoryMiB }, 'reserveMemoryMiB')
}
