import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_CARDS } from '../../src-main/model/gpu'
import { logoutWarnings } from '../../src-main/model/logout'
import { Refusal } from '../../src-main/model/notices'
import { ReplyReader } from '../../src-main/nodes/agent/frames'
import { readLog, searchLog } from '../../src-main/nodes/agent/logs'
import { NodeClock } from '../../src-main/nodes/agent/node-clock'
import { parseEnd } from '../../src-main/nodes/agent/results'
import { parseAbilities } from '../../src-main/nodes/readings/abilities'
import { parseCards } from '../../src-main/nodes/readings/cards'
import { Census } from '../../src-main/nodes/readings/census'
import { parseEnvironments } from '../../src-main/nodes/readings/conda'
import { parseSessions } from '../../src-main/nodes/readings/logind'
import { Meter } from '../../src-main/nodes/readings/meter'
import { parseDiskLine, parseSample } from '../../src-main/nodes/readings/sample'
import { ABILITIES_REPLY, procReply } from '../lab/node-replies'
import { seeded } from '../lab/seeded'

const ID = '123456789123456789'
const place = fc.noBias(fc.nat())
const junk = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      '',
      '0',
      '-1',
      '-99999999',
      '0.5',
      '1e308',
      '1e999',
      'NaN',
      'Infinity',
      '0x7fffffffffff',
      '9999999999',
      '18446744073709551615',
      '9'.repeat(400),
      '0-9999999999',
      '__proto__',
      ') (',
      '\n',
    ),
  },
  fc.string({ unit: 'binary' }),
  fc.bigInt().map(String),
)

/** A real reply with a few words replaced, lines repeated or its end cut off. Pure noise would never get past a first check. */
function damaged(text) {
  const edit = fc.tuple(fc.constantFrom('number', 'number', 'number', 'word', 'repeat', 'cut'), place, junk)
  const apply = (sofar, [kind, at, replacement]) => {
    if (kind === 'cut') return sofar.slice(0, at % (sofar.length + 1)) + replacement
    const found = [...sofar.matchAll({ number: /\d+/g, word: /[^\s:,=]+/g, repeat: /.*\n/g }[kind])]
    const { index = 0, 0: old = '' } = found[at % found.length] ?? {}
    return (
      sofar.slice(0, index) +
      (kind === 'repeat' ? old.repeat(at % 99) : replacement) +
      sofar.slice(index + old.length)
    )
  }
  return fc.array(edit, { minLength: 1, maxLength: 6 }).map((edits) => edits.reduce(apply, text))
}

/** The places in `value` that the scheduler or the database could not take. */
function absurdIn(value, path = '') {
  if (typeof value === 'number') return value >= 0 && value <= 2 ** 45 ? [] : [`${path} is ${value}`]
  if (typeof value?.length === 'number' && value.length > 10_000) return [`${path} is ${value.length} long`]
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, each]) => absurdIn(each, `${path}.${key}`))
}

const asLines = (parse) => (first, second) => parse(first.split('\n'), second.split('\n'))
const stat = (pid, ticks) => `${pid} (a) b) R 1 1 1 0 -1 0 0 0 0 0 ${ticks} 0 0 0 20 0 1 0 5 0 160000`
const logOf = (text) => async () => Buffer.from(text)
const IN_USE = { cpuMilli: 4000, memoryMiB: 8000 }

