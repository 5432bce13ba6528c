import { groupBy } from '../../model/group-by'
import { endedState, type Attempt, type Job } from '../../model/job'
import { workFolder } from '../../model/node'
import { notice, Refusal, type Notice } from '../../model/notices'
import { patternWith } from '../../model/parameters'
import { MAX_DOWNLOAD_FILES, staysInside, type Amount, type Piece } from '../../model/parcels'
import type { NodeFiles } from '../../nodes/executor'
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
  gaps: Notice<'filesAway' | 'filesMissing' | 'unnameableFiles'>[]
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

/** The last attempt of each task that has started, in the order of the tasks. */
export const lastAttempts = (lab: Lab, job: Job, span?: Span): Attempt[] =>
  attemptsByTask(lab, job, span).flatMap((attempts) => attempts.slice(-1))

/** Only a success makes earlier attempts worthless: one that failed late may hold what a later one never reached. */
export const sourcesOf = (lab: Lab, job: Job, span?: Span): Source[] =>
  attemptsByTask(lab, job, span).flatMap((attempts) => {
    const last = attempts.slice(-1)
    if (last.some((attempt) => endedState(attempt) === 'succeeded')) return last
    return [...last, ...attempts.slice(0, -1).map((attempt, at) => ({ ...attempt, earlier: at + 1 }))]
  })

/** These never got as far as having a folder. */
const hasNoFolder = ({ confirmed, cause }: Attempt): boolean => !confirmed && cause !== 'exited'

function declaredBy(outline: Outline, position: number, only: string[] | undefined): string[] | undefined {
  const patterns = only ?? outline.stageAt(position).spec.outputs
  const filled = patterns?.map((pattern) =>
    patternWith(pattern, outline.indexAt(position), outline.parametersAt(position)),
  )
  // A sweep's value may be empty, or lead anywhere.
  return filled?.filter((pattern) => pattern === '.' || staysInside(pattern))
}

/**
 * Lists the outputs, or the files that match `only`. Where a task declares none, they are the files that it made or
 * changed in a folder of its own, so that nothing counts as collected which was not.
 */
export async function findOutputs(lab: Lab, job: Job, sources: Source[], only?: string[]): Promise<Outputs> {
  const outline = lab.jobs.outlineOf(job)
  const cameWithIt = job.spec.upload && lab.context.store.archives.recogniser(job.spec.upload.id)
  const gaps: Outputs['gaps'] = []
  const empty = new Set(sources.map(({ position }) => position))

  async function findOn(nodeId: string, there: Source[]): Promise<OnNode[]> {
    const live = lab.fleet.byId(nodeId)
    const [name, node] = [there[0]?.nodeName ?? '', (await live?.connected().catch(() => undefined))?.files]
    if (!live || !node) {
      gaps.push(
        notice(live && !live.record.lost ? 'filesAway' : 'filesMissing', { node: name, tasks: there.length }),
      )
      return []
    }
    const claims = new Claims<{ source: Source; isDeclared: boolean }>()
    const workdirOf = ({ position }: Source) => outline.stageAt(position).spec.workdir
    const folders = groupBy(there, (source) => workFolder(source, workdirOf(source), live.record.home))
    for (const [folder, sharing] of folders) {
      for (const source of sharing) {
        const declared = declaredBy(outline, source.position, only)
        for (const pattern of declared ?? (workdirOf(source) ? [] : ['.']))
          claims.add(folder, pattern, { source, isDeclared: Boolean(declared) })
      }
    }
    const missing = (await node.absent([...folders.keys()])).flatMap((folder) => folders.get(folder) ?? [])
    const tasks = missing.filter((source) => !hasNoFolder(source) && !source.earlier).length
    if (tasks > 0) gaps.push(notice('filesMissing', { node: name, tasks }))

    const files = new Map<string, OnNode['files'][number]>()
    let unnameable: string | undefined
    for (const file of await node.list(claims.places)) {
      const { path, size } = file
      const claim = claims.on(path)
      if (!claim || !staysInside(claim.relative)) continue
      const {
        relative,
        asker: { source, isDeclared },
      } = claim
      if (!isDeclared && (/(^|\/)__pycache__\//.test(relative) || cameWithIt?.({ ...file, path: relative })))
        continue
      const folder = outline.nameAt(source.position) + (source.earlier ? `.attempt${source.earlier}` : '')
      if (path.includes('\uFFFD')) unnameable = relative
      else files.set(path, { path, size, as: `${folder}/${relative}` })
      empty.delete(source.position)
    }
    if (unnameable) gaps.push(notice('unnameableFiles', { node: name, example: unnameable }))
    return [{ node, files: [...files.values()] }]
  }

  const byNode = [...groupBy(sources, ({ nodeId }) => nodeId)]
  const found = (await Promise.all(byNode.map(([nodeId, there]) => findOn(nodeId, there)))).flat()
  const all = found.flatMap(({ files }) => files)
  if (all.length > MAX_DOWNLOAD_FILES) throw new Refusal('tooManyFiles', { most: MAX_DOWNLOAD_FILES })
  return {
    files: all.length,
    bytes: all.reduce((sum, { size }) => sum + size, 0),
    emptyTasks: empty.size,
    gaps,
    async *read() {
      for (const { node, files } of found) if (files.length > 0) yield* node.read(files)
    },
  }
}
