import type { CardReading } from './gpu'
import { Refusal } from './notices'
import type { Resources } from './resources'

export type NodeState = 'ready' | 'unreachable' | 'draining' | 'unhealthy'

/** How Labyard logs in without anyone present. No secret is part of it. */
export type Login =
  { kind: 'ownKey' } | { kind: 'agent'; socket?: string } | { kind: 'keyFile'; file: string }

export interface SshAddress {
  host: string
  port: number
  user: string
  /** The pinned public key, in base 64. */
  hostKey: string
  login: Login
}

/** What an admin chooses. Without `cpuMilli` or `memoryMiB`, the offer follows the machine. */
export interface NodeSettings {
  cpuMilli?: number
  memoryMiB?: number
  folder: string
  dedicated: boolean
  label?: string
  rack?: string
}

export interface Machine {
  cores: number
  memoryMiB: number
}

export interface LabNode {
  id: string
  name: string
  /** Null for this computer. */
  ssh: SshAddress | null
  home: string
  machine: Machine
  settings: NodeSettings
  /** Folders that the node used before, which may still hold outputs. */
  formerRoots: string[]
  lost: boolean
}

export const DEFAULT_FOLDER = '~/.labyard'
const MEMORY_RESERVE = 0.1

/** A path on a node, where `~` and relative paths start at the account's home. */
export function nodePath(path: string, home: string): string {
  const full = path.startsWith('/') ? path : `${home}/${path.replace(/^~(\/|$)/, '')}`
  return full.replace(/(?<=.)\/+$/, '')
}

/** Named after the node, so that nodes can share a home. */
export function rootOf({ id, home, settings }: Pick<LabNode, 'id' | 'home' | 'settings'>): string {
  return `${nodePath(settings.folder, home)}/labyard-${id}`
}

export const attemptFolder = ({ root, id }: { root: string; id: string }): string => `${root}/attempts/${id}`

export const memoryLessReserve = (machine: Machine): number =>
  Math.floor(machine.memoryMiB * (1 - MEMORY_RESERVE))

export function offerOf({ machine, settings }: Pick<LabNode, 'machine' | 'settings'>): Resources {
  return {
    cpuMilli: settings.cpuMilli ?? machine.cores * 1000,
    memoryMiB: Math.min(settings.memoryMiB ?? memoryLessReserve(machine), machine.memoryMiB),
    gpus: 0,
  }
}

export function checkOffer({ memoryMiB = 0 }: NodeSettings, machine: Machine): void {
  if (memoryMiB > machine.memoryMiB)
    throw new Refusal('memoryOverMachine', { memoryMiB: machine.memoryMiB }, 'memoryMiB')
}

/** Two nodes in one place would be one machine counted twice, whatever their accounts. */
export const placeOf = (ssh: { host: string; port: number } | null): string =>
  ssh ? `${ssh.host.toLowerCase()} ${ssh.port}` : 'this computer'

export interface TaskUsage {
  cpuMilli: number
  memoryMiB: number
  diskReadRate: number
  diskWriteRate: number
  processes: number
  /** Null for a task without a GPU, and where the card does not say. */
  gpuMemoryMiB: number | null
  /** How busy its cards are, on average. */
  gpuPercent: number | null
}

/** One poll of a node. Rates are bytes a second, and pressure is the percentage of time that tasks stalled. */
export interface Reading {
  at: number
  machine: Machine
  cpuMilli: number
  /** The part of `cpuMilli` that was Labyard's tasks, including those that ended since the last reading. */
  tasksCpuMilli: number
  load: number[]
  availableMemoryMiB: number
  swap: { usedMiB: number; totalMiB: number }
  pressure: Record<'cpu' | 'memory' | 'io', number | null>
  disk: { freeMiB: number; totalMiB: number } | null
  diskReadRate: number
  diskWriteRate: number
  receiveRate: number
  sendRate: number
  cards: CardReading[]
  tasks: Record<string, TaskUsage>
}
