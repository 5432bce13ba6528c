import type { History } from '../../src-main/contract/use'
import { formatCpus, formatMemory, formatRate } from '../../src-main/model/units'
import type { Line, SubjectKind } from '../../src-main/model/use-series'
import { formatWholePercent } from '../../src-main/model/use-units'

export interface Unit {
  format: (value: number) => string
  /** The axis reaches at least this, so that noise near zero does not fill the chart. */
  least: number
  /** The distances that its ticks may have. */
  steps: number[]
}

const decimal = (from: number) =>
  Array.from({ length: 9 }, (_, power) => [1, 2, 5].map((step) => step * from * 10 ** power)).flat()
const binary = Array.from({ length: 44 }, (_, power) => 2 ** power)

const CPUS: Unit = { format: formatCpus, least: 1000, steps: decimal(100) }
const MEMORY: Unit = { format: formatMemory, least: 64, steps: binary }
const RATE: Unit = { format: formatRate, least: 1024 ** 2, steps: binary }
const PERCENT: Unit = { format: formatWholePercent, least: 100, steps: [25, 50, 100] }
const COUNT: Unit = { format: (value) => String(Number(value.toFixed(1))), least: 2, steps: decimal(1) }

/** Each look has its own colour and its own stroke. */
export type Look = 'filled' | 'dashed' | 'dotted'

export interface Chart {
  title: string
  unit: Unit
  lines: { line: Line; label: string; look: Look }[]
  /** Left out while it has nothing but zeros, as in a lab without GPUs. */
  optional?: boolean
}

function chart(
  title: string,
  unit: Unit,
  labels: Partial<Record<Line, string>>,
  looks: Look[] = ['filled', 'dotted'],
): Chart {
  const lines = Object.entries(labels).map(([line, label], index) => ({
    line: line as Line,
    label,
    look: looks[index] ?? 'filled',
  }))
  return { title, unit, lines }
}

const AGAINST: Look[] = ['filled', 'dashed', 'dotted']
const GPU_CHARTS = [
  chart('gpuBusy', PERCENT, { gpuBusy: 'busy' }),
  chart('gpuMemory', MEMORY, { gpuMemory: 'used' }),
]

const CHARTS: Record<SubjectKind, Chart[]> = {
  node: [
    chart('cpu', CPUS, { tasksCpu: 'tasks', outsideCpu: 'outside' }),
    chart('memory', MEMORY, { tasksMemory: 'tasks', outsideMemory: 'outside' }),
    ...GPU_CHARTS,
    chart('disk', RATE, { diskRead: 'read', diskWrite: 'written' }),
    chart('network', RATE, { received: 'received', sent: 'sent' }),
  ],
  job: [
    chart('cpu', CPUS, { usedCpu: 'used', askedCpu: 'asked' }, AGAINST),
    chart('memory', MEMORY, { usedMemory: 'used', askedMemory: 'asked' }, AGAINST),
    ...GPU_CHARTS,
    { ...chart('disk', RATE, { disk: 'readAndWritten' }), optional: true },
  ],
  queue: [
    chart('cpu', CPUS, { usedCpu: 'measured', heldCpu: 'held', waitingCpu: 'waiting' }, AGAINST),
    chart(
      'memory',
      MEMORY,
      { usedMemory: 'measured', heldMemory: 'held', waitingMemory: 'waiting' },
      AGAINST,
    ),
    {
      ...chart('gpus', COUNT, { usedGpus: 'measured', heldGpus: 'held', waitingGpus: 'waiting' }, AGAINST),
      optional: true,
    },
    chart('tasks', COUNT, { runningTasks: 'running', waitingTasks: 'waiting' }),
  ],
}

/** Those that have something to show. */
export const chartsOf = (kind: SubjectKind, history: History): Chart[] =>
  CHARTS[kind].filter(({ lines, optional }) =>
    lines.some(({ line }) => history.lines[line]?.some((value) => (optional ? value : value !== null))),
  )
