import type { Reading } from '../../model/node'
import { Refusal } from '../../model/notices'

/** USER_HZ, which is 100 on every architecture but Alpha. */
export const TICKS_PER_SECOND = 100
/** /proc/diskstats counts in these whatever the device's own sector size. */
const SECTOR_BYTES = 512

export interface TreeCounters {
  cpuTicks: number
  residentKiB: number
  readBytes: number
  writtenBytes: number
  processes: number
}

/** /proc at one moment. Most numbers only ever grow, so rates come from two samples. */
export interface Sample {
  uptime: number
  bootTime: number
  cores: number
  busyTicks: number
  allTicks: number
  load: number[]
  memoryKiB: Record<'total' | 'available' | 'swapTotal' | 'swapFree', number>
  pressure: Reading['pressure']
  bytes: Record<'read' | 'written' | 'received' | 'sent', number>
  tasks: Map<string, TreeCounters>
}

type Files = (path: string) => string[]

const words = (line = ''): string[] => line.trim().split(/\s+/)
const count = (text: string | undefined): number => (Number.isFinite(Number(text)) ? Number(text) : 0)
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

function valueAfter(lines: string[], key: string): number | undefined {
  const line = lines.find((candidate) => candidate.startsWith(key))
  return line === undefined ? undefined : count(words(line.slice(key.length))[0])
}

function groupByFile(lines: string[]): Files {
  const files = new Map<string, string[]>()
  for (const line of lines) {
    const colon = line.indexOf(':')
    const path = line.slice(0, colon)
    const group = files.get(path) ?? []
    files.set(path, group)
    group.push(line.slice(colon + 1))
  }
  return (path) => files.get(`/proc/${path}`) ?? []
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
  return {
    total: value('MemTotal'),
    // Kernels before 3.14 have no MemAvailable.
    available: valueAfter(meminfo, 'MemAvailable:') ?? value('MemFree') + value('Buffers') + value('Cached'),
    swapTotal: value('SwapTotal'),
    swapFree: value('SwapFree'),
  }
}

/** Counts only hardware, because partitions, RAID sets, bridges and tunnels repeat its traffic. */
function transferredBytes(files: Files, devices: string[]): Sample['bytes'] {
  const disks = files('diskstats')
    .map(words)
    .filter(([, , name]) => devices.includes(`/sys/block/${name}/device`))
  const ports = files('net/dev')
    .filter((line) => line.includes(':'))
    .map((line) => words(line.replace(':', ' ')))
  const physical = ports.filter(([name]) => devices.includes(`/sys/class/net/${name}/device`))
  // A container has only virtual ports.
  const counted = physical.length > 0 ? physical : ports.filter(([name]) => name !== 'lo')
  const column = (rows: string[][], index: number) => sum(rows.map((row) => count(row[index])))
  return {
    read: column(disks, 5) * SECTOR_BYTES,
    written: column(disks, 9) * SECTOR_BYTES,
    received: column(counted, 1),
    sent: column(counted, 9),
  }
}

function taskTrees(files: Files, marked: string[]): Sample['tasks'] {
  const trees = new Map<string, TreeCounters>()
  for (const [attemptId = '', pid] of marked.map((entry) => entry.split(':'))) {
    const stat = files(`${pid}/stat`).at(-1)
    if (stat === undefined) continue
    // The name may hold spaces and brackets, so fields count from the last bracket.
    const fields = words(stat.slice(stat.lastIndexOf(')') + 1))
    const tree = trees.get(attemptId) ?? {
      cpuTicks: 0,
      residentKiB: 0,
      readBytes: 0,
      writtenBytes: 0,
      processes: 0,
    }
    // utime, stime, cutime and cstime: a child that has been waited for lives on in its parent's counters.
    tree.cpuTicks += sum(fields.slice(11, 15).map(count))
    tree.residentKiB += valueAfter(files(`${pid}/status`), 'VmRSS:') ?? 0
    tree.readBytes += valueAfter(files(`${pid}/io`), 'read_bytes:') ?? 0
    tree.writtenBytes += valueAfter(files(`${pid}/io`), 'write_bytes:') ?? 0
    tree.processes++
    trees.set(attemptId, tree)
  }
  return trees
}

/** Parses the agent's reply to `read`. */
export function parseSample(text: string): Sample {
  const lines = text.split('\n')
  const files = groupByFile(lines)
  const listed = (key: string) => words(lines.find((line) => line.startsWith(`${key} `))).slice(1)
  const stalled = (resource: string) => valueAfter(files(`pressure/${resource}`), 'some avg10=') ?? null

  const sample = {
    uptime: count(words(files('uptime')[0])[0]),
    bootTime: valueAfter(files('stat'), 'btime') ?? 0,
    ...cpu(files('stat')),
    load: words(files('loadavg')[0]).slice(0, 3).map(count),
    memoryKiB: memory(files('meminfo')),
    pressure: { cpu: stalled('cpu'), memory: stalled('memory'), io: stalled('io') },
    bytes: transferredBytes(files, listed('devices')),
    tasks: taskTrees(files, listed('marked')),
  }
  if (sample.cores === 0 || sample.memoryKiB.total <= 0) {
    throw new Refusal('agentFailed', { detail: '/proc/stat or /proc/meminfo cannot be read' })
  }
  return sample
}

/** Reads the line of `df -Pk` that describes a file system. */
export function parseDiskLine(line: string): Reading['disk'] {
  const [, total, free] = / (\d+) +\d+ +(\d+) +\d+% +\//.exec(line) ?? []
  if (total === undefined) return null
  return { totalMiB: Math.floor(Number(total) / 1024), freeMiB: Math.floor(Number(free) / 1024) }
}
