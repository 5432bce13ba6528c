import { inWords } from '../contract/words'
import { checkFileSize } from '../model/file-size'
import { Refusal, type Notice } from '../model/notices'
import type { QueuePlan } from '../model/queues/config'
import type { Resources } from '../model/resources'
import { writeCapacity } from './hadoop/capacity/write'
import { writeFair } from './hadoop/fair/write'
import { lossesBetween } from './hadoop/losses'
import { readFile } from './hadoop/read-file'
import { documentText, type Written } from './hadoop/xml-writing'

/** Reads a capacity-scheduler.xml or fair-scheduler.xml into a valid plan, or throws a `Refusal`. */
export function importHadoop(text: string): {
  plan: QueuePlan
  format: 'capacity' | 'hadoop1' | 'fair'
  notices: Notice[]
} {
  checkFileSize(Buffer.byteLength(text))
  return readFile(text)
}

/** What a format cannot express is found by reading the file back, so no setting can go missing unnoticed. */
function withLosses({ lines, notices: own }: Written, plan: QueuePlan, total: Resources) {
  const notices = [...lossesBetween(plan, readFile(lines.join('\n')).plan, total), ...own]
  return { xml: documentText(notices.map(inWords), lines), notices }
}

/** `total` is what the unlabelled nodes offer. It converts shares that the format cannot state. */
export function exportHadoop(
  plan: QueuePlan,
  format: 'capacity' | 'fair',
  total: Resources,
): { xml: string; notices: Notice[] } {
  if (format === 'fair') return withLosses(writeFair(plan, total), plan, total)
  try {
    return withLosses(writeCapacity(plan, total, 'asStated'), plan, total)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    // A converted share can contradict a stated one, such as its parent's. Weights contradict nothing.
    return withLosses(writeCapacity(plan, total, 'asWeights'), plan, total)
  }
}
