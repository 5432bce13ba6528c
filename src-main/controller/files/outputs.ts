import { groupBy } from '../../model/group-by'
import { endedState, type Attempt, type Job } from '../../model/job'
import { known } from '../../model/known'
import { workFolder } from '../../model/node'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import { placeholdersOf } from '../../model/parameters'
import { MAX_DOWNLOAD_FILES, staysInside, type Amount, type Piece } from '../../model/parcels'
import { exactPattern, fill } from '../../model/placeholders'
import type { NodeFiles } from '../../nodes/executor'
import { placeOf, reach } from '../jobs/authors'
import type { Outline, Span } from '../jobs/outline'
import type { Lab } from '../lab'
import { Claims } from './patterns'

/** An attempt whose outputs are wanted. */
export interface Source extends Attempt {
  /** Its number, if it is not its task's last. */
  earlier?: number
}

interface OnNode {
  node: NodeFiles
  files: { path: string; as: string; size: number }[]
}

export interface Outputs extends Amount {
  /** Of the tasks that were looked at, how many have left none. */
  emptyTasks: number
  /** Why some could not be reached. */
  gaps: Notice<'filesAway' | 'filesMissing' | 'unnameableFiles' | 'accountWithdrawn' | 'noLongerShared'>[]
  /** Declared outputs that tasks which succeeded have not made. */
  unmatched: Notice<'outputUnmatched'>[]
  /** Each task's are in a folder of its name. */
  read: () => AsyncGenerator<Piece>
}

function attemptsByTask(
  { context }: Lab,
  job: Job,
  span: Span = { first: 0, count: job.taskCount },
): Attempt[][] {
  const byTask = groupBy(
    context.store.attempts.of(job.id, span.first, span.count),
    ({ position }) => position,
  )
  return [...byTask].sort(([a], [b]) => a - b).map(([, attempts]) => attempts)
}

/** The last attempt of each task that has started, in the order of the tasks, or that with this `number`. */
export const lastAttempts = (lab: Lab, job: Job, span?: Span, number = 0): Attempt[] =>
  attemptsByTask(lab, job, span).flatMap((attempts) => attempts.at(number - 1) ?? [])

/** Only a success makes earlier attempts worthless: one that failed late may hold what a later one never reached. */
export const sourcesOf = (lab: Lab, job: Job, span?: Span): Source[] =>
  attemptsByTask(lab, job, span).flatMap((attempts) => {
    const last = attempts.slice(-1)
    if (last.some((attempt) => endedState(attempt) === 'succeeded')) return last
    return [...last, ...attempts.slice(0, -1).map((attempt, at) => ({ ...attempt, earlier: at + 1 }))]
  })

/** These never got as far as having a folder. */
const hasNoFolder = ({ confirmed, cause }: Attempt): boolean => !confirmed && cause !== 'exited'

/** Each pattern as it was written, and as it is for this task. A sweep's value may make it empty, or lead anywhere. */
function declaredBy(
  outline: Outline,
  position: number,
  patterns: string[],
): [written: string, filled: string][] {
  const all = placeholdersOf(outline.indexAt(position), outline.parametersAt(position))
  const pairs = patterns.map((pattern): [string, string] => [pattern, fill(pattern, all, exactPattern)])
  return pairs.filter(([, filled]) => filled === '.' || staysInside(filled))
}

/** One source's wish for the files of one pattern, or without a `pattern` for all that it made. */
interface Wish {
  source: Source
  pattern?: string
  isMet?: boolean
}

function unmatchedIn(outline: Outline, wishes: Wish[]): Outputs['unmatched'] {
  const bySuccess = wishes.filter(({ source, pattern }) => pattern && endedState(source) === 'succeeded')
  return [...groupBy(bySuccess, ({ pattern = '' }) => pattern)].flatMap(([pattern, all]) => {
    const unmet = all.filter(({ isMet }) => !isMet).map(({ source }) => source.position)
    // Some tasks may well have nothing for a wildcard, but hardly all.
    if (unmet.length === 0 || (/[*?]/.test(pattern) && unmet.length < all.length)) return []
    const task = outline.nameAt(unmet.reduce((first, position) => Math.min(first, position)))
    return notice('outputUnmatched', { pattern, task, tasks: unmet.length })
  })
}

