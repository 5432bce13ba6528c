// Other schedulers, given the same work as Labyard. Each keeps a file of every job's output, as Labyard does.
import { firstAnswer } from '../lab/programs'
import { Pueue } from '../lab/pueue'
import { SlurmCluster, TUNED } from '../lab/slurm'
import { millisecondsOf, perSecond } from './measure'

export const STAMP = ['date', '+%s%N']
const STAMP_LINE = STAMP.join(' ')
const SUBMITTERS = 4
const PATIENCE_SECONDS = 300

/** The clock starts in the peer's own terminal, so getting there is not held against it. */
async function latencyOf(peer, submitting, outputOf) {
  const [before, id] = (await peer.sh(`${STAMP_LINE} && ${submitting}`)).split('\n')
  return (Number(await outputOf(id)) - Number(before)) / 1e6
}

/** Where it cannot be run, each measure answers with the reason in place of a figure. */
const absent = (name, obstacle) => {
  const notRun = async () => `not run, ${obstacle}`
  return { name, latency: notRun, jobsPerSecond: notRun, tasksPerSecond: notRun, stop() {} }
}

export async function tunedSlurm(lab, size) {
  const name = 'tuned Slurm'
  if (SlurmCluster.obstacle) return absent(name, SlurmCluster.obstacle)
  const slurm = await SlurmCluster.start(lab, { ...size, settings: TUNED })
  let submitted = 0

  async function ends(count) {
    submitted += count
    const failure = () => `Slurm's jobs did not end: ${slurm.log}`
    await firstAnswer(() => slurm.endings.length === submitted, PATIENCE_SECONDS, failure)
    if (slurm.endings.some((state) => state !== 'COMPLETED')) throw new Error(`A job failed: ${slurm.log}`)
  }
  const rateOf = async (count, line) =>
    perSecond(count, await millisecondsOf(() => slurm.sh(line).then(() => ends(count))))

  return {
    name,
    latency: () =>
      latencyOf(slurm, `sbatch --parsable --wrap '${STAMP_LINE}'`, (id) =>
        ends(1).then(() => slurm.outputOf(id)),
      ),
    jobsPerSecond: (count) =>
      rateOf(count, `seq ${count} | xargs -P ${SUBMITTERS} -I@ sbatch -Q --wrap true`),
    tasksPerSecond: (count) => rateOf(count, `sbatch -Q --array 1-${count} --wrap true`),
    stop: () => slurm.stop(),
  }
}

/** It knows only one machine. */
export async function pueueWith(lab, slots) {
  const name = 'pueue'
  if (Pueue.obstacle) return absent(name, Pueue.obstacle)
  const pueue = await Pueue.start(lab, { slots })
  const failure = () => `pueue's task did not start: ${pueue.log}`
  return {
    name,
    latency: () =>
      latencyOf(pueue, `pueue add --print-task-id -- ${STAMP_LINE}`, (id) =>
        firstAnswer(() => pueue.outputOf(id), PATIENCE_SECONDS, failure),
      ),
    stop: () => pueue.stop(),
  }
}
