import { expect, test } from 'vitest'
import { GpuWitness } from '../../src-main/controller/jobs/gpu-use'
import { parseCards } from '../../src-main/nodes/readings/cards'

const [A, B] = ['GPU-aaaa-1', 'GPU-bbbb-2']
const MARK = '123456789123456789'
const row = (uuid, rest = '24564, 1, 0, Default, [N/A]') =>
  `${uuid}, ${uuid === A ? 0 : 1}, ${rest}, NVIDIA GeForce RTX 4090`
const output = (cards, processes = [], details = []) => [
  ...cards,
  'status 0',
  ...processes,
  'status 0',
  ...details,
]
const KNOWN = parseCards(output([row(A), row(B)]), []).cards
const problems = ({ cards, gpuProblem }) => [gpuProblem?.code, ...cards.map(({ problem }) => problem?.code)]

test('processes are told apart as tasks, desktops and outside work', () => {
  const processes = [
    `11, ${A}, 4000, /opt/conda/envs/a, b/bin/python`,
    `12, ${A}, 260, /usr/libexec/gnome-remote-desktop-daemon`,
    `13, ${A}, 90, /opt/google/chrome/chrome --type=gpu-process --a=/b,c`,
    `14, ${A}, 9000, /opt/google/chrome/chrome`,
    `15, ${A}, [N/A], [Not Found]`,
  ]
  const details = [
    `/proc/11/limits:Max file locks   ${MARK}   ${MARK}   locks`,
    'account /proc/11 lab',
    'account /proc/12 bo',
  ]
  expect(parseCards(output([row(A)], processes, details), []).cards[0].processes).toMatchObject([
    { name: 'python', account: 'lab', memoryMiB: 4000, attemptId: MARK, display: false },
    { name: 'gnome-remote-desktop-daemon', account: 'bo', memoryMiB: 260, attemptId: null, display: true },
    { name: 'chrome', account: null, memoryMiB: 90, attemptId: null, display: true },
    { name: 'chrome', account: null, memoryMiB: 9000, attemptId: null, display: false },
    { name: '[Not Found]', account: null, memoryMiB: null, attemptId: null, display: false },
  ])
})

test.each([
  ['24564, 1, [N/A], Default, [N/A]', [undefined, undefined]],
  ['24564, [Not Supported], 0, Default, [N/A]', [undefined, 'cardUnknown']],
  ['[N/A], [N/A], 0, Default, [N/A]', [undefined, 'cardUnknown']],
  [
    '[Insufficient Permissions], [Insufficient Permissions], [N/A], Default, Enabled',
    [undefined, 'cardPartitioned'],
  ],
  ['24564, 1, [GPU requires reset], Default, [N/A]', ['cardFailed', 'cardFailed']],
  ['24564, 1, [Unknown Error], Default, Disabled', ['cardFailed', 'cardFailed']],
  ['24564, 1, 0, Prohibited, [N/A]', [undefined, 'cardProhibited']],
])('a card that reads %s', (rest, expected) => {
  expect(problems(parseCards(output([row(A, rest)]), []))).toEqual(expected)
})

const LOST = 'Unable to determine the device handle for GPU0000:07:00.0: Unknown Error'
const MISMATCH = [
  'Failed to initialize NVML: Driver/library version mismatch',
  'NVML library version: 550.120',
]
const NO_DRIVER = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."
const all = (code) => [code, code, code]

test.each([
  ['a driver mismatch', [...MISMATCH, 'status 18', ...MISMATCH, 'status 18'], all('gpuDriverFailed')],
  ['a driver that is not loaded', [NO_DRIVER, 'status 9', NO_DRIVER, 'status 9'], all('gpuDriverFailed')],
  ['a lost card that fails the whole call', [LOST, 'status 15', LOST, 'status 15'], all('gpuDriverFailed')],
  [
    'a lost card beside a sound one',
    [LOST, row(B), 'status 255', LOST, 'status 255'],
    ['cardFailed', 'cardFailed', undefined],
  ],
  ['a call that had to be killed', ['Killed', 'status 137'], all('gpusNotAnswering')],
  ['a list of processes that fails', [row(A), row(B), 'status 0', 'status 255'], all('gpuDriverFailed')],
  [
    'a card without a list of processes',
    output([row(A), row(B)], [`[Not Supported], ${A}, -, -`]),
    [undefined, 'cardUnknown', undefined],
  ],
  [
    'a warning',
    output([row(A), row(B), 'WARNING: infoROM is corrupted at gpu 0000:07:00.0']),
    all(undefined),
  ],
  ['the tool has gone', [], all('gpuToolGone')],
  ['a card that is no longer listed', output([row(A)]), ['cardMissing', undefined, 'cardMissing']],
])('known cards after %s', (_, lines, expected) => {
  expect(problems(parseCards(lines, KNOWN))).toEqual(expected)
})

test('a machine that has only the tool is healthy, and one whose driver is broken says so', () => {
  expect(problems(parseCards([NO_DRIVER, 'status 9', NO_DRIVER, 'status 9'], []))).toEqual([undefined])
  expect(parseCards([...MISMATCH, 'status 18', 'status 18'], []).gpuProblem.params.detail).toContain(
    'version mismatch',
  )
})

test('a GPU is flagged after ten idle minutes, never on an unknown reading, and so is a task that strays', () => {
  const attempt = { id: MARK, intent: 'run', grant: { cards: [A] } }
  const witness = new GpuWitness()
  const warningsAt = (minute, busyPercent, other = []) => {
    witness.observe(
      attempt,
      false,
      [
        { ...KNOWN[0], busyPercent },
        { ...KNOWN[1], processes: other },
      ],
      minute * 60_000,
    )
    return witness.warnings.map(({ code }) => code).join()
  }
  expect([
    warningsAt(0, 0),
    warningsAt(9, 0),
    warningsAt(10, 1),
    warningsAt(11, 80),
    warningsAt(12, 0),
  ]).toEqual(['', '', 'idleGpu', '', ''])
  expect([warningsAt(13, null), warningsAt(30, null), warningsAt(31, 50, [{ attemptId: MARK }])]).toEqual([
    '',
    '',
    'strayGpu',
  ])
})