/** A real reply, and what is made of two in a row. */
const PARSERS = {
  '/proc': [
    `${procReply(4)}/sys/fs/cgroup/labyard-111.scope/task/memory.stat:anon 4096\n`,
    (first, second) => {
      const [meter, samples] = [new Meter(), [procReply(1), first, second].map(parseSample)]
      const readings = samples.map((sample) => meter.advance(sample, 0)).slice(1)
      for (const { availableMemoryMiB, size } of readings)
        expect(availableMemoryMiB).toBeLessThanOrEqual(size.memoryMiB)
      return readings
    },
  ],
  PSS: [
    '111 2048 4096\n',
    (text) => {
      const [meter, sample] = [new Meter(), parseSample(procReply(1).replace('8192', '81920'))]
      meter.advance(sample, 0)
      meter.memory.note(text.split('\n'), sample)
      return meter.advance(sample, 0)
    },
  ],
  df: ['/dev/sda1 2097152 1000 1048576 50% /home', parseDiskLine],
  abilities: [
    ABILITIES_REPLY,
    (text) => {
      const found = parseAbilities(text)
      return [found, found.abilities.logout && logoutWarnings(found.abilities.logout, undefined, 0)]
    },
  ],
  sessions: ['Id=4\nClass=user\nState=active\n\nId=c1\nClass=manager\nState=active\n', parseSessions],
  'nvidia-smi': [
    `GPU-a, 0, 24564, 1, 0, Default, [N/A], RTX\nGPU-b, 1, 24564, 9, 50, Default, Disabled, RTX\nstatus 0\n11, GPU-b, 4000, python\nstatus 0\n/proc/11/limits:Max file locks ${ID}\naccount /proc/11 lab`,
    asLines((first, second) => {
      const reading = parseCards(second, parseCards(first, []).cards)
      expect(new Set(reading.cards.map(({ uuid }) => uuid)).size).toBe(reading.cards.length)
      return reading
    }),
  ],
  census: [
    `uptime 1000\nKernelPageSize: 4 kB\n${stat(5, 900)}\n${stat(6, 70_000)}\naccount /proc/5 bo\naccount /proc/6 al\n`,
    asLines((...lists) => {
      const census = new Census()
      for (const lines of lists) census.note(lines, new Set(), IN_USE)
      return census.holders(IN_USE)
    }),
  ],
  conda: ['installation /opt/conda\nenvironment /opt/conda/envs/py3\n', asLines(parseEnvironments)],
  results: [
    `ended ${ID} outOfMemory:300 137 earlier 1600000000 10.00 20.00 500`,
    (line) => {
      const clock = new NodeClock('now')
      clock.synchronise({ uptime: 100, bootTime: 1.7e9 }, 1.7e12, 1.7e12)
      const end = parseEnd(line, clock)
      return end && { ...end, ranFor: end.startedAt === null ? 0 : end.endedAt - end.startedAt }
    },
  ],
  logs: [
    '900 100 200\n5\n70\n',
    async (text) => {
      const [log, slice] = [
        await readLog(logOf(text), {}, 0, 10),
        await searchLog(logOf(text), {}, { limit: 5 }),
      ]
      // Offsets count all that a task has ever written, so they may be large.
      return [log.offset, log.size, slice.to, ...slice.matches].map((offset) => offset / 1024)
    },
  ],
}

test.for(Object.keys(PARSERS))('damaged %s gives a refusal or sane values', async (name) => {
  const [reply, parse] = PARSERS[name]
  expect(await parse(reply, reply)).toBeTruthy()
  const survives = async (first, second) => {
    try {
      expect(absurdIn(await parse(first, second))).toEqual([])
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
    }
  }
  await fc.assert(fc.asyncProperty(damaged(reply), damaged(reply), survives), seeded(400))
})

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index))

// A step that is quadratic takes minutes here, and one that spreads its list into arguments overflows the stack.
test('the longest replies that a channel lets through are read in linear time', { timeout: 20_000 }, () => {
  const disks = times(150_000, (n) => `/sys/block/d${n}/device`).join(' ')
  const stats = times(150_000, (n) => `/proc/diskstats:8 0 d${n} 1`).join('\n')
  const marks = `marked ${'111:7 '.repeat(100_000)}\n${'/proc/7/status:x\n'.repeat(100_000)}`
  const sample = parseSample(`${procReply(1)}devices ${disks}\n${stats}\n${marks}`)
  const meter = new Meter()
  const processes = times(10_000, (n) => `${n}, GPU-0, 1, python`)
  const cards = times(99, (n) => `GPU-${n}, ${n}, 1, 1, 1, Default, [N/A], RTX`)
  const known = parseCards([...cards, 'status 0', ...processes, 'status 0', ...processes], []).cards
  expect(
    absurdIn([
      [sample, sample].map((each) => meter.advance(each, 0)),
      parseAbilities(
        `devices ${disks}\ntool taskset\n/proc/self/status:Cpus_allowed_list: ${'0-8000,'.repeat(99_999)}0`,
      ),
      parseAbilities('tool taskset\n/proc/self/status:Cpus_allowed_list: 0-9999999999'),
      parseCards(
        times(20_000, () => 'status 0'),
        [],
      ),
      parseEnvironments(times(20_000, (n) => `installation /${n}`)),
    ]),
  ).toEqual([])
  const renamed = cards.map((line) => line.replace('GPU-', 'GPU-new'))
  expect(parseCards([...renamed, 'status 0', 'status 0'], known).cards.length).toBeLessThanOrEqual(MAX_CARDS)
})

test('any bytes give whole replies with real statuses, or a refusal, and none is lost or made up', () => {
  const piece = fc.oneof(fc.constantFrom('\nnonce ', '\nnon', 'ce ', '\n', '0\n', '255', '-1'), junk)
  const survives = (pieces) => {
    const reader = new ReplyReader('nonce')
    const chunks = pieces.map((text) => Buffer.from(text))
    let replies
    try {
      replies = chunks.flatMap((chunk) => reader.push(chunk))
    } catch (error) {
      return void expect(error).toBeInstanceOf(Refusal)
    }
    expect(absurdIn(replies.map(({ status }) => status))).toEqual([])
    const between = Buffer.concat(chunks)
      .toString()
      .split(/\nnonce \d+\n/)
    expect([...replies.map(({ body }) => body), reader.pending()].map(String)).toEqual(between)
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 12 }), survives), seeded(3000))
})
