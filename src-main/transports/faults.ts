// Labyard's own errors, kept for the diagnostics. Messages are left out, since they may quote what a member wrote.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal, type NoticeCode } from '../model/notices'
import { codeOf } from '../store/failures'

const MOST_KEPT = 50
/** What the remains of a stopped controller meet when they reach for its store. */
const AFTERMATH: NoticeCode[] = ['controllerGone', 'storageFailed', 'databaseDamaged', 'dataDiskFull']

interface Fault {
  at: number
  /** A method of the contract, or what else was going on. */
  during: string
  kind: string
  frames: string[]
}

const faultsFile = (dataFolder: string): string => join(dataFolder, 'faults.json')

export function recentFaults(dataFolder: string): Fault[] {
  try {
    return [...(JSON.parse(readFileSync(faultsFile(dataFolder), 'utf8')) as Fault[])]
  } catch {
    return []
  }
}

function kindOf(error: unknown): string {
  if (error instanceof Refusal) return error.problem.code
  return error instanceof Error ? `${error.name} ${codeOf(error)}`.trim() : 'unknown'
}

/** File names and positions, without the folders. */
function framesOf(error: unknown): string[] {
  if (!(error instanceof Error) || !error.stack?.includes(error.message)) return []
  const frames = error.stack.slice(error.stack.indexOf(error.message) + error.message.length)
  return frames.match(/[\w.-]+:\d+:\d+(?=\)?$)/gm) ?? []
}

export function noteFault(dataFolder: string, during: string, error: unknown): void {
  const fault = { at: Date.now(), during, kind: kindOf(error), frames: framesOf(error) }
  try {
    const faults = [...recentFaults(dataFolder), fault].slice(-MOST_KEPT)
    writeFileSync(faultsFile(dataFolder), JSON.stringify(faults), { mode: 0o600 })
  } catch {
    // The fault may be that nothing can be written.
  }
}

/** Records what nobody caught, and leaves it to `onFault` whether the process goes on. */
export function watchFaults(dataFolder: string, onFault: (error: unknown, origin: string) => void): void {
  const watcher = (origin: string) => (error: unknown) => {
    if (error instanceof Refusal && AFTERMATH.includes(error.problem.code)) return
    noteFault(dataFolder, origin, error)
    onFault(error, origin)
  }
  for (const origin of ['uncaughtException', 'unhandledRejection']) process.on(origin, watcher(origin))
}
