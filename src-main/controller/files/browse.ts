import type { FolderListing } from '../../contract/files'
import type { ValidInput } from '../../contract/inputs'
import { workFolder } from '../../model/node'
import { Refusal } from '../../model/notices'
import { staysInside } from '../../model/parcels'
import { hasFolders } from '../../model/retention'
import { reach } from '../jobs/authors'
import type { Lab } from '../lab'
import { lastAttempts } from './outputs'

const MOST_LISTED = 5000
const byName = new Intl.Collator('en', { numeric: true })

/** One level of a task's working folder. */
export async function browse(
  lab: Lab,
  { id, task, attempt: number, path }: ValidInput<'files.list'>,
): Promise<FolderListing> {
  const job = lab.jobs.record(id)
  const outline = lab.jobs.outlineOf(job)
  const first = outline.positionOf(task)
  const [attempt] = lastAttempts(lab, job, { first, count: 1 }, number)
  const { workdir } = outline.stageAt(first).spec
  if (!attempt) throw new Refusal('notStarted', { id })
  if (!hasFolders(job.files) && !workdir) throw new Refusal('filesDeleted', { id })
  const inside = path.replace(/^\.(\/|$)|\/+$/g, '')
  if (inside && !staysInside(inside)) throw new Refusal('noSuchFile', { path }, 'path')

  const there = await reach(lab, job, attempt)
  const folder = there && [workFolder(attempt, workdir, there.home), inside].filter(Boolean).join('/')
  const found = folder && (await there.executor.files.browse(folder))
  if (!found)
    throw inside
      ? new Refusal('noSuchFile', { path }, 'path')
      : new Refusal('filesMissing', { node: attempt.nodeName, tasks: 1 })
  const entries = found
    .map(({ path: whole, isFolder, size, modified }) => ({
      name: whole.slice(whole.lastIndexOf('/') + 1),
      isFolder,
      size,
      modifiedAt: modified * 1000,
    }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName.compare(a.name, b.name))
  return { entries: entries.slice(0, MOST_LISTED), more: Math.max(0, entries.length - MOST_LISTED) }
}
