// What SSH runs for a client of a controller that has been moved to a node. Its argument names a member's key.
import { problemOf } from '../model/notices'
import { dataFolder } from '../transports/data-folder'
import { passThrough } from '../transports/gateway'
import { socketAs, socketTo } from '../transports/socket-client'

const [key] = process.argv.slice(2)
const socket = key === undefined ? socketTo(dataFolder()) : socketAs(key, dataFolder())
void socket.catch(problemOf).then(passThrough)
