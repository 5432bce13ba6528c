import { Refusal } from '../../model/notices'
import type { Reading } from '../../model/reading'
import {
  count,
  groupByFile,
  hardware,
  MOST,
  statFields,
  sum,
  valueAfter,
  words,
  wordsAfter,
  type Files,
} from './text'

/** USER_HZ, which is 100 on every architecture but Alpha. */
export const TICKS_PER_SECOND = 100
/** /proc/diskstats counts in these whatever the device's own sector size. */
const SECTOR_BYTES = 512
/** The kernel's own clock ends before this. */
const LATEST_SECONDS = 1e10

export interface TreeCounters {
  cpuTicks: number
  /** By pid, without mapped files. Pages that processes share count for each. */
  residentKiB: Map<string, number>
  /** The exact figure, for a task in a cgroup. */
  cgroupKiB: number | undefined
  readBytes: number
  writtenBytes: number
}

/** /proc at one moment. Most numbers only ever grow, so rates come from two samples. */
export interface Sample {
  uptime: number
  bootTime: number
  lingers: boolean
  cores: number
  busyTicks: number
  allTicks: number
  load: number[]
  memoryKiB: Record<'total' | 'available' | 'swapTotal' | 'swapFree', number>
  pressure: Reading['pressure']
  bytes: Record<'read' | 'written' | 'received' | 'sent', number>
  /** How long each disk has had work to do. */
  diskBusyMs: Map<string, number>
  tasks: Map<string, TreeCounters>
}

function cpu(stat: string[]): Pick<Sample, 'cores' | 'busyTicks' | 'allTicks'> {
  // The guest columns after the eighth are already part of user and nice.
  const ticks = words(stat.find((line) => line.startsWith('cpu ')))
    .slice(1, 9)
    .map(count)
  const [, , , idle = 0, iowait = 0] = ticks
  const cores = stat.filter((line) => /^cpu\d/.test(line)).length
  return { cores, busyTicks: sum(ticks) - idle - iowait, allTicks: sum(ticks) }
}

function memory(meminfo: string[]): Sample['memoryKiB'] {
  const value = (key: string) => valueAfter(meminfo, `${key}:`) ?? 0
  const [total, swapTotal] = [value('MemTotal'), Math.min(MOST.memoryKiB, value('SwapTotal'))]
  // Kernels before 3.14 have no MemAvailable.
  const available =
    valueAfter(meminfo, 'MemAvailable:') ?? value('MemFree') + value('Buffers') + value('Cached')
  return {
    total,
    available: Math.min(total, available),
    swapTotal,
    swapFree: Math.min(swapTotal, value('SwapFree')),
  }
}

/** Counts only hardware, because partitions, RAID sets, bridges and tunnels repeat its traffic. */
function traffic(files: Files, devices: ReturnType<typeof hardware>): Pick<Sample, 'bytes' | 'diskBusyMs'> {
  const disks = files('/proc/diskstats')
    .map(words)
    .filter(([, , name = '']) => devices.disks.has(name))
  const ports = files('/proc/net/dev')
    .filter((line) => line.includes(':'))
    .map((line) => words(line.replace(':', ' ')))
  const physical = ports.filter(([name = '']) => devices.ports.has(name))
  // A container has only virtual ports.
  const counted = physical.length > 0 ? physical : ports.filter(([name]) => name !== 'lo')
  const column = (rows: string[][], index: number) => sum(rows.map((row) => count(row[index])))
  return {
    bytes: {
      read: column(disks, 5) * SECTOR_BYTES,
      written: column(disks, 9) * SECTOR_BYTES,
      received: column(counted, 1),
      sent: column(counted, 9),
    },
    diskBusyMs: new Map(disks.map((row) => [row[2] ?? '', count(row[12])])),
  }
}

