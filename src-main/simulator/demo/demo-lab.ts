import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { Controller, type Actor, type Session } from '../../controller/controller'
import type { Clock } from '../../model/clock'
import { DAY_MS } from '../../model/retention'
import { MINUTE_MS, TIERS } from '../../model/use-series'
import { Store } from '../../store/store'
import { ThreadReplayer } from '../replay/thread-replayer'
import { Arrivals } from './arrivals'
import { FastClock } from './fast-clock'
import { ERRANDS, RESEARCH } from './habits'
import { MACHINES, pretendRecord } from './machines'
import { noise } from './noise'
import { foundLab } from './people'
import { PretendConnector } from './pretend-connector'
import { NO_BACKUPS, refusing, withinDemo } from './refusals'

const PAST_MS = 7 * DAY_MS
/** How long before the visitor comes everyone submits something, so that the lab is busy whatever the hour. */
const RUSH_MS = 8 * MINUTE_MS

export interface DemoLab {
  openSession(actor: Actor): Session
  close(): void
}

/** Each stretch of the past is polled once for each point that its charts keep. */
async function runPast(clock: FastClock, present: number, until: number): Promise<void> {
  const [minutes, tens, hours] = TIERS
  await clock.runUntil(present - tens.kept * MINUTE_MS, hours.step * MINUTE_MS)
  await clock.runUntil(present - minutes.kept * MINUTE_MS, tens.step * MINUTE_MS)
  await clock.runUntil(until, minutes.step * MINUTE_MS)
}

/** The real controller over machines that run nothing. It has lived through a week, and goes on by `realClock`. */
export async function openDemoLab(realClock: Clock): Promise<DemoLab> {
  const present = realClock.now()
  const clock = new FastClock(present - PAST_MS)
  let draws = 0
  const random = () => noise(draws++)
  // The database is in memory. This is made only if a pipeline has something to hand from one stage to the next.
  const folder = join(tmpdir(), `labyard-demo-${randomUUID()}`)
  const store = new Store(
    ':memory:',
    { defer: (commit) => clock.soon(commit), onFailure: console.error },
    folder,
  )
  for (const [name, build] of Object.entries(MACHINES)) store.saveNode(pretendRecord(name, build))
  const connector = new PretendConnector(clock.exact)
  const replayer = new ThreadReplayer()
  const controller = new Controller({
    ...{ store, connector, clock, random, replayer, data: NO_BACKUPS, post: refusing('webhooks') },
    host: { pid: process.pid, dataFolder: '', accountName: 'visitor', version, isDemo: true },
  })

  const arrivals = new Arrivals(await foundLab(controller), clock.exact, random)
  arrivals.begin(RESEARCH)
  await runPast(clock, present, present - RUSH_MS)
  arrivals.begin([...RESEARCH, ...ERRANDS])
  await runPast(clock, present, realClock.now())
  clock.handOver(realClock)

  return {
    openSession: (actor) => withinDemo(controller.openSession(actor)),
    close() {
      arrivals.close()
      replayer.stop()
      connector.switchOff()
      controller.close()
      store.close()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
