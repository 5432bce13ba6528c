// The packing test: tasks are offered one at a time, one that fits nowhere is dropped, and nothing ends.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runScenario } from '../../src-main/simulator/scenario'
import { seeded } from '../simulation/virtual-clock'
import { PROJECT } from './lab'

const CARD_MIB = 16_000

export const sum = (values) => values.reduce((a, b) => a + b, 0)
export const gpusOf = ({ cards, milli }) => (cards * milli) / 1000
export const percentAllocated = (nodes, placed) =>
  (100 * sum(placed.map(gpusOf))) / sum(nodes.map(({ cards }) => cards))

function rowsOf(name) {
  const [, ...lines] = readFileSync(join(PROJECT, 'test/lab/gpu-trace', name), 'utf8')
    .trim()
    .split('\n')
  return lines.flatMap((line) => {
    const [count, cpu, memory, cards, milli] = line.split(',').map(Number)
    return Array(count).fill({ cpu, memory, cards, milli })
  })
}

export const readTrace = () => ({ nodes: rowsOf('nodes.csv'), tasks: rowsOf('tasks.csv') })

/** The tasks in a random order, then random repeats, until they ask for 130% of the GPUs. */
export function arrivals({ nodes, tasks }, seed) {
  const random = seeded(seed)
  const shuffled = tasks.map((task) => [random(), task]).sort(([a], [b]) => a - b)
  const offered = []
  for (let left = 1.3 * sum(nodes.map(({ cards }) => cards)); left > 0; left -= gpusOf(offered.at(-1)))
    offered.push(shuffled[offered.length]?.[1] ?? tasks[Math.floor(random() * tasks.length)])
  return offered
}

/** Through `labyard simulate`'s own code, with a new lab's settings. */
export function packedByLabyard(nodes, offered) {
  const { tasks } = runScenario({
    dropUnplaced: true,
    nodes: nodes.map(({ cpu, memory, cards }, index) => ({
      ...{ name: `n${index}`, cpus: cpu / 1000, memoryMiB: memory },
      gpus: Array(cards).fill({ model: 'GPU', memoryMiB: CARD_MIB }),
    })),
    jobs: offered.map(({ cpu, memory, cards, milli }, at) => ({
      ...{ at, seconds: 1e6, cpus: cpu / 1000, memoryMiB: memory },
      ...(cards === 1 && milli < 1000 ? { gpuMemoryMiB: (milli * CARD_MIB) / 1000 } : { gpus: cards }),
    })),
  })
  return tasks.map(({ job }) => offered[job])
}
