import { inWords } from '../contract/words'
import { problemOf } from '../model/notices'
import { watchFaults } from '../transports/faults'
import type { HostOptions } from '../transports/host'

export function fail(error: unknown): never {
  console.error(`labyard: ${inWords(problemOf(error))}`)
  process.exit(1)
}

/** Makes this process the data folder's controller. Returns the function that ends both. */
export async function serveFolder(dataFolder: string, options?: HostOptions): Promise<() => never> {
  watchFaults(dataFolder, (error) => {
    console.error(error)
    process.exit(1)
  })
  // A station's tasks each start this program, and need no controller.
  const { hostController } = await import('../transports/host')
  const hosted = await hostController(dataFolder, fail, options)
  const stop = () => {
    hosted.stop()
    process.exit(0)
  }
  // A disconnect means that the command which started this process is gone.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, stop)
  console.error(`Labyard is serving ${dataFolder} as process ${process.pid}`)
  return stop
}
