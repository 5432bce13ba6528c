import { splitList } from '../../../src-main/model/names'
import * as config from '../../../src-main/model/queues/config'
import { formatAmounts, formatMeasure, parseAmounts } from '../../../src-main/model/queues/notation'
import {
  exactDuration,
  exactMemory,
  parseDuration,
  parseInteger,
  parseMemory,
  parseNumber,
} from '../../../src-main/model/units'
import { t } from '../../app/i18n'

/** How a setting is written, in a field and in the summary of changes. One without `parse` has its own control. */
export interface Codec<Value> {
  format(value: Value): string
  parse?(text: string): Value
  choices?: readonly Value[]
}

const number = { format: String, parse: parseNumber }
export const count = { format: String, parse: parseInteger }
const percent = {
  format: (value: number) => `${value}%`,
  parse: (text: string) => parseNumber(text.replace(/\s*%$/, '')),
}
const duration = {
  format: exactDuration,
  parse: (text: string) => (/^0+\s*s?$/.test(text) ? 0 : parseDuration(text)),
}
const choice = <Value>(choices: readonly Value[]): Codec<Value> => ({
  choices,
  format: (value) => t(`queueChoices.${String(value)}`),
})
const yesOrNo = choice([true, false])
const listOr = (texts: string[]) => texts.join(', ') || t('queueChoices.none')
const names = {
  format: listOr,
  parse: (text: string) => (text.toLowerCase() === t('queueChoices.none') ? [] : splitList(text)),
}

function orNull<Value>(word: string, codec: Required<Omit<Codec<Value>, 'choices'>>): Codec<Value | null> {
  return {
    format: (value) => (value === null ? t(`queueChoices.${word}`) : codec.format(value)),
    parse: (text) => (text.toLowerCase() === t(`queueChoices.${word}`) ? null : codec.parse(text)),
  }
}

const acl: Codec<config.Acl> = {
  format: ({ everyone, members, groups }) =>
    everyone
      ? t('access.everyoneChip')
      : [...members, ...groups.map((name) => t('access.groupChip', { name }))].join(', ') ||
        t('queueChoices.nobody'),
}
const limits: Codec<config.JobLimits> = {
  format: (values) =>
    listOr(
      config.JOB_LIMITS.flatMap((key) =>
        values[key] === undefined ? [] : `${t(`queueSettings.${key}`)} ${values[key]}`,
      ),
    ),
}
const weights: Codec<config.Inherited['memberWeights']> = {
  format: (entries) => listOr(entries.map(({ member, weight }) => `${member}=${weight}`)),
  parse: (text) =>
    names.parse(text).map((entry) => ({
      member: entry.replace(/\s*=.*/, ''),
      weight: parseNumber(entry.replace(/.*=\s*/, '')),
    })),
}

type Codecs<Settings> = { [Key in keyof Settings]-?: Codec<Exclude<Settings[Key], undefined>> }

export const QUEUE_CODECS: Codecs<Omit<config.QueueConfig, 'children'>> = {
  name: { format: String },
  guarantee: { format: formatMeasure },
  maximum: { format: formatMeasure },
  labelShares: {
    format: (shares) =>
      listOr(
        shares.map(
          (share) => `${share.label} ${formatMeasure(share.guarantee)}–${formatMeasure(share.maximum)}`,
        ),
      ),
  },
  minimum: { format: formatAmounts, parse: parseAmounts },
  allowUnassigned: yesOrNo,
  priority: count,
  stopped: yesOrNo,
  submitAcl: acl,
  adminAcl: acl,
  limits,
  memberLimits: limits,
  ordering: choice(config.ORDERINGS),
  childOrder: choice(config.CHILD_ORDERS),
  sliceSeconds: duration,
  priorities: yesOrNo,
  maxPriority: orNull('none', count),
  memberMinimumPercent: percent,
  memberFactor: orNull('none', number),
  memberWeights: weights,
  driverPercent: percent,
  preemptible: choice(config.PREEMPTIBLE),
  warningSignal: { choices: config.WARNING_SIGNALS, format: String },
  graceSeconds: duration,
  guaranteeTimeoutSeconds: orNull('never', duration),
  fairShareTimeoutSeconds: orNull('never', duration),
  fairShareThresholdPercent: percent,
  strictMemory: yesOrNo,
  virtualMemoryRatio: orNull('none', {
    format: String,
    parse: (text) =>
      text.toLowerCase() === t('queueChoices.on') ? config.USUAL_VIRTUAL_RATIO : parseNumber(text),
  }),
  logLimitMiB: { format: exactMemory, parse: parseMemory },
  labels: orNull('all', names),
  defaultLabel: { format: (label) => listOr([label]), parse: (text) => names.parse(text).join() },
}

export const LAB_CODECS: Codecs<Omit<config.QueuePlan, 'root'>> = {
  defaultQueue: { format: String },
  rules: {
    format: (rules) =>
      listOr(
        rules.map(
          ({ match, name, queue }) =>
            `${t(`queueChoices.${match}`)} ${name} → ${queue ?? t('queues.refuse')}`,
        ),
      ),
  },
  rulesOverride: yesOrNo,
  compareBy: choice(['dominant', 'memory']),
  allocationUnitMiB: orNull('none', { format: exactMemory, parse: parseMemory }),
  tolerancePercent: percent,
  sharedLabels: names,
  sharedJobLimit: {
    format: (limit) => (limit ? t(`queues.sharedLimit.${limit.form}`, { ...limit }) : t('queueChoices.none')),
  },
  namedLimits: {
    format: (entries) => listOr(entries.map((entry) => `${entry.member} (${limits.format(entry)})`)),
  },
}
