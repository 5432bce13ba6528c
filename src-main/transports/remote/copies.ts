// The lab's database and job files, on their way between this computer and a station.
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Backup } from '../../model/backups'
import { known } from '../../model/known'
import { STATION_FILES } from '../../model/station'
import type { Site } from '../../nodes/station/site'
import { syncFolder } from '../../store/archive-file'
import { archivesIn } from '../../store/archives'
import type { BackupShelf } from '../../store/backup-shelf'
import { copyDatabase, removeDatabase } from '../../store/copying'
import { reading } from '../../store/reading'
import { rehome, type Rehoming } from '../../store/rehoming'
import { uploadsWanted } from '../../store/restoring'
import { checkRoom } from '../../store/room'
import type { Remotes } from './remotes'

/** They share one round trip, and a broken link loses them all. */
const SNAPSHOTS_AT_ONCE = 16

const archiveIn = (dataFolder: string, id: string): string => join(dataFolder, 'archives', `${id}.tar`)

/** Sends the snapshots that it lacks, and a database with them if one is given. */
export async function sendFiles(site: Site, { dataFolder }: BackupShelf, database?: string): Promise<void> {
  const there = new Set(await site.ask('archives'))
  const ids = [...archivesIn(dataFolder)].filter((id) => !there.has(id))
  const files = new Map(ids.map((id) => [`${id}.tar`, archiveIn(dataFolder, id)]))
  if (database) files.set(STATION_FILES.database, database)
  if (files.size > 0) await site.ask('admit', await site.send(files, STATION_FILES.arriving))
}

/** The controller here must have stopped. What is sent is also this computer's first backup. */
export async function sendLab(site: Site, shelf: BackupShelf, rehoming: Rehoming): Promise<void> {
  const copy = shelf.partialIn(shelf.dataFolder)
  try {
    await copyDatabase(shelf.fileOf(await shelf.make('automatic')), copy, {
      spareBytes: 0,
      signal: shelf.signal,
    })
    rehome(copy, rehoming)
    await sendFiles(site, shelf, copy)
  } finally {
    await removeDatabase(copy)
  }
}

async function fetchSnapshots(site: Site, shelf: BackupShelf, ids: string[]): Promise<void> {
  const { dataFolder } = shelf
  const files = ids.map((id) => ({
    id,
    path: `${site.folder}/${STATION_FILES.data}/archives/${id}.tar`,
    as: shelf.partialIn(dataFolder),
  }))
  try {
    await site.fetch(files, () => checkRoom(dataFolder))
    for (const { id, as } of files) await rename(as, archiveIn(dataFolder, id))
  } finally {
    for (const { as } of files) await rm(as, { force: true })
  }
}

/** Brings the snapshots that are `wanted`, or all, and deletes those that the station has deleted. */
export async function fetchFiles(site: Site, shelf: BackupShelf, wanted?: string[]): Promise<void> {
  const { dataFolder } = shelf
  const [here, there] = [archivesIn(dataFolder), new Set(await site.ask('archives'))]
  for (const id of here) if (!there.has(id)) await rm(archiveIn(dataFolder, id))
  await mkdir(join(dataFolder, 'archives'), { recursive: true, mode: 0o700 })
  const lacking = [...new Set(wanted ?? there)].filter((id) => there.has(id) && !here.has(id))
  for (let at = 0; at < lacking.length; at += SNAPSHOTS_AT_ONCE)
    await fetchSnapshots(site, shelf, lacking.slice(at, at + SNAPSHOTS_AT_ONCE))
  await syncFolder(join(dataFolder, 'archives'))
}

/** Shelves the station's database, made ready for a controller on this computer. */
export function fetchDatabase(
  site: Site,
  shelf: BackupShelf,
  remotes: Remotes,
  entry?: Rehoming['entry'],
): Promise<Backup> {
  return shelf.receive(async (file) => {
    const path = await site.ask('snapshot')
    await site.fetch([{ path, as: file }])
    await site.files.delete([path])
    rehome(file, { wayTo: ({ name, ssh }) => remotes.wayTo(name, known(ssh ?? undefined)), entry })
  })
}

/** With the files of its unfinished jobs. */
export async function fetchBackup(site: Site, shelf: BackupShelf, remotes: Remotes): Promise<void> {
  const backup = await fetchDatabase(site, shelf, remotes)
  await fetchFiles(site, shelf, reading(shelf.fileOf(backup), uploadsWanted))
}
