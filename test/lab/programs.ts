import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** Looking more often would take CPU time from what is being waited for. */
const LOOK_MS = 100

export const isInstalled = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)))

/** The first truthy answer of `look`, for programs that announce nothing. `failure` gives the words for a time-out. */
export async function firstAnswer(look, seconds, failure) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(LOOK_MS)) {
    const answer = await look()
    if (answer) return answer
  }
  throw new Error(failure())
}
