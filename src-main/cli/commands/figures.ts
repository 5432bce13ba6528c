// A simulation's figures, as a table's columns.
import type { Figures } from '../../contract/replay'
import { formatHours, formatWait } from '../../model/use-units'

export const FIGURE_COLUMNS = [
  'TASKS',
  'MEAN WAIT',
  '95% WAIT',
  'CPU·H',
  'GIB·H',
  'GPU·H',
  'PREEMPTED',
  'STOPPED',
  'NOT RUN',
]

export const figureCells = (figures: Figures): (string | number)[] => [
  figures.tasks,
  ...[figures.meanWaitSeconds, figures.p95WaitSeconds].map(formatWait),
  ...[figures.cpuHours, figures.gibHours, figures.gpuHours].map(formatHours),
  ...[figures.preemptions, figures.stopped, figures.unplacedJobs],
]
