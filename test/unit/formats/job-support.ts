import { inWords } from '../../../src-main/contract/words'
import { Refusal } from '../../../src-main/model/notices'

/** The words of the refusal that `read` throws. */
export function refusalFrom(read) {
  try {
    return `accepted as ${JSON.stringify(read())}`
  } catch (error) {
    if (error instanceof Refusal) return inWords(error.problem)
    throw error
  }
}
