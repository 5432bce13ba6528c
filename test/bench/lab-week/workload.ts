// A week in a small lab. These figures were fixed before any result was seen, and must not be tuned.
import { plainNode } from '../../../src-main/simulator/plain-node'
import { seeded } from '../../simulation/virtual-clock'

const [MINUTE, HOUR, DAY, GIB] = [60_000, 3_600_000, 86_400_000, 1024]
export const WORKING_DAYS_MS = 5 * DAY
const MEMBERS = ['ada', 'bo', 'cy', 'dee', 'eli', 'fay', 'gus', 'hal', 'ida']

/** Cores, GiB, GPUs, and whether somebody works at it. */
const MACHINES = [
  [8, 32, 0, true],
  [8, 32, 0, true],
  [12, 32, 1, true],
  [16, 64, 1, true],
  [16, 64, 1, true],
  [24, 128, 2, true],
  [32, 128, 0, false],
  [32, 256, 4, false],
]

/** What the jobs really use of the week's CPU hours. Most of it arrives in working hours, so lines form. */
const LOAD = 0.4
const IN_WORKING_HOURS = 0.85
/** The rest are commands that their member has run before. */
const NEW_COMMANDS = 0.2
const HABITS_OF_EACH_KIND = 2
export const LARGEST_REQUEST_MIB = 200 * GIB

/** `part` is of the jobs. The rest is real use, and the median length of a task. */
const KINDS = [
  { name: 'test', part: 0.45, cpus: [1, 2], gib: [0.5, 4], minutes: 3 },
  { name: 'analysis', part: 0.25, cpus: [4, 8], gib: [4, 24], minutes: 40 },
  { name: 'large', part: 0.07, cpus: [2, 4], gib: [24, 80], minutes: 60 },
  { name: 'training', part: 0.13, cpus: [2, 6], gib: [8, 24], minutes: 180, gpus: 1 },
  { name: 'sweep', part: 0.1, cpus: [1, 2], gib: [1, 4], minutes: 15, tasks: [20, 100] },
]

/** The request, as a multiple of the use. */
const GUESSES = [
  { name: 'too high', part: 0.5, cpus: [1, 3], memory: [2, 4] },
  { name: 'about right', part: 0.25, cpus: [1, 1], memory: [1.1, 1.3] },
  { name: 'too low', part: 0.25, cpus: [0.25, 0.6], memory: [0.4, 0.8] },
]
const WITH_TIME_LIMIT = 0.5
const RESTARTABLE = 0.25

function drawing(seed) {
  const random = seeded(seed)
  return Object.assign(random, {
    within: ([least, most]) => least + random() * (most - least),
    /** Log-normal, with a median of 1. */
    spread: (sigma) =>
      Math.exp(sigma * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())),
    byPart(choices) {
      let left = random()
      return choices.find(({ part }) => (left -= part) < 0) ?? choices.at(-1)
    },
  })
}

/** An owner's desktop by day, with bursts of their own work, and now and then a run by hand that lasts the night. */
function outsideUse(random, [cores, gib, , isDesk]) {
  const spans = [{ from: 0, ms: Infinity, cpus: 0.1, gib: 1.5 }]
  for (let day = 0; day < 5; day++) {
    const [arrives, leaves] = [random.within([8, 10]), random.within([17, 19])].map(
      (hour) => day * DAY + hour * HOUR,
    )
    if (random.chance(0.1))
      spans.push({ from: leaves, ms: random.within([6, 13]) * HOUR, cpus: cores / 2, gib: gib / 4 })
    if (!isDesk) continue
    spans.push({ from: arrives, ms: leaves - arrives, cpus: 0.5, gib: random.within([3, 8]) })
    for (let from = arrives + random.within([10, 120]) * MINUTE; from < leaves;) {
      const ms = Math.min(random.within([5, 60]) * MINUTE, leaves - from)
      spans.push({
        from,
        ms,
        cpus: cores * random.within([0.25, 0.75]),
        gib: gib * random.within([0.05, 0.3]),
      })
      from += ms + random.within([30, 150]) * MINUTE
    }
  }
  const times = new Set(spans.flatMap(({ from, ms }) => (ms < Infinity ? [from, from + ms] : from)))
  return [...times]
    .sort((a, b) => a - b)
    .map((at) => {
      const sum = (key) =>
        spans.reduce((all, span) => all + (span.from <= at && at < span.from + span.ms ? span[key] : 0), 0)
      return {
        at: Math.round(at),
        cpuMilli: Math.round(sum('cpus') * 1000),
        memoryMiB: Math.round(sum('gib') * GIB),
      }
    })
}

