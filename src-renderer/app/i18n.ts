import { createI18n, type MessageContext } from 'vue-i18n'
import { english } from '../../src-main/contract/words'
import { enrolmentStatement } from '../../src-main/contract/words/en/enrolment'
import { fileStateWords, retentionInWords } from '../../src-main/contract/words/en/files'
import { questionInWords, stepWords } from '../../src-main/contract/words/en/nodes'
import { protectionInWords } from '../../src-main/contract/words/en/protections'
import { moveStepWords } from '../../src-main/contract/words/en/station'
import type { Protection } from '../../src-main/model/protections'
import type { Notice } from '../../src-main/model/notices'
import type { Question } from '../../src-main/model/onboarding'
import type { Retention } from '../../src-main/model/retention'
import en from '../locales/en'

/** The catalogue that the window shares with the tray and the command line, as vue-i18n messages. */
const shared = {
  notices: Object.fromEntries(
    Object.entries(english).map(([code, words]) => [
      code,
      ({ named }: MessageContext) => words(named('params') as never),
    ]),
  ),
  question: ({ named }: MessageContext) => questionInWords(named('question') as Question),
  steps: stepWords,
  moveSteps: moveStepWords,
  enrolmentStatement: ({ named }: MessageContext) => enrolmentStatement(named('owner') as string),
  fileStates: fileStateWords,
  retention: ({ named }: MessageContext) => retentionInWords(named('rule') as Retention),
  protection: Object.fromEntries(
    (['subject', 'level', 'how'] as const).map((part) => [
      part,
      ({ named }: MessageContext) => protectionInWords(named('protection') as Protection)[part],
    ]),
  ),
}

export const i18n = createI18n({
  legacy: false,
  locale: 'en',
  messages: { en: { ...en, ...shared } },
  // A missing message is a bug, which the window tests catch as a page error.
  missing(_locale, key) {
    reportError(new Error(`No message for ${key}`))
  },
})

export const { t } = i18n.global
export const say = ({ code, params }: Notice): string => t(`notices.${code}`, { params })

export function formatMoment(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString()
  return (isToday ? timeFormat : dateFormat).format(time)
}
const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' })
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
