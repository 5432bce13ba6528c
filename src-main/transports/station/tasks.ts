import { existsSync, statSync } from 'node:fs'
import { mkdir, open, rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { nodePath } from '../../model/node'
import { problemOf, Refusal } from '../../model/notices'
import { STATION_FILES, stationPaths, type StationTasks } from '../../model/station'
import { lastLine } from '../../nodes/agent/channel'
import { KEEPER_SCRIPT } from '../../nodes/agent/scripts'
import { NodeLogins } from '../../nodes/node-logins'
import { OwnKey } from '../../nodes/ssh/keys'
import { Turns } from '../../nodes/turns'
import { syncFolder } from '../../store/archive-file'
import { archivesIn } from '../../store/archives'
import { namesIn } from '../../store/backup-shelf'
import { copyDatabase, removeDatabase } from '../../store/copying'
import { lockDataFolder } from '../../store/lock'
import { replaceFile } from '../replace-file'
import { connectTo } from '../socket-client'
import type { StationFolder } from './folder'
import { reach } from './reach'
import { STARTERS } from './starters'

/** Time enough to copy a large database over a slow link. */
const PAUSE_MS = 15 * 60_000
/** A start may include a backup and a migration. */
const PATIENCE_MS = 120_000
const LOOK_MS = 50
const LOGINS_AT_ONCE = 32

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`
const failed = (detail: string) => new Refusal('stationFailed', { detail })

async function until(isDone: () => boolean | Promise<boolean>, otherwise: () => string): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !(await isDone()); await sleep(LOOK_MS))
    if (Date.now() > deadline) throw failed(otherwise())
}

/** `program` is the folder of the copy that is running. */
export function stationTasks(folder: StationFolder, program: string): StationTasks {
  const { path, data } = folder
  const starter = () => STARTERS[folder.station.startsBy]

  function hasStopped(): boolean {
    try {
      lockDataFolder(data)()
      return true
    } catch (error) {
      if (problemOf(error).code === 'controllerRunning') return false
      throw error
    }
  }

  async function stop(pauseUntil: number): Promise<void> {
    await replaceFile(folder.pauseFile, String(pauseUntil))
    // One that has just found no pause is about to take the lock.
    await sleep(2 * LOOK_MS)
    await until(hasStopped, () => 'the controller does not stop')
  }

  async function answers(): Promise<boolean> {
    const client = await connectTo(data).catch(() => undefined)
    const status = await client?.call('lab.status', {}).catch(() => undefined)
    client?.close()
    return status !== undefined
  }

  return {
    async install({ station, runtime }) {
      await mkdir(join(data, 'archives'), { recursive: true, mode: 0o700 })
      // This also proves that SQLite loads here, before anything depends on it.
      const isRunning = !hasStopped()
      const publicKey = new OwnKey(data).publicKey()
      for (const each of stationPaths(station))
        await mkdir(nodePath(each, homedir()), { recursive: true, mode: 0o700 })
      await replaceFile(folder.stationFile, JSON.stringify(station))
      await replaceFile(join(path, 'keep'), KEEPER_SCRIPT)
      // Members' commands that are under way still load parts of the program before this one.
      const inUse = (name: string) =>
        join(path, name) === program ||
        runtime.startsWith(join(path, name, '/')) ||
        folder.dutyOf(join(path, name)) !== 'absent'
      const unused = namesIn(path).filter((name) => /^(program|runtime)-/.test(name) && !inUse(name))

      const lines = [
        'unset NODE_OPTIONS',
        `export LABYARD_HOME=${data}`,
        'entry=$1 && shift',
        `exec ${quoted(runtime)} "${program}/$entry.cjs" "$@"`,
      ]
      await replaceFile(folder.launcher, `${lines.join('\n')}\n`)
      if (isRunning) await stop(Math.max(folder.pausedUntil, Date.now() + PATIENCE_MS))
      for (const name of unused) await rm(join(path, name), { recursive: true })
      return publicKey
    },

    reach(nodes) {
      const [{ client }, { station }, turns] = [
        new NodeLogins(data, undefined),
        folder,
        new Turns(LOGINS_AT_ONCE),
      ]
      return Promise.all(
        nodes.map(async ({ name, to }) => {
          const endTurn = await turns.take()
          return reach(client, station, name, to).finally(endTurn)
        }),
      )
    },

    archives: () => Promise.resolve([...archivesIn(data)]),

    async admit(sizes) {
      for (const [name, size] of Object.entries(sizes)) {
        const file = join(path, STATION_FILES.arriving, basename(name))
        if (statSync(file, { throwIfNoEntry: false })?.size !== size)
          throw failed(`${name} did not arrive whole`)
        const handle = await open(file, 'r+')
        await handle.sync().finally(() => handle.close())
        await rename(file, join(data, name === STATION_FILES.database ? '' : 'archives', basename(name)))
      }
      for (const each of [join(data, 'archives'), data]) await syncFolder(each)
    },

    register: () => Promise.resolve(starter().register(folder.station)),

    async start() {
      const incoming = join(data, STATION_FILES.database)
      if (existsSync(incoming) && !existsSync(folder.database)) {
        await rename(incoming, folder.database)
        await syncFolder(data)
      }
      await rm(folder.pauseFile, { force: true })
      await rm(join(path, 'log'), { force: true })
      starter().start(folder.station)
      const complaint = () => /^labyard: (.*)/m.exec(folder.lastOutput)?.[1]
      await until(
        async () => complaint() !== undefined || (await answers()),
        () => lastLine(folder.lastOutput) || 'the controller does not start',
      )
      const detail = complaint()
      if (detail && !(await answers())) throw failed(detail)
    },

    async snapshot() {
      const copy = join(path, 'outgoing.sqlite')
      await removeDatabase(copy)
      await copyDatabase(folder.database, copy, { spareBytes: 0, signal: new AbortController().signal })
      return copy
    },

    pause: () => stop(Date.now() + PAUSE_MS),

    async retire() {
      if (folder.pausedUntil < Date.now() + PATIENCE_MS || !hasStopped())
        throw failed('the controller has started again meanwhile')
      await stop(Infinity)
    },

    async dismiss() {
      await stop(Infinity)
      starter().unregister(folder.station)
      await rm(new OwnKey(data).file, { force: true })
      const rest = namesIn(path).filter((name) => ![STATION_FILES.data, 'run'].includes(name))
      // The launcher goes first, since it is what says that there is a station to dismiss.
      for (const name of ['run', ...rest]) await rm(join(path, name), { recursive: true, force: true })
    },
  }
}
