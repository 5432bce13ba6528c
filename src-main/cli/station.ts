// The program on a node that the controller has been moved to. It serves, or does one task for the admin's computer.
import { dirname } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { outcomeOf } from '../contract/api'
import type { StationTasks } from '../model/station'
import { StationFolder } from '../transports/station/folder'
import { stationTasks } from '../transports/station/tasks'
import { fail, serveFolder } from './serving'

const LOOK_MS = 250

const folder = new StationFolder(dirname(__dirname))
const duty = () => folder.dutyOf(__dirname)

/** Whenever it ends, its keeper starts whichever program is installed by then. */
async function serve(): Promise<void> {
  while (duty() === 'wait') await sleep(LOOK_MS)
  if (duty() === 'absent') return
  const stop = await serveFolder(folder.data, { station: folder.station })
  while (duty() === 'serve') await sleep(LOOK_MS)
  stop()
}

async function answer(task: keyof StationTasks): Promise<void> {
  const input = (await json(process.stdin)) as never
  const outcome = await outcomeOf(() => stationTasks(folder, __dirname)[task](input))
  process.stdout.write(`\n${JSON.stringify(outcome)}\n`, () => process.exit())
}

const [task] = process.argv.slice(2) as [keyof StationTasks | 'serve']
;(task === 'serve' ? serve() : answer(task)).catch(fail)
