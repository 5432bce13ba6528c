import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Meter } from '../../../src-main/controller/use/meter'
import { usageCsv } from '../../../src-main/formats/usage-csv'
import { addUse, figuresOf, noUse } from '../../../src-main/model/use'
import { kindOf } from '../../../src-main/model/use-kind'
import { suggestRequest } from '../../../src-main/model/use-suggestion'
import { ClockedLab, usageOf } from '../../lab/clocked-lab'

const TERMS = { since: 0, queue: 'q', paused: false, cpuMilli: 2000, memoryMiB: 1024, gpus: 0.5 }

function totalOf(meter) {
  const total = noUse()
  for (const { sums } of meter.unsaved) addUse(total, sums)
  return total
}

function steady(usage) {
  const meter = Meter.starting(TERMS)
  meter.onReading(3000, usageOf(usage))
  return totalOf(meter)
}

test('a pause books no CPU and lowers no average, and a resize counts from when it is made', () => {
  const meter = Meter.starting(TERMS)
  meter.onReading(3000, usageOf())
  meter.setTerms({ ...TERMS, since: 3000, paused: true, cpuMilli: 0 })
  meter.onReading(6000, usageOf({ cpuMilli: 0 }))
  meter.setTerms({ ...TERMS, since: 7000, cpuMilli: 4000 })
  meter.onEnded({ startedAt: 0, endedAt: 8000, cause: 'exited', exitCode: 0, cpuSeconds: 4 })
  const total = totalOf(meter)
  expect(total).toMatchObject({
    cpuMilli: { booked: 2000 * 3000 + 4000 * 1000 },
    memoryMiB: { booked: 1024 * 8000 },
    longestMs: 4000,
  })
  expect(figuresOf(total, 'cpuMilli')).toMatchObject({ average: 1000, averagePercent: 40 })
})

test('a share of a card is used as much as the card is busy, and a reading that does not say is left out', () => {
  const meter = Meter.starting(TERMS)
  meter.onReading(3000, usageOf({ gpuPercent: 80, gpuMemoryMiB: 6000 }))
  meter.onReading(6000, usageOf())
  const total = totalOf(meter)
  expect(total.gpus.booked).toBe(3000)
  expect(figuresOf(total, 'gpus')).toMatchObject({ average: 0.4, averagePercent: 80 })
  expect(suggestRequest([total]).gpuMemoryMiB).toBe(8192)
})

test('readings are believed over a final CPU time that missed some processes', () => {
  const meter = Meter.starting(TERMS)
  meter.onReading(3000, usageOf())
  meter.onEnded({ startedAt: 0, endedAt: 4000, cause: 'cancelled', cpuSeconds: 0.01 })
  expect(figuresOf(totalOf(meter), 'cpuMilli').average).toBe(1000)
})

test.each([
  ['gpu', { gpuPercent: 90, cpuMilli: 4000 }],
  ['cpu', { gpuPercent: 2 }],
  ['io', { diskReadRate: 100e6, cpuMilli: 300 }],
  ['cpu', { diskReadRate: 100e6, memoryMiB: 20_000, cpuMilli: 32_000 }],
  ['memory', { memoryMiB: 20_000 }],
  ['light', { cpuMilli: 20 }],
])('a task is %s with %o', (kind, usage) => {
  expect(kindOf(steady(usage))).toBe(kind)
})

test('a report of any period counts each of its days once', async () => {
  const { report } = (await ClockedLab.open()).store
  const sums = noUse()
  for (let day = 0; day < 100; day++) {
    sums.cpuMilli.booked = day + 1
    report.add(day, { member: 'ada', queue: 'q', sums })
  }
  fc.assert(
    fc.property(fc.nat(99), fc.nat(99), (a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)]
      expect(report.between(from, to)[0].sums.cpuMilli.booked).toBe(((from + to + 2) * (to - from + 1)) / 2)
    }),
  )
})

test('names stay text in a spreadsheet, and unknown stays empty', () => {
  const hours = { booked: 1 / 3, used: null, averagePercent: 0, peakPercent: null }
  const rows = ['-A1', '007', '李雷'].map((member) => ({
    member,
    cpuMilli: hours,
    memoryMiB: hours,
    gpus: hours,
  }))
  const [heading, ...lines] = usageCsv({ from: 'a', to: 'b', by: 'member', rows }).trimEnd().split('\r\n')
  expect(heading).toMatch(/^\uFEFFfrom,to,member,cpu_booked_hours,cpu_used_hours,/)
  expect(lines).toEqual(["'-A1", "'007", '李雷'].map((name) => `a,b,${name}${',0.3333,,0,'.repeat(3)}`))
})