function gapAfter(lab: Lab, error: unknown, there: Source[]): Outputs['gaps'][number] {
  const [problem, { nodeId, nodeName }] = [problemOf(error), known(there[0])]
  if (problem.code === 'accountWithdrawn' || problem.code === 'noLongerShared') return problem
  const isAway = lab.fleet.byId(nodeId)?.record.lost === false
  return notice(isAway ? 'filesAway' : 'filesMissing', { node: nodeName, tasks: there.length })
}

/**
 * Lists the outputs, or the files that match `only`, or `allMade`. Where a task declares none, they are the files that it made or
 * changed in a folder of its own, so that nothing counts as collected which was not.
 */
export async function findOutputs(
  lab: Lab,
  job: Job,
  sources: Source[],
  only?: string[] | 'allMade',
): Promise<Outputs> {
  const outline = lab.jobs.outlineOf(job)
  const cameWithIt = job.spec.upload && lab.context.store.archives.recogniser(job.spec.upload.id)
  const gaps: Outputs['gaps'] = []
  const wishes: Wish[] = []

  async function findAmong(there: Source[]): Promise<OnNode[]> {
    let failure: unknown
    const first = known(there[0])
    const place = await reach(lab, job, first).catch((error: unknown) => void (failure = error))
    if (!place) {
      gaps.push(gapAfter(lab, failure, there))
      return []
    }
    const [name, node] = [first.nodeName, place.executor.files]
    const claims = new Claims<Wish>()
    const workdirOf = ({ position }: Source) => outline.stageAt(position).spec.workdir
    const folders = groupBy(there, (source) => workFolder(source, workdirOf(source), place.home))
    for (const [folder, sharing] of folders) {
      for (const source of sharing) {
        const patterns =
          only === 'allMade' ? undefined : (only ?? outline.stageAt(source.position).spec.outputs)
        const wish = (filled: string, pattern?: string) => {
          const made = { source, pattern }
          if (claims.add(folder, filled, made)) wishes.push(made)
        }
        for (const [written, filled] of declaredBy(outline, source.position, patterns ?? []))
          wish(filled, written)
        if (!patterns && !workdirOf(source)) wish('.')
      }
    }
    const missing = (await node.absent([...folders.keys()])).flatMap((folder) => folders.get(folder) ?? [])
    const tasks = missing.filter((source) => !hasNoFolder(source) && !source.earlier).length
    if (tasks > 0) gaps.push(notice('filesMissing', { node: name, tasks }))

    const files = new Map<string, OnNode['files'][number]>()
    let unnameable: string | undefined
    for (const file of await node.list(claims.places)) {
      const { path, size } = file
      const met = claims.on(path)
      const [claim] = met
      if (!claim || !staysInside(claim.relative)) continue
      const {
        relative,
        asker: { source, pattern },
      } = claim
      if (!pattern && (/(^|\/)__pycache__\//.test(relative) || cameWithIt?.({ ...file, path: relative })))
        continue
      const folder = outline.nameAt(source.position) + (source.earlier ? `.attempt${source.earlier}` : '')
      if (path.includes('\uFFFD')) unnameable = relative
      else files.set(path, { path, size, as: `${folder}/${relative}` })
      for (const { asker } of met) asker.isMet = true
    }
    if (unnameable) gaps.push(notice('unnameableFiles', { node: name, example: unnameable }))
    return [{ node, files: [...files.values()] }]
  }

  const found = (await Promise.all([...groupBy(sources, placeOf).values()].map(findAmong))).flat()
  const all = found.flatMap(({ files }) => files)
  if (all.length > MAX_DOWNLOAD_FILES) throw new Refusal('tooManyFiles', { most: MAX_DOWNLOAD_FILES })
  return {
    files: all.length,
    bytes: all.reduce((sum, { size }) => sum + size, 0),
    emptyTasks: [...groupBy(wishes, ({ source }) => source.position).values()].filter(
      (own) => !own.some(({ isMet }) => isMet),
    ).length,
    unmatched: unmatchedIn(outline, wishes),
    gaps,
    async *read() {
      for (const { node, files } of found) if (files.length > 0) yield* node.read(files)
    },
  }
}
