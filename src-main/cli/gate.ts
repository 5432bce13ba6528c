// What SSH runs for a client of a controller that has been moved to a node. Its argument names a member's key.
import { problemOf } from '../model/notices'
import { dataFolder } from '../transports/data-folder'
import { passThrough } from '../transports/gateway'
import { connectionOver, socketAs, socketTo } from '../transports/socket-client'

/** What Labyard asks of every SSH server. */
const APP_COMMAND = 'exec sh'
const LOOK_FOR_CLIENT_MS = 1000

const [key] = process.argv.slice(2)
const asked = process.env.SSH_ORIGINAL_COMMAND ?? ''
const openSocket = () => (key === undefined ? socketTo(dataFolder()) : socketAs(key, dataFolder()))

// Without a terminal sshd sends no signal when its client goes away. It only exits, perhaps before this starts.
const { ppid } = process
setInterval(() => (process.ppid !== ppid || ppid === 1) && process.exit(1), LOOK_FOR_CLIENT_MS).unref()

if (key === undefined || asked === APP_COMMAND) void openSocket().catch(problemOf).then(passThrough)
else
  void import('./gate-commands').then(({ runAtGate }) =>
    runAtGate(asked, () => openSocket().then(connectionOver)),
  )
