import type { OutsideHolder } from '../../model/reading'
import { TICKS_PER_SECOND } from './sample'
import { accountsIn, count, statFields, sum, valueAfter } from './text'

const MOST_HOLDERS = 8
const MOST_PROGRAMS = 3
const PUZZLING = { cpuMilli: 500, memoryMiB: 100, memoryPart: 0.02 }
const [SOONEST_MS, LATEST_MS] = [5000, 120_000]
const LEAST = { cpuMilli: 50, memoryMiB: 64 }

export type Use = Pick<OutsideHolder, 'cpuMilli' | 'memoryMiB'>
type Process = Use & { name: string; account: string }

/** As machines are built: about 4 GiB for each core. */
const weightOf = ({ cpuMilli, memoryMiB }: Use): number => cpuMilli / 1000 + memoryMiB / 4096
const heaviestFirst = (a: Use, b: Use): number => weightOf(b) - weightOf(a)
const totalOf = (uses: Use[], kind: keyof Use): number => sum(uses.map((use) => use[kind]))

/** Finds out who is behind a node's outside use, from occasional lists of all its processes. */
export class Census {
  private askedAt = -Infinity
  private patienceMs = SOONEST_MS
  /** Memory that belongs to no listed process, which is no reason to look again. */
  private kernelMiB = 0
  private uptime = 0
  private ticks = new Map<string, number>()
  private accounts: OutsideHolder[] = []

  /** `outside` is from the reading just before the list was taken. */
  note(lines: string[], tasksPids: Set<string>, outside: Use): void {
    const uptime = valueAfter(lines, 'uptime ') ?? 0
    const pageKiB = valueAfter(lines, 'KernelPageSize:') ?? 4
    const owners = accountsIn(lines)
    const ticks = new Map<string, number>()
    const byAccount = new Map<string, Process[]>()

    for (const line of lines) {
      const [, pid = '', name = ''] = /^(\d+) \((.*)\) /.exec(line) ?? []
      const account = owners.get(pid)
      if (account === undefined || tasksPids.has(pid)) continue
      const fields = statFields(line).map(count)
      const [used, started = 0, pages = 0] = [sum(fields.slice(11, 13)), fields[19], fields[21]]
      const before = this.ticks.get(`${pid} ${started}`)
      // One that was not listed before counts by its whole life.
      const seconds = uptime - (before === undefined ? started / TICKS_PER_SECOND : this.uptime)
      const cpuMilli = (Math.max(0, used - (before ?? 0)) * 1000) / TICKS_PER_SECOND / Math.max(0.5, seconds)
      ticks.set(`${pid} ${started}`, used)
      const processes = byAccount.get(account) ?? []
      processes.push({ name, account, cpuMilli, memoryMiB: (pages * pageKiB) / 1024 })
      byAccount.set(account, processes)
    }

    Object.assign(this, { uptime, ticks })
    this.accounts = [...byAccount].map(([account, processes]) => ({
      account,
      cpuMilli: totalOf(processes, 'cpuMilli'),
      memoryMiB: totalOf(processes, 'memoryMiB'),
      programs: [...new Set(processes.sort(heaviestFirst).map(({ name }) => name))].slice(0, MOST_PROGRAMS),
    }))
    this.kernelMiB = this.unexplained(outside).memoryMiB
  }

  /** The list may be a minute old and counts shared pages twice, so it is scaled down to what is in use now. */
  holders(outside: Use): OutsideHolder[] {
    const scale = (kind: keyof Use) => Math.min(1, outside[kind] / Math.max(1, totalOf(this.accounts, kind)))
    const [cpu, memory] = [scale('cpuMilli'), scale('memoryMiB')]
    return this.accounts
      .map((holder) => ({
        ...holder,
        cpuMilli: Math.round(holder.cpuMilli * cpu),
        memoryMiB: Math.round(holder.memoryMiB * memory),
      }))
      .filter(({ cpuMilli, memoryMiB }) => cpuMilli >= LEAST.cpuMilli || memoryMiB >= LEAST.memoryMiB)
      .sort(heaviestFirst)
      .slice(0, MOST_HOLDERS)
  }

  /** Whether to take a new list: soon when there is use that this one does not explain, and ever later if none does. */
  isDue(outside: Use, totalMemoryMiB: number, now: number): boolean {
    const { cpuMilli, memoryMiB } = this.unexplained(outside)
    this.kernelMiB = Math.min(this.kernelMiB, memoryMiB)
    const isPuzzled =
      cpuMilli > PUZZLING.cpuMilli ||
      memoryMiB > this.kernelMiB + Math.max(PUZZLING.memoryMiB, totalMemoryMiB * PUZZLING.memoryPart)
    if (!isPuzzled) this.patienceMs = SOONEST_MS
    if (Math.abs(now - this.askedAt) < (isPuzzled ? this.patienceMs : LATEST_MS)) return false
    this.askedAt = now
    this.patienceMs = Math.min(LATEST_MS, this.patienceMs * 2)
    return true
  }

  private unexplained(outside: Use): Use {
    const missing = (kind: keyof Use) => Math.max(0, outside[kind] - totalOf(this.accounts, kind))
    return { cpuMilli: missing('cpuMilli'), memoryMiB: missing('memoryMiB') }
  }
}
