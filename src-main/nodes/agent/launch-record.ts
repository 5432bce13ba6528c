// resources/node/control.sh writes a line for each launch: the attempt's id, and the job's field as it was sent.
import type { Launch, LaunchOrder } from '../executor'

const LINE = /^\0*(\d{18}) (\d{1,15}) (\d{1,9}) (\d{1,15}) (\d{1,15}) (\S*) ([\d,]*) (\d{1,15})$/

export function jobFieldOf({ jobId, entry }: LaunchOrder): string {
  if (!entry) return String(jobId)
  const { position, submittedAt, editedAt, grant, startedAt } = entry
  return [jobId, position, submittedAt, editedAt, grant.cards, grant.cores, startedAt].join(' ')
}

/** A power cut may have left anything there. */
export function parseLaunch(line: string): Launch | undefined {
  const [, attemptId, jobId, position, submittedAt, editedAt, cards = '', cores = '', startedAt] =
    LINE.exec(line) ?? []
  if (attemptId === undefined) return undefined
  const listed = (text: string) => text.split(',').filter(Boolean)
  return {
    ...{ attemptId, jobId: Number(jobId), position: Number(position) },
    ...{ submittedAt: Number(submittedAt), editedAt: Number(editedAt), startedAt: Number(startedAt) },
    grant: { cards: listed(cards), cores: listed(cores).map(Number) },
  }
}
