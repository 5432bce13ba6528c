import type { UseKind } from '../../../model/use-kind'
import type { UseErrors } from '../../../model/use-notices'
import type { Words } from '../catalogue'

export const useErrors: Words<UseErrors> = {
  badDate: ({ text }) => `"${text}" is not a date. Write year, month and day, like 2026-03-31.`,
  periodBackwards: ({ from, to }) => `The period starts on ${from}, which is after its last day, ${to}.`,
}

export const kindWords: Record<UseKind, string> = {
  cpu: 'CPU heavy',
  memory: 'Memory heavy',
  gpu: 'GPU heavy',
  io: 'I/O heavy',
  light: 'Light',
}
