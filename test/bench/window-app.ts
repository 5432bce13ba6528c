// The real app, but with pretend nodes that already run the tasks in BENCH_TASKS. It notes when its main process stalls.
import { readFileSync } from 'node:fs'
import { startDesktopApp } from '../../src-main/desktop/app'
import { PretendConnector } from '../../src-main/simulator/demo/pretend-connector'
import { dataFolder } from '../../src-main/transports/data-folder'
import { systemClock } from '../../src-main/transports/host'

const LOOK_MS = 4

const connector = new PretendConnector(systemClock)
for (const order of JSON.parse(readFileSync(process.env.BENCH_TASKS, 'utf8')))
  connector.node(order.env.LABYARD_NODE).launch(order)

let [lookedAt, longest] = [undefined, 0]
setInterval(() => {
  const now = performance.now()
  longest = Math.max(longest, now - (lookedAt ?? now))
  lookedAt = now
}, LOOK_MS)
/** The longest since it was last asked. */
globalThis.takeStall = () => [longest, (longest = 0)][0]

startDesktopApp(dataFolder(), { connector })
