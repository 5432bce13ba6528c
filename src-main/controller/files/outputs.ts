import type { Attempt, Job } from '../../model/job'
import { workFolder } from '../../model/node'
import { notice, Refusal, type Notice } from '../../model/notices'
import { patternWith } from '../../model/parameters'
import { MAX_DOWNLOAD_FILES, staysInside, type Amount, type Piece } from '../../model/parcels'
import type { NodeFiles } from '../../nodes/executor'
import type { Span } from '../jobs/outline'
import type { Lab } from '../lab'
import { Claims } from './patterns'

interface OnNode {
  source: NodeFiles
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

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>()
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item])
  return groups
}

/** The last attempt of each task that has started, in the order of the tasks. */
export function lastAttempts(
  { context }: Lab,
  job: Job,
  span: Span = { first: 0, count: job.taskCount },
): Attempt[] {
  const last = new Map(
    context.store.attempts.of(job.id, span.first, span.count).map((attempt) => [attempt.position, attempt]),
  )
  return [...last.values()].sort((a, b) => a.position - b.position)
}

/** These never got as far as having a folder. */
const hasNoFolder = ({ confirmed, cause }: Attempt): boolean => !confirmed && cause !== 'exited'

/**
 * Lists the attempts' outputs, or their files that match `only`. Where a task declares none, they are the files that it
 * made or changed in a folder of its own, so that nothing counts as collected which was not.
 */
export async function findOutputs(
  lab: Lab,
  job: Job,
  attempts: Attempt[],
  only?: string[],
): Promise<Outputs> {
  const outline = lab.jobs.outlineOf(job)
  const cameWithIt = job.spec.upload && lab.context.store.archives.recogniser(job.spec.upload.id)
  const gaps: Outputs['gaps'] = []
  const filled = new Set<number>()

  async function findOn(nodeId: string, there: Attempt[]): Promise<OnNode[]> {
    const live = lab.fleet.byId(nodeId)
    const [node, source] = [there[0]?.nodeName ?? '', (await live?.connected().catch(() => undefined))?.files]
    if (!live || !source) {
      gaps.push(
        notice(live && !live.record.lost ? 'filesAway' : 'filesMissing', { node, tasks: there.length }),
      )
      return []
    }
    const claims = new Claims<{ position: number; isDeclared: boolean }>()
    const folders = groupBy(there, (attempt) =>
      workFolder(attempt, outline.stageAt(attempt.position).spec.workdir, live.record.home),
    )
    for (const [folder, sharing] of folders) {
      for (const { position } of sharing) {
        const { outputs, workdir } = outline.stageAt(position).spec
        const declared = (only ?? outputs)?.map((pattern) =>
          patternWith(pattern, outline.indexAt(position), outline.parametersAt(position)),
        )
        for (const pattern of declared ?? (workdir ? [] : ['.']))
          claims.add(folder, pattern, { position, isDeclared: Boolean(declared) })
      }
    }
    const missing = (await source.absent([...folders.keys()])).flatMap((folder) => folders.get(folder) ?? [])
    const tasks = missing.filter((attempt) => !hasNoFolder(attempt)).length
    if (tasks > 0) gaps.push(notice('filesMissing', { node, tasks }))

    const files = new Map<string, OnNode['files'][number]>()
    let unnameable: string | undefined
    for (const { path, size, modified } of await source.list(claims.places)) {
      const claim = claims.on(path)
      if (!claim || !staysInside(claim.relative)) continue
      const { asker, relative } = claim
      if (
        !asker.isDeclared &&
        (/(^|\/)__pycache__\//.test(relative) || cameWithIt?.({ path: relative, size, modified }))
      )
        continue
      if (path.includes('\uFFFD')) unnameable = relative
      else files.set(path, { path, size, as: `${outline.nameAt(asker.position)}/${relative}` })
      filled.add(asker.position)
    }
    if (unnameable) gaps.push(notice('unnameableFiles', { node, example: unnameable }))
    return [{ source, files: [...files.values()] }]
  }

  const byNode = [...groupBy(attempts, ({ nodeId }) => nodeId)]
  const found = (await Promise.all(byNode.map(([nodeId, there]) => findOn(nodeId, there)))).flat()
  const all = found.flatMap(({ files }) => files)
  if (all.length > MAX_DOWNLOAD_FILES) throw new Refusal('tooManyFiles', { most: MAX_DOWNLOAD_FILES })
  return {
    files: all.length,
    bytes: all.reduce((sum, { size }) => sum + size, 0),
    emptyTasks: attempts.length - filled.size,
    gaps,
    async *read() {
      for (const { source, files } of found) if (files.length > 0) yield* source.read(files)
    },
  }
}
