// The program of a replay's thread. It is sent the history in batches, and then the question.
import { parentPort } from 'node:worker_threads'
import { outcomeOf } from '../../contract/api'
import type { PastStage, Question } from '../../controller/replay/replayer'
import { known } from '../../model/known'
import { compare } from './compare'

const port = known(parentPort)
const batches: PastStage[][] = []

port.on('message', (message: PastStage[] | Question) => {
  if (Array.isArray(message)) batches.push(message)
  else
    void outcomeOf(() => Promise.resolve(compare(batches.flat(), message))).then((outcome) =>
      port.postMessage(outcome),
    )
})
