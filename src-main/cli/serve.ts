// The controller without a window. It is an entry of its own so that client commands load no database.
import { outcomeOf, resultOf } from '../contract/api'
import { isComputerMethod } from '../contract/computer'
import type { DataMethod } from '../contract/data'
import { dataFolder } from '../transports/data-folder'
import { hostController } from '../transports/host'
import { answerUnattended } from '../transports/unattended'
import { fail, serveFolder } from './serving'

/** Moving a controller needs one, for as long as that takes. */
async function answerHosted(method: string, input: unknown): Promise<unknown> {
  const hosted = await hostController(dataFolder(), fail)
  const session = hosted.controller.openSession({ kind: 'owner' })
  // Only a call shows whether a controller elsewhere answers.
  if (method === 'computer.status') await session.request('lab.status', {})
  const outcome = await session.request(method, input)
  hosted.stop()
  return resultOf(outcome)
}

async function answer(request: string): Promise<void> {
  const { method, input } = JSON.parse(request) as { method: string; input: unknown }
  const outcome = await outcomeOf(() =>
    isComputerMethod(method)
      ? answerHosted(method, input)
      : answerUnattended(dataFolder(), method as DataMethod, input),
  )
  process.stdout.write(`${JSON.stringify(outcome)}\n`, () => process.exit())
}

const [mode, request = ''] = process.argv.slice(2)
;(mode === '--answer' ? answer(request) : serveFolder(dataFolder())).catch(fail)
