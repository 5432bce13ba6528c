import { expect, test } from 'vitest'
import { NodeClock } from '../../src-main/nodes/agent/node-clock'
import { parseAbilities } from '../../src-main/nodes/readings/abilities'
import { Census } from '../../src-main/nodes/readings/census'
import { Meter } from '../../src-main/nodes/readings/meter'
import { parseDiskLine, parseSample } from '../../src-main/nodes/readings/sample'
import { TaskMemory } from '../../src-main/nodes/readings/task-memory'
import { ABILITIES_REPLY, procReply } from '../lab/node-replies'

function readingAfter(between = () => {}) {
  const meter = new Meter()
  meter.advance(parseSample(procReply(1)), 0)
  between(meter)
  return meter.advance(parseSample(procReply(4)), 3000)
}

test('two samples give rates that count each device and process once', () => {
  expect(readingAfter()).toEqual({
    ...{
      at: 3000,
      size: { cores: 4, memoryMiB: 8192 },
      cpuMilli: 2000,
      tasksCpuMilli: 1000,
      load: [2, 1.5, 0.25],
    },
    ...{
      availableMemoryMiB: 2048,
      swap: { usedMiB: 256, totalMiB: 1024 },
      pressure: { cpu: 12.5, memory: null, io: null },
    },
    ...{ diskBusyPercent: 25, diskReadRate: 1024, diskWriteRate: 2048, receiveRate: 300, sendRate: 700 },
    tasks: {
      111: {
        cpuMilli: 1000,
        memoryMiB: 110,
        diskReadRate: 100,
        diskWriteRate: 200,
        processes: 2,
        gpuMemoryMiB: null,
        gpuPercent: null,
      },
    },
  })
})

test('a task that came and went between readings is not taken for outside load', () => {
  expect(readingAfter((meter) => meter.noteEnd({ attemptId: '222', cpuSeconds: 1.5 })).tasksCpuMilli).toBe(
    1500,
  )
})

test('free disk space is read from df', () => {
  const space = parseDiskLine('nas:/my share   2097152 1000 1048576      50% /mnt/my share')
  expect(space).toEqual({ totalMiB: 2048, freeMiB: 1024 })
})

const GIB = 1024 ** 2
const treeOf = (...sizes) => ({ residentKiB: new Map(sizes.map((gib, pid) => [String(pid), gib * GIB])) })

test('forked processes count once: as their largest until PSS is read, then as that plus their growth', () => {
  const memory = new TaskMemory()
  const sample = { uptime: 0, tasks: new Map([['a', treeOf(1, 1, 1)]]) }
  expect(memory.kibOf('a', treeOf(1, 1, 1))).toBe(GIB)
  expect(memory.due(sample)).toEqual(['a:0', 'a:1', 'a:2'])
  memory.note([`a ${1.5 * GIB} 0`], sample)
  expect(
    [treeOf(1, 1, 1), treeOf(1, 2, 1), treeOf(1, 1, 1, 1), treeOf(1)].map(
      (tree) => memory.kibOf('a', tree) / GIB,
    ),
  ).toEqual([1.5, 2.5, 1.5, 1])
  expect(memory.kibOf('a', { ...treeOf(1, 1), cgroupKiB: 7 })).toBe(7)
})

test('PSS is read in rotation within its budget, and never for a single process', () => {
  const memory = new TaskMemory()
  const tasks = new Map(Array.from({ length: 40 }, (_, index) => [`t${index}`, treeOf(2, 2)])).set(
    'alone',
    treeOf(9),
  )
  const walks = []
  for (let uptime = 0; uptime < 3600; uptime += 3) {
    const due = [...new Set(memory.due({ uptime, tasks }).map((entry) => entry.split(':')[0]))]
    memory.note(
      due.map((id) => `${id} 1 0`),
      { uptime, tasks },
    )
    walks.push(...due)
  }
  expect(new Set(walks.slice(0, 40)).size).toBe(40)
  expect(walks).not.toContain('alone')
  // Each walk takes about 48 ms, and an hour has 3,600,000.
  expect((walks.length * 48) / 3_600_000).toBeLessThan(0.002)
})

test('a census names who is behind outside use, without Labyard’s tasks', () => {
  const stat = (pid, name, ticks, pages) =>
    `${pid} (${name}) R 1 1 1 0 -1 0 0 0 0 0 ${ticks} 0 0 0 20 0 1 0 0 0 ${pages}`
  const lines = (t) => [
    ...[`uptime ${1000 + t}`, 'KernelPageSize:       64 kB'],
    ...[
      stat(5, 'tmux: a) b', 100, 1600),
      stat(6, 'matlab', 200 * t, 16_000),
      stat(7, 'task', 100 * t, 16_000),
    ],
    ...['account /proc/5 bo', 'account /proc/6 bo', 'account /proc/7 lab'],
  ]
  const census = new Census()
  for (const t of [1, 11]) census.note(lines(t), new Set(['7']), { cpuMilli: 0, memoryMiB: 0 })
  const bo = { account: 'bo', cpuMilli: 2000, memoryMiB: 1100, programs: ['matlab', 'tmux: a) b'] }
  expect(census.holders({ cpuMilli: 2100, memoryMiB: 2000 })).toEqual([bo])
  expect(census.holders({ cpuMilli: 0, memoryMiB: 550 })).toEqual([{ ...bo, cpuMilli: 0, memoryMiB: 550 }])
})

test('a census is taken soon for new outside use, and ever more rarely for use that none explains', () => {
  const census = new Census()
  const taken = []
  for (let second = 0; second < 300; second++) {
    const outside = { cpuMilli: second < 50 ? 0 : 1000, memoryMiB: 900 }
    if (!census.isDue(outside, 8192, second * 1000)) continue
    census.note([], new Set(), outside)
    taken.push(second)
  }
  expect(taken).toEqual([0, 50, 60, 80, 120, 200])
})

test('what a node can enforce, and its devices’ speeds, are read from its files', () => {
  const { abilities, rates } = parseAbilities(ABILITIES_REPLY)
  expect(abilities).toMatchObject({ cgroups: 'needsLingering', ioPriority: false, cores: [0, 1, 2, 8] })
  expect(rates).toEqual({ diskRate: 500 * 1024 ** 2, networkRate: 1.25e9 })
})

test('a reply without /proc is refused, not read as an idle machine', () => {
  expect(() => parseSample('grep: not found')).toThrow('senselessReading')
})

test('a node’s moments are placed by its uptime, whatever its clock says', () => {
  const clock = new NodeClock('now')
  clock.synchronise({ uptime: 100, bootTime: 42 }, 5_000_000, 5_000_020)
  expect(clock.timeOf('now', 999, 40)).toBe(5_000_010 - 60_000)
  expect(clock.timeOf('before', 42 - 500, 40)).toBe(5_000_010 - 560_000)
  // A reply that was held up while the laptop slept.
  clock.synchronise({ uptime: 103, bootTime: 42 }, 5_003_000, 9_000_000)
  expect(clock.timeOf('now', 42, 40)).toBe(5_000_010 - 60_000)
})
