import { VirtualLab } from '../lab/virtual-lab'
import { median, medianOf, millisecondsOf, report, reportSizes } from './measure'
import { leafNumber, planWith, QUEUE_COUNTS } from './trees'

const [NODES, QUEUES, TASKS] = [50, 100, 10_000]

/** A fixed sequence, so that every run has the same workload. */
function picker() {
  let state = 1
  return (count) => (state = (state * 48_271) % 2_147_483_647) % count
}

function backlog(queues, scale = 1) {
  const pick = picker()
  const nodes = Array.from({ length: NODES * scale }, (_, index) => [
    `n${index}`,
    { cpus: 32, memoryMiB: 131_072 },
  ])
  const lab = new VirtualLab(planWith(queues), Object.fromEntries(nodes))
  for (let task = 0; task < TASKS * scale; task++) {
    const shape = { cpus: 2 ** pick(4), memoryMiB: 1024 * 2 ** pick(5), restartable: pick(4) === 0 }
    lab.submit({
      queue: leafNumber(pick(queues)),
      member: `member${pick(3)}`,
      seconds: 60 + pick(600_000) / 100,
      ...shape,
    })
  }
  return lab
}

/** Placements a second in the one pass that fills an empty lab. */
function fillingRate(scale) {
  const { scheduler } = backlog(QUEUES, scale)
  const start = performance.now()
  const { decisions } = scheduler.pass(0)
  return (decisions.length * 1000) / (performance.now() - start)
}

/** The same until half have run, counting their ends too. Between passes the oldest `part` of those that run ends. */
function drainingRate(scale, part) {
  const { scheduler } = backlog(QUEUES, scale)
  const running = []
  const start = performance.now()
  let ended = 0
  for (let now = 0; ended < (TASKS * scale) / 2; now += 10) {
    for (const { kind, booking } of scheduler.pass(now).decisions) if (kind === 'start') running.push(booking)
    for (const booking of running.slice(ended, ended + Math.max(1, part * (running.length - ended)))) {
      scheduler.release(booking, now)
      scheduler.removeJob(booking.seat.job.demand.id)
      ended++
    }
  }
  return (running.length * 1000) / (performance.now() - start)
}

async function reportRates(measure, rateAt, aim) {
  const [usual, large] = [await medianOf(15, () => rateAt(1)), await medianOf(3, () => rateAt(10))]
  report(`Scheduler: placements a second, ${measure}`, usual, '', { aim })
  report('The same at ten times the nodes and tasks', large, '', {
    aim: usual / 2,
    peer: ['50 nodes', usual],
  })
}

/** Times the scheduler's own work, without the virtual lab's. */
function timePasses(queues) {
  const lab = backlog(queues)
  const times = []
  const pass = lab.scheduler.pass.bind(lab.scheduler)
  lab.scheduler.pass = (now) => {
    const start = performance.now()
    const result = pass(now)
    times.push(performance.now() - start)
    return result
  }
  const placed = lab.pass().tasks.size
  lab.run(400)
  const later = times.slice(1).sort((a, b) => a - b)
  return {
    rate: (placed * 1000) / times[0],
    usual: median(later),
    slow: later[Math.floor(later.length * 0.99)],
  }
}

/** Fills an empty lab of 8-card nodes with whole cards and shares. */
async function gpuPlacementsPerSecond(nodeCount) {
  const pick = picker()
  const node = { cpus: 64, memoryMiB: 524_288, gpus: Array(8).fill({}) }
  const lab = new VirtualLab(
    planWith(10),
    Object.fromEntries(Array.from({ length: nodeCount }, (_, index) => [`n${index}`, node])),
  )
  for (let task = 0; task < nodeCount * 40; task++) {
    const cards = pick(2) === 0 ? { gpus: 2 ** pick(3) } : { gpuMemoryMiB: 3000 * 2 ** pick(3) }
    lab.submit({
      queue: leafNumber(pick(10)),
      member: `member${pick(3)}`,
      cpus: 2 ** pick(3),
      memoryMiB: 8192,
      ...cards,
    })
  }
  const milliseconds = await millisecondsOf(() => lab.pass())
  return (lab.tasks.size * 1000) / milliseconds
}

export async function scheduler() {
  await reportRates('as a tenth of the tasks end at a time', (scale) => drainingRate(scale, 0.1), 80_000)
  await reportRates('filling an empty lab', fillingRate, 80_000)
  const singly = await medianOf(3, () => drainingRate(1, 0))
  report('Scheduler: placements a second, with a pass after each single end', singly, '')
  const results = QUEUE_COUNTS.map(timePasses)
  const of = (key) => results.map((result) => result[key])
  reportSizes('Scheduler: placements a second, filling an empty lab', of('rate'), '')
  reportSizes('Scheduler: a pass in a full lab, median', of('usual'), ' ms')
  reportSizes('Scheduler: a pass in a full lab, 99th percentile', of('slow'), ' ms')
  await gpuPlacementsPerSecond(20)
  const peer = ['20 nodes', await gpuPlacementsPerSecond(20)]
  report('Scheduler: GPU placements a second, 200 nodes of 8 cards', await gpuPlacementsPerSecond(200), '', {
    peer,
  })
}
