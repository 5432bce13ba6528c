// What SSH runs for a client of a controller that has been moved to a node. Its argument names a member's key.
import { problemOf } from '../model/notices'
import { dataFolder } from '../transports/data-folder'
import { passThrough } from '../transports/gateway'
import { socketTo } from '../transports/socket-client'

const [key] = process.argv.slice(2)
if (key !== undefined) process.exit(1)
void socketTo(dataFolder()).catch(problemOf).then(passThrough)
