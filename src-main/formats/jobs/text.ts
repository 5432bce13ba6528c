import { description, type JobDescription } from '../../contract/submission'
import type { JobFileKind } from '../../model/job-file-notices'
import { Refusal } from '../../model/notices'
import { checkSweep } from '../../model/sweep'

const MAX_MIB: Record<JobFileKind, number> = { table: 10, script: 1, jobFile: 1 }

export function checkSize(text: string, kind: JobFileKind): void {
  const mib = MAX_MIB[kind]
  if (Buffer.byteLength(text) > mib * 1024 ** 2) throw new Refusal('textTooLarge', { kind, mib })
}

/** The text without a byte order mark and with LF line ends, which is how a shell needs a script. */
export function cleanText(text: string, kind: JobFileKind): string {
  if (kind === 'table' && text.startsWith('PK\x03\x04')) throw new Refusal('workbookNotCsv', {})
  checkSize(text, kind)
  const clean = text.replace(/^\uFEFF+/, '').replace(/\r\r?\n?/g, (end) => (end === '\r\r' ? '\n\n' : '\n'))
  const damage = clean.search(/[\0\uFFFD]/)
  if (damage >= 0) throw new Refusal('notUtf8', { kind, line: clean.slice(0, damage).split('\n').length })
  return clean
}

/** Adds the place to any refusal from `read`. */
export function onLine<T>(line: number, key: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof Refusal) || error.problem.code === 'onLine') throw error
    throw new Refusal('onLine', { line, key, why: error.problem })
  }
}

/** Applies the API's bounds while the line that gave these fields is still known. */
export function checked(fields: JobDescription): JobDescription {
  if (fields.sweep) checkSweep(fields.sweep)
  const [issue] = description.safeParse(fields).error?.issues ?? []
  if (!issue) return fields
  const [least, most] = issue.message.split('…')
  if (least && most) throw new Refusal('outOfRange', { least, most })
  throw new Refusal('badRequest', { field: '', detail: issue.message })
}
