import { expect, test } from 'vitest'
import { NodeClock } from '../../src-main/nodes/agent/node-clock'
import { Meter } from '../../src-main/nodes/readings/meter'
import { parseDiskLine, parseSample } from '../../src-main/nodes/readings/sample'

/** Four cores, after `t` seconds in which two were busy and one task used one of them. */
const reply = (t) => `devices /sys/block/sda/device /sys/class/net/eth0/device
/proc/uptime:${1000 + t}.00 3000.00
/proc/stat:cpu  ${150 * t} 0 ${50 * t} ${190 * t} ${10 * t} 0 0 0 ${99 * t} 0
/proc/stat:cpu0 1
/proc/stat:cpu1 1
/proc/stat:cpu2 1
/proc/stat:cpu3 1
/proc/stat:btime 1700000000
/proc/loadavg:2.00 1.50 0.25 3/400 999
/proc/meminfo:MemTotal:        8388608 kB
/proc/meminfo:MemFree:          102400 kB
/proc/meminfo:MemAvailable:    2097152 kB
/proc/meminfo:SwapTotal:       1048576 kB
/proc/meminfo:SwapFree:         786432 kB
/proc/diskstats:   8       0 sda 5 0 ${2 * t} 0 5 0 ${4 * t} 0 0 0 0
/proc/diskstats:   8       1 sda1 5 0 ${2 * t} 0 5 0 ${4 * t} 0 0 0 0
/proc/net/dev: face |bytes    packets errs drop fifo frame compressed multicast|bytes
/proc/net/dev:    lo: ${9999 * t} 0 0 0 0 0 0 0 ${9999 * t} 0
/proc/net/dev:  eth0:${300 * t} 0 0 0 0 0 0 0 ${700 * t} 0
/proc/net/dev:   br0: ${300 * t} 0 0 0 0 0 0 0 ${700 * t} 0
/proc/pressure/cpu:some avg10=12.50 avg60=1.00 avg300=0.00 total=1
marked 111:7 111:8 111:9
/proc/7/stat:7 (a) R 1 2 (b) S 1 7 7 0 -1 0 0 0 0 0 ${30 * t} ${10 * t} ${15 * t} ${5 * t} 20 0 1 0 5
/proc/7/status:VmRSS:\t  102400 kB
/proc/7/io:read_bytes: ${100 * t}
/proc/7/io:write_bytes: ${200 * t}
/proc/8/stat:8 (python) R 7 7 7 0 -1 0 0 0 0 0 ${40 * t} 0 0 0 20 0 1 0 5
/proc/8/status:VmRSS:\t  204800 kB
`

function readingAfter(between = () => {}) {
  const meter = new Meter()
  meter.advance(parseSample(reply(1)), 0)
  between(meter)
  return meter.advance(parseSample(reply(4)), 3000)
}

test('two samples give rates that count each device and process once', () => {
  expect(readingAfter()).toEqual({
    ...{
      at: 3000,
      machine: { cores: 4, memoryMiB: 8192 },
      cpuMilli: 2000,
      tasksCpuMilli: 1000,
      load: [2, 1.5, 0.25],
    },
    ...{
      availableMemoryMiB: 2048,
      swap: { usedMiB: 256, totalMiB: 1024 },
      pressure: { cpu: 12.5, memory: null, io: null },
    },
    ...{ disk: null, diskReadRate: 1024, diskWriteRate: 2048, receiveRate: 300, sendRate: 700 },
    tasks: {
      111: {
        cpuMilli: 1000,
        memoryMiB: 300,
        diskReadRate: 100,
        diskWriteRate: 200,
        processes: 2,
        gpuMemoryMiB: null,
        gpuPercent: null,
      },
    },
    cards: [],
  })
})

test('a task that came and went between readings is not taken for outside load', () => {
  expect(readingAfter((meter) => meter.noteEnd({ attemptId: '222', cpuSeconds: 1.5 })).tasksCpuMilli).toBe(
    1500,
  )
})

test('free disk space is read from df, and is unknown once df has been silent', () => {
  const space = parseDiskLine('nas:/my share   2097152 1000 1048576      50% /mnt/my share')
  expect(readingAfter((meter) => meter.noteDisk(space, 0)).disk).toEqual({ totalMiB: 2048, freeMiB: 1024 })
  expect(readingAfter((meter) => meter.noteDisk(space, -60_000)).disk).toBeNull()
})

test('a reply without /proc is refused, not read as an idle machine', () => {
  expect(() => parseSample('grep: not found')).toThrow('agentFailed')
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
