import { lstat, readdir, readlink } from 'node:fs/promises'
import { isAbsolute, join, sep } from 'node:path'
import type { FolderSummary } from '../contract/bridge'
import { fileErrorOf, Refusal } from '../model/notices'
import { checkUploadSize, LATEST_MODIFIED, staysInside, type Amount, type Entry } from '../model/parcels'
import { Ignoring } from './ignoring'
import { localPath } from './paths'

const MOST_NAMED = 5

/** What a snapshot of a folder would hold. */
export interface Survey extends Amount {
  folder: string
  entries: Entry[]
  /** Files and folders that the rules leave out, not counting what is in those folders. */
  ignored: string[]
}

export const unreadable = (path: string) => (error: unknown) => {
  throw error instanceof Refusal ? error : fileErrorOf(path, error, 'folder')
}

/** Sockets, pipes and devices have no place in it. */
async function entryOf(file: string, path: string): Promise<Entry | undefined> {
  const stats = await lstat(file)
  const facts = {
    path,
    size: 0,
    modified: Math.max(0, Math.min(LATEST_MODIFIED, Math.floor(stats.mtimeMs / 1000))),
  }
  if (stats.isSymbolicLink())
    return { ...facts, kind: 'link', target: (await readlink(file)).split(sep).join('/') }
  if (stats.isDirectory()) return { ...facts, kind: 'folder', modified: 0 }
  return stats.isFile()
    ? { ...facts, kind: 'file', size: stats.size, executable: (stats.mode & 0o100) > 0 }
    : undefined
}

export async function survey(path: string, signal?: AbortSignal): Promise<Survey> {
  const found: Survey = { folder: localPath(path), entries: [], files: 0, bytes: 0, ignored: [] }

  async function walk(folder: string, prefix: string, inherited: Ignoring): Promise<void> {
    if (signal?.aborted) throw new Refusal('declined', {})
    const all = await readdir(folder, { withFileTypes: true }).catch(unreadable(folder))
    const ignoring = await inherited.withFilesIn(folder, (name) =>
      all.some((each) => each.name === name && !each.isDirectory()),
    )
    const names = all
      .filter((each) => !ignoring.ignores(each.name, each.isDirectory()))
      .map(({ name }) => name)
      .sort()
    const taken = new Set(names)
    for (const { name } of all) if (!taken.has(name)) found.ignored.push(prefix + name)
    checkUploadSize({
      files: Math.max(found.files, names.length, found.entries.length - found.files),
      bytes: found.bytes,
    })
    const entries = await Promise.all(
      names.map((name) => entryOf(join(folder, name), prefix + name).catch(unreadable(join(folder, name)))),
    )
    for (const entry of entries.filter((each) => each !== undefined)) {
      const name = entry.path.slice(prefix.length)
      found.entries.push(entry)
      found.bytes += entry.size
      if (entry.kind === 'folder') await walk(join(folder, name), `${entry.path}/`, ignoring.inside(name))
      else found.files++
    }
  }

  await walk(found.folder, '', await Ignoring.above(found.folder))
  checkUploadSize(found)
  // A folder's own time changes with the ignored files in it, which would make a new snapshot of the same content.
  const newest = found.entries.reduce((time, { modified }) => Math.max(time, modified), 0)
  for (const entry of found.entries) if (entry.kind === 'folder') entry.modified = newest
  if (found.files === 0) throw new Refusal('emptyFolder', { folder: found.folder }, 'folder')
  return found
}

export function summaryOf({ entries, ignored, ...rest }: Survey): FolderSummary {
  const parts = new Map<string, number>()
  for (const { path, size } of entries) {
    const top = path.replace(/\/.*/s, '/')
    parts.set(top, (parts.get(top) ?? 0) + size)
  }
  const leadsOut = ({ path, target = '' }: Entry) =>
    isAbsolute(target) || !staysInside(join(path, '..', target, 'x').split(sep).join('/'))
  return {
    ...rest,
    ignored: { count: ignored.length, first: ignored.slice(0, MOST_NAMED) },
    largest: [...parts]
      .map(([path, bytes]) => ({ path, bytes }))
      .filter(({ bytes }) => bytes > 0)
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, MOST_NAMED),
    outwardLinks: entries
      .filter((entry) => entry.kind === 'link' && leadsOut(entry))
      .slice(0, MOST_NAMED)
      .map(({ path }) => path),
  }
}