/** A member asks for the same each time that they run a command. */
function newCommand(random, kind, name) {
  const guess = random.byPart(GUESSES)
  const [cpus, memoryMiB] = [random.between(...kind.cpus), random.within(kind.gib) * GIB]
  const ms = kind.minutes * MINUTE * random.spread(0.8)
  const request = {
    cpuMilli: Math.max(1, Math.round(cpus * random.within(guess.cpus))) * 1000,
    memoryMiB: Math.min(
      LARGEST_REQUEST_MIB,
      Math.ceil((memoryMiB * random.within(guess.memory)) / 512) * 512,
    ),
    gpus: kind.gpus ?? 0,
  }
  const timeLimitSeconds = random.chance(WITH_TIME_LIMIT)
    ? Math.ceil((ms * random.within([4, 10])) / 1000)
    : undefined
  const spec = { command: { shell: name }, env: {}, placement: {}, request, timeLimitSeconds }
  return { kind, guess, cpus, memoryMiB, ms, spec: { ...spec, restartable: random.chance(RESTARTABLE) } }
}

function newJob(random, member, { kind, guess, cpus, memoryMiB, ms, spec }) {
  const at = random.chance(IN_WORKING_HOURS)
    ? random.between(0, 4) * DAY + random.within([9, 19]) * HOUR
    : random.within([0, 7 * DAY])
  const length = ms * random.spread(0.4)
  const count = kind.tasks ? random.between(...kind.tasks) : 1
  const peak = memoryMiB * random.within([0.9, 1.1])
  // Memory grows as the data are loaded.
  const growth = [
    [0, 0.3],
    [0.05, 0.7],
    [random.within([0.1, 0.5]), 1],
  ]
  return {
    ...{
      at: Math.round(at),
      member,
      queue: 'root.default',
      priority: 0,
      spec,
      kind: kind.name,
      guess: guess.name,
    },
    tasks: Array.from({ length: count }, () => Math.round(length * random.within([0.8, 1.2]))),
    use: growth.map(([done, part]) => ({
      at: Math.round(done * length),
      cpuMilli: cpus * 1000,
      memoryMiB: Math.round(part * peak),
    })),
  }
}

export const cpuHoursOf = ({ use }, ms) => ((use[0].cpuMilli / 1000) * ms) / HOUR

export function labWeek(seed) {
  const random = drawing(seed)
  const nodes = MACHINES.map((machine, index) => {
    const [cores, gib, gpus] = machine
    const cards = Array.from({ length: gpus }, () => ({ model: 'RTX 4090', memoryMiB: 24 * GIB }))
    const node = plainNode(`ws${index + 1}`, { cpuMilli: cores * 1000, memoryMiB: gib * GIB, cards }, {})
    return { node, outside: outsideUse(random, machine) }
  })

  const [jobs, habits] = [[], new Map()]
  for (let left = LOAD * 7 * 24 * MACHINES.reduce((sum, [cores]) => sum + cores, 0); left > 0;) {
    const [member, kind] = [random.oneOf(MEMBERS), random.byPart(KINDS)]
    const variant = random.chance(NEW_COMMANDS) ? `new${jobs.length}` : random.between(1, HABITS_OF_EACH_KIND)
    const name = `${member} ${kind.name} ${variant}`
    if (!habits.has(name)) habits.set(name, newCommand(random, kind, name))
    const job = newJob(random, member, habits.get(name))
    jobs.push(job)
    for (const ms of job.tasks) left -= cpuHoursOf(job, ms)
  }
  return { nodes, jobs: jobs.sort((a, b) => a.at - b.at) }
}
