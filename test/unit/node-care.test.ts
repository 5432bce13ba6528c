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

function failuresInLab(nodes = ['good', 'bad']) {
  const timers = []
  const clock = {
    time: 0,
    now: () => clock.time,
    after: (ms, work) => timers.push({ at: clock.time + ms, work }),
  }
  const failures = new Failures(clock, { nodesFor: () => nodes, onChange() {} })
  return {
    failures,
    run(job, node, verdict, times = 1) {
      for (let each = 0; each < times; each++) failures.onVerdict(job, node, verdict)
    },
    pass(ms) {
      clock.time += ms
      for (const { at, work } of timers) if (at <= clock.time) work()
    },
  }
}

const jobOf = (shell, member = 'ada', placement = {}) => ({
  member,
  spec: { command: { shell }, request: { gpus: 0 }, placement },
})
const TRAIN = jobOf('cd ~ && python train.py --seed 1')

test('a command that keeps failing on one node stays off it, for longer each time, and nothing else does', () => {
  const { failures, run, pass } = failuresInLab()
  run(jobOf('cd ~ && python train.py --seed 22'), 'bad', 'failed', 4)
  expect(failures.avoidedBy(TRAIN)).toBeUndefined()
  run(TRAIN, 'bad', 'failed')
  const others = [
    jobOf('cd ~ && python eval.py'),
    { ...TRAIN, member: 'bo' },
    jobOf(TRAIN.spec.command.shell, 'ada', { node: 'bad' }),
  ]
  expect([TRAIN, ...others].map((job) => failures.avoidedBy(job))).toEqual([
    ['bad'],
    undefined,
    undefined,
    undefined,
  ])
  pass(60_000)
  expect(failures.avoidedBy(TRAIN)).toBeUndefined()
  run(TRAIN, 'bad', 'failed')
  pass(119_000)
  expect(failures.avoidedBy(TRAIN)).toEqual(['bad'])
})

test('the node is blamed only while that very command works elsewhere, even in a task that began hours ago', () => {
  const { failures, run, pass } = failuresInLab()
  run(TRAIN, 'good', 'worked')
  pass(5 * 3_600_000)
  run(jobOf('cd ~ && sleep 600'), 'good', 'worked')
  run(TRAIN, 'bad', 'failed', 5)
  expect(failures.blameOn('bad')).toBeUndefined()
  failures.onStillRunning(TRAIN, 'good')
  expect([failures.blameOn('bad'), failures.blameOn('good')]).toMatchObject([
    { members: ['ada'], isClosed: false },
    undefined,
  ])
})

test('a command that fails everywhere, or has nowhere else to go, is not held', () => {
  const { failures, run } = failuresInLab()
  run(TRAIN, 'bad', 'failed', 50)
  run(TRAIN, 'good', 'failed')
  expect([failures.avoidedBy(TRAIN), failures.blameOn('bad')]).toEqual([undefined, undefined])

  const alone = failuresInLab(['bad'])
  for (const member of ['ada', 'bo']) alone.run({ ...TRAIN, member }, 'bad', 'failed', 50)
  expect([alone.failures.avoidedBy(TRAIN), alone.failures.blameOn('bad')]).toEqual([undefined, undefined])
})

test('only the failures of several members close a node to all, and it returns by itself', () => {
  const { failures, run, pass } = failuresInLab()
  for (const name of 'abcdefghijkl') run(jobOf(`./${name}`), 'bad', 'failed')
  expect(failures.blameOn('bad')).toBeUndefined()
  run(jobOf('make', 'bo'), 'bad', 'failed')
  expect(failures.blameOn('bad')).toEqual({ members: ['ada', 'bo'], until: 60_000, isClosed: true })
  pass(60_000)
  expect(failures.blameOn('bad')).toBeUndefined()
})
