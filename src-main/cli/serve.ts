// The controller without a window. It is an entry of its own so that client commands load no database.
import { inWords } from '../contract/words'
import { problemOf } from '../model/notices'
import { dataFolder } from '../transports/data-folder'
import { hostController } from '../transports/host'

function fail(error: unknown): never {
  console.error(`labyard: ${inWords(problemOf(error))}`)
  process.exit(1)
}

hostController(dataFolder(), fail).then((hosted) => {
  // A disconnect means that the command which started this process is gone.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) {
    process.on(event, () => {
      hosted.stop()
      process.exit(0)
    })
  }
  console.error(`Labyard is serving ${dataFolder()} as process ${process.pid}`)
}, fail)
