// The controller without a window. It is an entry of its own so that client commands load no database.
import { outcomeOf } from '../contract/api'
import type { DataMethod } from '../contract/data'
import { inWords } from '../contract/words'
import { problemOf } from '../model/notices'
import { dataFolder } from '../transports/data-folder'
import { watchFaults } from '../transports/faults'
import { hostController } from '../transports/host'
import { answerUnattended } from '../transports/unattended'

function fail(error: unknown): never {
  console.error(`labyard: ${inWords(problemOf(error))}`)
  process.exit(1)
}

async function serve(): Promise<void> {
  watchFaults(dataFolder(), (error) => {
    console.error(error)
    process.exit(1)
  })
  const hosted = await hostController(dataFolder(), fail)
  // A disconnect means that the command which started this process is gone.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) {
    process.on(event, () => {
      hosted.stop()
      process.exit(0)
    })
  }
  console.error(`Labyard is serving ${dataFolder()} as process ${process.pid}`)
}

async function answer(request: string): Promise<void> {
  const { method, input } = JSON.parse(request) as { method: DataMethod; input: unknown }
  console.log(JSON.stringify(await outcomeOf(() => answerUnattended(dataFolder(), method, input))))
}

const [mode, request = ''] = process.argv.slice(2)
;(mode === '--answer' ? answer(request) : serve()).catch(fail)
