import type { Archive, Job, Stage } from '../../model/job'
import { notice, problemOf, Refusal, type NoticeCode } from '../../model/notices'
import { checkUploadSize, type Piece } from '../../model/parcels'
import type { LiveJob } from '../jobs/live-job'
import type { Span } from '../jobs/outline'
import type { Lab } from '../lab'
import { findOutputs, lastAttempts, type Outputs } from './outputs'

const AGAIN_MS = 3000
const PASSING: NoticeCode[] = [
  'filesAway',
  'accountAway',
  'connectionLost',
  'filesCutShort',
  'channelRefused',
  'hostUnreachable',
  'connectionRefused',
  'dataDiskLow',
]

export const isPassing = (error: unknown): boolean => PASSING.includes(problemOf(error).code)

/** The outputs of those of the tasks that succeeded. */
export async function resultsOf(lab: Lab, job: Job, spans: Span[]): Promise<Outputs> {
  const tasks = lab.jobs.tasksOf(job)
  const attempts = spans
    .flatMap((span) => lastAttempts(lab, job, span))
    .filter(({ position }) => tasks.of(position) === 'succeeded')
  const outputs = await findOutputs(lab, job, attempts)
  if (outputs.gaps[0]) throw Refusal.of(outputs.gaps[0])
  return outputs
}

/** Brings them to the controller, as one archive. Their paths lose the part to `strip`. */
export function gather({ context: { store, clock } }: Lab, outputs: Outputs, strip = ''): Promise<Archive> {
  checkUploadSize(outputs)
  async function* stripped(): AsyncGenerator<Piece> {
    for await (const piece of outputs.read())
      yield piece instanceof Uint8Array
        ? piece
        : { ...piece, path: piece.path.slice(strip.length), target: piece.target?.slice(strip.length) }
  }
  return store.archives.add(stripped(), () => clock.now())
}

/** Makes the outputs of the stage before into this one's inputs, and then opens it. It waits out nodes that are away. */
export async function fetchInputs(lab: Lab, job: LiveJob, stage: Stage): Promise<void> {
  const { jobs, context } = lab
  const before = job.outline.stageAt(stage.first - 1)
  const name = stage.spec.stage ?? ''
  job.inputsWait = notice('gatheringInputs', { stage: name })
  while (jobs.isLive(job)) {
    try {
      const outputs = await resultsOf(lab, job.record, [before])
      // With a part missing, the stage would give a wrong result and succeed.
      if (outputs.unmatched[0]) throw Refusal.of(outputs.unmatched[0])
      const inputs = await gather(lab, outputs, `${before.spec.stage}/`)
      if (!jobs.isLive(job)) return
      context.store.stages.save(job.record, Object.assign(stage, { inputs }))
      job.inputsWait = undefined
      jobs.open(job, stage)
      return jobs.settle(job)
    } catch (error) {
      if (!jobs.isLive(job)) return
      const params = { stage: name, why: problemOf(error) }
      if (!isPassing(error)) return jobs.end(job, notice('inputsLost', params))
      job.inputsWait = notice('inputsDelayed', params)
      context.changes.note('jobs')
      await new Promise<void>((resolve) => context.clock.after(AGAIN_MS, resolve))
    }
  }
}
