import { expect, test } from 'vitest'
import { chooseCores } from '../../src-main/controller/jobs/cores'
import { isDiskFull } from '../../src-main/controller/nodes/condition'
import { Failures } from '../../src-main/controller/nodes/failures'
import { exactRate, parseRate } from '../../src-main/model/units'
import { formatWorkingHours, isWithin, parseWorkingHours } from '../../src-main/model/working-hours'

test.each([
  ['Mon-Fri 9:00-18:00', 'Mon-Fri 9:00-18:00'],
  ['  monday to FRIDAY, 9am – 5.30pm ', 'Mon-Fri 9:00-17:30'],
  ['weekdays 09-17', 'Mon-Fri 9:00-17:00'],
  ['sat-mon, wed 12am-12pm', 'Mon,Wed,Sat-Sun 0:00-12:00'],
  ['22:00-6:00', 'Mon-Sun 22:00-6:00'],
  ['Tue Thu 0-24', 'Tue,Thu 0:00-24:00'],
])('working hours "%s"', (text, expected) => {
  expect(formatWorkingHours(parseWorkingHours(text))).toBe(expected)
  expect(formatWorkingHours(parseWorkingHours(expected))).toBe(expected)
})

test.each(['Mon-Fri', '9-5', 'Mo-Xy 9-17', 'T 9-17', '9-25', '9-9', '13pm-15', '9:61-10'])(
  '"%s" is refused as hours',
  (text) => {
    expect(() => parseWorkingHours(text)).toThrow('badHours')
  },
)

test('working hours follow their own time zone, through summer time and past midnight', () => {
  const within = (text, ...times) =>
    times.map((time) => isWithin({ ...parseWorkingHours(text), timeZone: 'Europe/Berlin' }, Date.parse(time)))
  expect(
    within(
      'Mon-Fri 9-18',
      '2027-01-04T07:59Z',
      '2027-01-04T08:00Z',
      '2027-07-05T07:00Z',
      '2027-01-04T17:00Z',
      '2027-01-09T12:00Z',
    ),
  ).toEqual([false, true, true, false, false])
  expect(
    within('Fri 22-6', '2027-01-08T02:00Z', '2027-01-08T22:00Z', '2027-01-09T02:00Z', '2027-01-09T22:00Z'),
  ).toEqual([false, true, true, false])
})

test('rates are bytes unless they are written as bits', () => {
  const rates = [
    '200M',
    '200 MB/s',
    '200mb/s',
    '200MiB/s',
    '200MBps',
    '1 Gbit/s',
    '100Mbps',
    '10Gb/s',
    '1.5k',
  ].map((text) => parseRate(text))
  expect(rates).toEqual([...Array(5).fill(200 * 1024 ** 2), 125e6, 12.5e6, 1.25e9, 1536])
  expect(rates.map((rate) => parseRate(exactRate(rate)))).toEqual(rates)
  for (const text of ['200', 'fast', '0M', '-1M']) expect(() => parseRate(text)).toThrow('badRate')
})

test('a full disk comes back only with room to spare, and silence changes nothing', () => {
  const at = (freeMiB) =>
    [false, true].map((wasFull) => isDiskFull(freeMiB && { freeMiB, totalMiB: 1e6 }, wasFull))
  expect([at(500), at(600), at(1100), at(null)]).toEqual([
    [true, true],
    [false, true],
    [false, false],
    [false, true],
  ])
})

test('pinning takes free cores, shares one between fractions, and keeps what a task has', () => {
  const others = [
    { cpuMilli: 2000, cores: [2, 3] },
    { cpuMilli: 500, cores: [5] },
  ]
  const all = [0, 1, 2, 3, 4, 5]
  expect([
    chooseCores(all, 2000, others),
    chooseCores(all, 500, others),
    chooseCores(all, 2000, others, [0]),
  ]).toEqual([[1, 4], [5], [0, 4]])
  expect(chooseCores(all, 9000, others)).toEqual(all)
})

function failuresInLab() {
  const clock = { time: 0, now: () => clock.time }
  const failures = new Failures(clock, () => {})
  const jobOf = (shell, member = 'ada', placement = {}) => ({
    member,
    spec: { command: { shell }, request: { gpus: 0 }, placement },
  })
  const run = (job, node, verdict, times = 1) => {
    for (let each = 0; each < times; each++) {
      failures.onStarted(job, node)
      if (verdict) failures.onVerdict(job, node, verdict)
    }
  }
  return { clock, jobOf, run, failures, refused: (node) => [...failures.refusedOn(node).keys()] }
}

test('a node is blamed for failures only while the same work does better elsewhere, and for longer each time', () => {
  const { clock, jobOf, run, refused } = failuresInLab()
  run(jobOf('python train.py --seed 1'), 'good', 'worked')
  run(jobOf('python train.py --seed 2'), 'bad', 'failed', 4)
  expect(refused('bad')).toEqual([])
  run(jobOf('python train.py --seed 3'), 'bad', 'failed')
  expect([refused('bad'), refused('good')]).toEqual([['ada'], []])
  clock.time = 60_000
  expect(refused('bad')).toEqual([])
  run(jobOf('python train.py'), 'bad', 'failed')
  clock.time += 119_000
  expect(refused('bad')).toEqual(['ada'])
})

test('a task that has run for hours elsewhere still counts against a failing node', () => {
  const { clock, jobOf, run, refused, failures } = failuresInLab()
  const job = jobOf('python train.py')
  run(job, 'good', 'worked')
  clock.time = 5 * 3_600_000
  failures.onStillRunning(job, 'good')
  run(job, 'bad', 'failed', 5)
  expect(refused('bad')).toEqual(['ada'])
})

test('a command that fails everywhere, or may run only there, takes no node out', () => {
  const { jobOf, run, refused, failures } = failuresInLab()
  run(jobOf('python good.py'), 'b', 'worked')
  run(jobOf('python typo.py'), 'a', 'failed', 50)
  run(jobOf('python good.py', 'ada', { node: 'a' }), 'a', 'failed', 50)
  expect(refused('a')).toEqual([])

  run(jobOf('python typo.py'), 'b')
  run(jobOf('python typo.py'), 'a', 'failed')
  expect(refused('a')).toEqual(['ada'])
  failures.onVerdict(jobOf('python typo.py'), 'b', 'failed')
  expect(refused('a')).toEqual([])
})
