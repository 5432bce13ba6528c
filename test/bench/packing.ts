import { arrivals, gpusOf, packedByLabyard, percentAllocated, readTrace, sum } from '../lab/packing'
import { seeded } from '../simulation/virtual-clock'
import { report } from './measure'
import { bestFit, fragmentationDescent, packedBy } from './packing-peers'

/** A lab of 200 unlike machines, and 30 kinds of task of which a few are common. Each seed has other kinds. */
function madeUp(seed) {
  const random = seeded(1000 + seed)
  const { oneOf } = random
  const nodes = Array.from({ length: 200 }, () => {
    const [cards, cpus] = [oneOf([1, 2, 2, 4, 4, 8]), oneOf([8, 12, 16])]
    return { cards, cpu: cards * cpus * 1000, memory: cards * cpus * oneOf([4096, 8192]) }
  })
  const kinds = Array.from({ length: 30 }, () => {
    const cards = oneOf([0, 0, ...Array(14).fill(1), 2, 2, 4, 8])
    const milli = cards === 1 && random() < 0.6 ? 100 + Math.floor(random() * 750) : 1000
    const cpus = Math.ceil((gpusOf({ cards, milli }) || 1) * (2 + random() * 14))
    return { cards, milli, cpu: cpus * 1000, memory: cpus * oneOf([1024, 2048, 4096, 6144]) }
  })
  return { nodes, tasks: Array.from({ length: 2000 }, () => kinds[Math.floor(random() ** 2 * kinds.length)]) }
}

function compare(name, seeds, workloadOf, aim) {
  const runs = Array.from({ length: seeds }, (_, index) => {
    const workload = workloadOf(index + 1)
    const [{ nodes, tasks }, offered] = [workload, arrivals(workload, index + 1)]
    return [
      packedByLabyard(nodes, offered),
      packedBy(fragmentationDescent(tasks), nodes, offered),
      packedBy(bestFit, nodes, offered),
    ].map((placed) => percentAllocated(nodes, placed))
  })
  const [own, descent, fit] = [0, 1, 2].map((column) => sum(runs.map((run) => run[column])) / seeds)
  const range = [Math.min, Math.max]
    .map((most) => most(...runs.map(([each]) => each)).toFixed(1))
    .join(' to ')
  const digits = 4
  report(`GPUs allocated, ${name}, ${seeds} seeds (${range})`, own, '%', {
    aim,
    digits,
    peer: ['gradient descent, told the mix', descent],
  })
  report('The same', own, '%', { digits, peer: ['best fit', fit] })
}

export function packing() {
  compare('made-up labs and mixes', 10, madeUp)
  const { nodes, tasks } = readTrace()
  compare('the trace', 10, () => ({ nodes, tasks }), 95.4)
  const withMore = (isMore, times) => () => ({
    nodes,
    tasks: [
      ...tasks,
      ...Array(times - 1)
        .fill(tasks.filter(isMore))
        .flat(),
    ],
  })
  compare(
    'the trace with 3 times the shares',
    2,
    withMore(({ cards, milli }) => cards === 1 && milli < 1000, 3),
  )
  compare(
    'the trace with 9 times the tasks of several cards',
    2,
    withMore(({ cards }) => cards > 1, 9),
  )
  compare(
    'the trace with twice the tasks without a card',
    2,
    withMore(({ cards }) => cards === 0, 2),
  )
}
