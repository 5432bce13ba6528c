import { cardRequestOf } from './gpu'
import { Refusal, type Endings } from './notices'
import type { Resources } from './resources'

export const JOB_STATES = [
  'waiting',
  'running',
  'paused',
  'unknown',
  'succeeded',
  'failed',
  'cancelled',
] as const
export type JobState = (typeof JOB_STATES)[number]
export const ENDED_STATES: readonly JobState[] = ['succeeded', 'failed', 'cancelled']
export const hasEnded = (state: JobState): boolean => ENDED_STATES.includes(state)

export type Command = { argv: string[] } | { shell: string }

/** Where a job may run. */
export interface Placement {
  node?: string
  rack?: string
  /** The node or rack is only tried first. */
  preferred?: boolean
  label?: string
  exclude?: string[]
}

/** What a task needs besides CPUs, memory and whole GPUs. */
export interface Needs {
  /** A part of one card, which others may share. */
  gpuMemoryMiB?: number
  gpuModel?: string
  /** Bytes a second. */
  diskRate?: number
  networkRate?: number
}

/** Where earlier runs of a command used more than this one asks for. */
export interface Expected {
  cpuMilli?: number
  memoryMiB?: number
  diskRate?: number
}

/** What an attempt has been given on its node. */
export interface Grant {
  /** By UUID. */
  cards: string[]
  /** Empty unless it is pinned. */
  cores: number[]
  /** Set once it has been resized. */
  size?: { cpuMilli: number; memoryMiB: number }
}

export interface JobSpec extends Needs {
  command: Command
  /** Without one, each attempt works in an empty folder of its own. */
  workdir?: string
  env: Record<string, string>
  request: Resources
  expected?: Expected
  timeLimitSeconds?: number
  placement: Placement
  /** It may be stopped and started again from the beginning, which lets it borrow room that others can take back. */
  restartable: boolean
}

export interface Job {
  id: number
  name: string
  member: string
  queue: string
  priority: number
  spec: JobSpec
  taskCount: number
  /** Never `paused` or `unknown`, which follow from its attempts and are worked out when asked. */
  state: JobState
  cancelRequested: boolean
  submittedAt: number
  startedAt: number | null
  endedAt: number | null
}

export type EndCause = keyof Endings

export interface Attempt {
  /** Eighteen random digits. */
  id: string
  jobId: number
  taskIndex: number
  nodeId: string
  nodeName: string
  /** The node's folder for Labyard when the attempt started. */
  root: string
  bootId: string
  /** The node has been seen to hold it, so it is never launched again. */
  confirmed: boolean
  /** What the scheduler last asked of it, which the node is told until it has complied. */
  intent: 'run' | 'pause' | 'preempt'
  grant: Grant
  startedAt: number
  endedAt: number | null
  cause: EndCause | null
  exitCode: number | null
  peakMemoryMiB: number | null
  cpuSeconds: number | null
  /** What the memory guard found, if that stopped it. */
  stoppedAtMiB: number | null
}

export function endedState({ cause, exitCode }: Pick<Attempt, 'cause' | 'exitCode'>): JobState {
  if (cause === 'cancelled') return 'cancelled'
  if (cause === 'preempted') return 'waiting'
  return cause === 'exited' && exitCode === 0 ? 'succeeded' : 'failed'
}

export const DEFAULT_REQUEST: Resources = { cpuMilli: 1000, memoryMiB: 1024, gpus: 0 }
export const GRACE_SECONDS = 15
export const LOG_CHUNK_BYTES = 1024 ** 2
export const MAX_TASKS = 100_000
/** Linux passes at most 128 KiB in one string, and an order reaches its runner as one. */
const MAX_TEXT_KIB = 100

const quoted = (word: string): string =>
  /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`

/** The command as it would be typed in a shell. */
export function commandLine(command: Command): string {
  return 'shell' in command ? command.shell : command.argv.map(quoted).join(' ')
}

export function defaultJobName(command: Command): string {
  return [...commandLine(command).slice(0, 400).trim().replace(/\s+/g, ' ')].slice(0, 80).join('')
}

function checkVariableName(name: string): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw new Refusal('badVariable', { text: name }, 'env')
}

/** Variables from `NAME=value` entries. Values are taken exactly as written. */
export function parseVariables(entries: string[]): Record<string, string> {
  return Object.fromEntries(
    entries.map((entry) => {
      const [, name, value] = /^\s*(?:export\s+)?([^=]*?)\s*=(.*)$/s.exec(entry) ?? []
      if (name === undefined || value === undefined) throw new Refusal('badVariable', { text: entry }, 'env')
      checkVariableName(name)
      return [name, value]
    }),
  )
}

function checkGpus({ request, ...needs }: JobSpec): void {
  if (needs.gpuMemoryMiB !== undefined && request.gpus > 0)
    throw new Refusal('shareOfOneCard', {}, 'gpuMemoryMiB')
  if (needs.gpuModel !== undefined && !cardRequestOf(request.gpus, needs))
    throw new Refusal('modelWithoutGpus', {}, 'gpuModel')
}

export function checkJobSpec(spec: JobSpec): void {
  const { command, workdir = '', env } = spec
  checkGpus(spec)
  const words = 'shell' in command ? [command.shell] : command.argv
  if (!words[0]?.trim()) throw new Refusal('emptyCommand', {}, 'command')
  Object.keys(env).forEach(checkVariableName)

  let bytes = 0
  for (const [field, texts] of Object.entries({
    command: words,
    workdir: [workdir],
    env: Object.entries(env).flat(),
  })) {
    const text = texts.join(' ')
    if (text.includes('\0')) throw new Refusal('zeroByte', {}, field)
    bytes += new TextEncoder().encode(text).length
    if (bytes > MAX_TEXT_KIB * 1024) throw new Refusal('jobTooLarge', { kib: MAX_TEXT_KIB }, field)
  }
}

/** Eighteen digits, because the id is also a limit that marks the attempt's processes. See resources/node/common.sh. */
export function attemptIdFrom(random: () => number): string {
  const nineDigits = () => String(1e8 + Math.floor(random() * 9e8))
  return nineDigits() + nineDigits()
}

/** The node that a job must run on, if it may run on no other. */
export const requiredNode = ({ node, preferred }: Placement): string | undefined =>
  preferred ? undefined : node
