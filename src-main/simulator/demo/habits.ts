import type { Submission } from '../../contract/submission'
import type { MemberName } from './people'

/** A kind of job that one member keeps submitting. */
export interface Habit {
  member: MemberName
  perDay: number
  /** How long a task lasts on average. */
  minutes: number
  job: Submission
}

const job = (
  name: string,
  shell: string,
  queue: string,
  cpus: number,
  memoryGiB: number,
  more?: Submission,
) => ({
  ...{ name, command: { shell }, queue: `root.${queue}` },
  ...{ cpuMilli: cpus * 1000, memoryMiB: memoryGiB * 1024, ...more },
})
const sweepOf = (last: number) => ({ sweep: { ranges: [{ first: 1, last, step: 1 }] }, restartable: true })

/** Together they ask for about three quarters of the GPUs, so that at busy times some must wait. */
export const RESEARCH: Habit[] = [
  {
    ...{ member: 'fox', perDay: 10, minutes: 240 },
    job: job('Train the segmenter', 'python train.py', 'learning.vision', 6, 24, { gpus: 1 }),
  },
  {
    ...{ member: 'hare', perDay: 6, minutes: 45 },
    job: job('Learning rates', 'python tune.py', 'learning.vision', 4, 12, { gpus: 1, ...sweepOf(6) }),
  },
  {
    ...{ member: 'owl', perDay: 4, minutes: 300 },
    job: job('Fine-tune', 'torchrun tune.py', 'learning.language', 12, 48, { gpus: 2, restartable: true }),
  },
  {
    ...{ member: 'lynx', perDay: 14, minutes: 30 },
    job: job('Score a checkpoint', 'python score.py', 'learning.language', 2, 8, { gpuMemoryMiB: 8192 }),
  },
  {
    ...{ member: 'otter', perDay: 10, minutes: 200 },
    job: job('Align reads', './align.sh', 'biology.genomes', 16, 48),
  },
  {
    ...{ member: 'mole', perDay: 2, minutes: 420 },
    job: job('Assemble a genome', './assemble.sh', 'biology.genomes', 24, 300),
  },
  {
    ...{ member: 'wren', perDay: 10, minutes: 120 },
    job: job('Fold proteins', 'python fold.py', 'biology.folding', 8, 32, { gpus: 1 }),
  },
  {
    ...{ member: 'newt', perDay: 6, minutes: 70 },
    job: job('Bootstrap', 'Rscript bootstrap.R', 'general', 4, 4, sweepOf(8)),
  },
]

/** These begin only shortly before the visitor comes, so that there is always something to watch. */
export const ERRANDS: Habit[] = [
  {
    ...{ member: 'lynx', perDay: 1400, minutes: 1 },
    job: job('Run the tests', 'pytest', 'learning.language', 2, 2),
  },
  {
    ...{ member: 'newt', perDay: 1400, minutes: 0.7 },
    job: job('Draw figures', 'Rscript figures.R', 'general', 2, 1),
  },
  {
    ...{ member: 'wren', perDay: 500, minutes: 1.5 },
    job: job('Clean samples', 'python clean.py', 'biology.folding', 2, 2, sweepOf(4)),
  },
]
