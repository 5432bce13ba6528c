import type { ValidInput } from '../../contract/inputs'
import type { TaskGrid, TaskView } from '../../contract/job-views'
import type { Card } from '../../model/gpu'
import { groupBy } from '../../model/group-by'
import type { Attempt, Job, JobSpec, JobState } from '../../model/job'
import { workFolder } from '../../model/node'
import { notice, type Notice } from '../../model/notices'
import { maySeeInside } from '../access'
import type { Call } from '../call'
import { accountOf } from '../jobs/authors'
import { endingOf } from '../jobs/ending'
import type { LiveAttempt } from '../jobs/live-job'
import { positionsIn, type Span } from '../jobs/outline'
import type { Lab } from '../lab'

export const liveState = ({ node, account, record }: LiveAttempt): JobState =>
  !node.executor || !account.executor ? 'unknown' : record.intent === 'pause' ? 'paused' : 'running'

/** Only those who may see inside a job learn the names of its folders, files and environments. */
export function discreetly<N extends Notice>(
  said: N | null,
  isInsider: boolean,
): N | Notice<'forInsiders'> | null {
  const tells = ['noFolder', 'lookingFor', 'noNodeHasItYet', 'inputsDelayed', 'inputsLost', 'accountFailing']
  return said && !isInsider && tells.includes(said.code) ? notice('forInsiders', {}) : said
}

function grantOf(
  { grant: { size, cards, cores } }: Attempt,
  spec: JobSpec,
  known: Card[] = [],
): TaskView['grant'] {
  const { cpuMilli, memoryMiB } = size ?? spec.request
  const gpus = known.filter(({ uuid }) => cards.includes(uuid)).map(({ index }) => index)
  return { cpuMilli, memoryMiB, cards, cores, gpus }
}

export function taskViews({ lab, caller }: Call, job: Job, span: Span): TaskView[] {
  const [outline, tasks] = [lab.jobs.outlineOf(job), lab.jobs.tasksOf(job)]
  const byTask = groupBy(
    lab.context.store.attempts.of(job.id, span.first, span.count),
    ({ position }) => position,
  )
  const isInsider = maySeeInside(caller, job)

  return positionsIn(span).map((position) => {
    const attempts = byTask.get(position) ?? []
    const attempt = attempts.at(-1)
    const node = attempt && lab.fleet.byId(attempt.nodeId)
    const account = attempt && accountOf(lab, attempt)
    const live = account && lab.attempts.in(account).get(attempt.id)
    const { spec } = outline.stageAt(position)
    const endings = attempts.map((each) => discreetly(endingOf(each, spec), isInsider))
    return {
      name: outline.nameAt(position),
      stage: spec.stage ?? null,
      index: outline.indexAt(position),
      parameters: isInsider ? Object.fromEntries(outline.parametersAt(position)) : {},
      state: live ? liveState(live) : tasks.of(position),
      attempts: attempts.length,
      earlier: attempts
        .slice(0, -1)
        .map(({ nodeName }, number) => ({ node: nodeName, ending: endings[number] ?? null })),
      node: attempt?.nodeName ?? null,
      // A member who has enrolled anew may have done so under another name.
      account: account && (account.member === null || account.root === attempt.root) ? account.user : null,
      folder: attempt && isInsider ? workFolder(attempt, spec.workdir, account?.home ?? '~') : null,
      exitCode: attempt?.exitCode ?? null,
      ending: endings.at(-1) ?? null,
      startedAt: attempt?.startedAt ?? null,
      endedAt: attempt?.endedAt ?? null,
      unknownSince: live?.node.unreachableSince ?? null,
      sent: live?.sent ?? null,
      grant: attempt ? grantOf(attempt, spec, node?.record.machine.cards) : null,
      warnings: live?.gpus?.warnings ?? [],
      usage: live?.usage ?? null,
      peakMemoryMiB: attempt?.peakMemoryMiB ?? null,
      cpuSeconds: attempt?.cpuSeconds ?? null,
    }
  })
}

export function taskGrid({ jobs }: Lab, { id, state: only, from, limit }: ValidInput<'jobs.grid'>): TaskGrid {
  const job = jobs.record(id)
  const [outline, tasks] = [jobs.outlineOf(job), jobs.tasksOf(job)]
  const [states, counts] = [[...tasks.states], { ...tasks.counts }]
  for (const attempt of jobs.live.get(id)?.attempts ?? []) {
    counts.running--
    counts[(states[attempt.record.position] = liveState(attempt))]++
  }
  const shown: TaskGrid['tasks'] = []
  let passed = 0
  for (const [position, state] of states.entries()) {
    if (shown.length >= limit) break
    if ((only ?? state) === state && passed++ >= from) shown.push({ name: outline.nameAt(position), state })
  }
  return { counts, tasks: shown }
}
