import { mkdirSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { Controller } from '../controller/controller'
import type { Clock } from '../model/clock'
import type { Refusal } from '../model/notices'
import { AgentConnector } from '../nodes/agent-connector'
import type { Keychain } from '../nodes/ssh/keychain'
import { lockDataFolder } from '../store/lock'
import { Store } from '../store/store'
import { httpPost } from './http-post'
import { listen } from './socket-server'

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, work) {
    const timer = setTimeout(work, Math.max(0, milliseconds))
    return () => clearTimeout(timer)
  },
  soon: (work) => void setImmediate(work),
}

export interface HostedController {
  controller: Controller
  stop(): void
}

/** Runs a controller on a data folder, with real time, real nodes and a socket for the command line. */
export async function hostController(
  dataFolder: string,
  onFailure: (refusal: Refusal) => void,
  { clock = systemClock, keychain }: { clock?: Clock; keychain?: Keychain } = {},
): Promise<HostedController> {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
  const unlock = lockDataFolder(dataFolder)
  const store = new Store(join(dataFolder, 'labyard.sqlite'), {
    // One turn after the scheduling pass, so a job and its first attempt share a commit.
    defer: (commit) => setImmediate(() => setImmediate(commit)),
    onFailure,
  })
  const controller = new Controller({
    store,
    connector: new AgentConnector(dataFolder, keychain),
    data: { dataFolder },
    clock,
    random: Math.random,
    post: httpPost,
    host: { pid: process.pid, dataFolder, accountName: userInfo().username },
  })
  const stopListening = await listen(controller, dataFolder)
  return {
    controller,
    stop() {
      stopListening()
      controller.close()
      store.close()
      unlock()
    },
  }
}