function residentKiB(status: string[]): number {
  const anonymous = valueAfter(status, 'RssAnon:')
  // Kernels before 4.5 give only the total.
  if (anonymous === undefined) return valueAfter(status, 'VmRSS:') ?? 0
  return anonymous + (valueAfter(status, 'RssShmem:') ?? 0)
}

function cgroupMemory(lines: string[]): Map<string, number> {
  const kib = new Map<string, number>()
  for (const line of lines) {
    const [, attemptId, bytes] = /^\/sys\/.*-(\d+)\.scope\/task\/memory\.stat:\w+ (\d+)$/.exec(line) ?? []
    if (attemptId) kib.set(attemptId, (kib.get(attemptId) ?? 0) + count(bytes) / 1024)
  }
  return kib
}

function taskTrees(files: Files, lines: string[]): Sample['tasks'] {
  const trees = new Map<string, TreeCounters>()
  const inCgroups = cgroupMemory(lines)
  const owners = new Map<string, string>()
  for (const entry of wordsAfter(lines, 'marked')) {
    const [, attemptId, pid] = /^(\d{1,18}):(\d{1,7})$/.exec(entry) ?? []
    if (attemptId && pid) owners.set(pid, attemptId)
  }
  for (const [pid, attemptId] of owners) {
    const stat = files(`/proc/${pid}/stat`).at(-1)
    if (stat === undefined) continue
    const tree = trees.get(attemptId) ?? {
      ...{ cpuTicks: 0, readBytes: 0, writtenBytes: 0 },
      residentKiB: new Map<string, number>(),
      cgroupKiB: inCgroups.get(attemptId),
    }
    // utime, stime, cutime and cstime: a child that has been waited for lives on in its parent's counters.
    tree.cpuTicks += sum(statFields(stat).slice(11, 15).map(count))
    tree.residentKiB.set(pid, residentKiB(files(`/proc/${pid}/status`)))
    tree.readBytes += valueAfter(files(`/proc/${pid}/io`), 'read_bytes:') ?? 0
    tree.writtenBytes += valueAfter(files(`/proc/${pid}/io`), 'write_bytes:') ?? 0
    trees.set(attemptId, tree)
  }
  return trees
}

/** Parses the agent's reply to `read`. */
export function parseSample(text: string): Sample {
  const lines = text.split('\n')
  const files = groupByFile(lines)
  const stalled = (resource: string) => {
    const percent = valueAfter(files(`/proc/pressure/${resource}`), 'some avg10=')
    return percent === undefined ? null : Math.min(100, percent)
  }

  const sample = {
    uptime: count(words(files('/proc/uptime')[0])[0]),
    bootTime: valueAfter(files('/proc/stat'), 'btime') ?? 0,
    lingers: lines.includes('lingers'),
    ...cpu(files('/proc/stat')),
    load: words(files('/proc/loadavg')[0])
      .slice(0, 3)
      .map((load) => Math.min(MOST.load, count(load))),
    memoryKiB: memory(files('/proc/meminfo')),
    pressure: { cpu: stalled('cpu'), memory: stalled('memory'), io: stalled('io') },
    ...traffic(files, hardware(lines)),
    tasks: taskTrees(files, lines),
  }
  const { cores, memoryKiB, uptime, bootTime } = sample
  const isSized =
    cores > 0 && cores <= MOST.cores && memoryKiB.total >= 1024 && memoryKiB.total <= MOST.memoryKiB
  if (!isSized || uptime + bootTime > LATEST_SECONDS) throw new Refusal('senselessReading', {})
  return sample
}

/** Reads the line of `df -Pk` that describes a file system. */
export function parseDiskLine(line: string): Reading['disk'] {
  const [, total, free] = / (\d+) +\d+ +(\d+) +\d+% +\//.exec(line) ?? []
  if (total === undefined) return null
  const totalMiB = Math.min(MOST.diskMiB, Math.floor(count(total) / 1024))
  return { totalMiB, freeMiB: Math.min(totalMiB, Math.floor(count(free) / 1024)) }
}
