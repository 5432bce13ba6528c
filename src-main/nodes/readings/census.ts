import type { OutsideHolder } from '../../model/reading'
import { TICKS_PER_SECOND } from './sample'
import { accountsIn, count, statFields, sum, valueAfter } from './text'

const MOST_HOLDERS = 8
const MOST_PROGRAMS = 3
const LEAST = { cpuMilli: 50, memoryMiB: 64 }

type Use = Pick<OutsideHolder, 'cpuMilli' | 'memoryMiB'>
type Process = Use & { name: string; account: string }

/** As machines are built: about 4 GiB for each core. */
const weightOf = ({ cpuMilli, memoryMiB }: Use): number => cpuMilli / 1000 + memoryMiB / 4096
const heaviestFirst = (a: Use, b: Use): number => weightOf(b) - weightOf(a)
const totalOf = (uses: Use[], kind: keyof Use): number => sum(uses.map((use) => use[kind]))

/** Finds out who is behind a node's outside use, from occasional lists of all its processes. */
export class Census {
  private uptime = 0
  private ticks = new Map<string, number>()
  private accounts: OutsideHolder[] = []

  note(lines: string[], tasksPids: Set<string>): void {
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
      const cpuMilli = ((used - (before ?? 0)) * 1000) / TICKS_PER_SECOND / Math.max(0.5, seconds)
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

  /** How much of the outside use nobody on the list accounts for, in cores or their worth of memory. */
  unexplained(outside: Use): number {
    const missing = (kind: keyof Use) => Math.max(0, outside[kind] - totalOf(this.accounts, kind))
    return weightOf({ cpuMilli: missing('cpuMilli'), memoryMiB: missing('memoryMiB') })
  }
}
