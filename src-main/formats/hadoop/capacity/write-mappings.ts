import type { QueuePlan, Rule } from '../../../model/queues/config'
import { listQueues } from '../../../model/queues/tree'
import { isPlainName } from '../acl'
import { alwaysDecides, forEveryone, liveRules, usualDefault } from '../targets'
import { isLiteralName } from '../values'
import { YARN } from './keys'
import type { Property } from './write'

const fitsPlainForm = ({ match, name, queue }: Rule): boolean =>
  queue !== null && !/[,:]/.test(queue) && (match === 'everyone' || (isPlainName(name) && !/[:%]/.test(name)))

const plainText = ({ match, name, queue }: Rule): string =>
  `${match === 'group' ? 'g' : 'u'}:${match === 'everyone' ? '%user' : name}:${queue}`

function jsonRule({ match, name, queue }: Rule) {
  return {
    type: match === 'group' ? 'group' : 'user',
    matches: match === 'everyone' ? '*' : name,
    ...(queue === null ? { policy: 'reject' } : { policy: 'custom', customPlacement: queue }),
    fallbackResult: 'skip',
    create: false,
  }
}

export function mappingProperties(plan: QueuePlan): Property[] {
  const rules = liveRules(plan).filter(({ match, name }) => match === 'everyone' || isLiteralName(name))
  const overrides = plan.rulesOverride && rules.length > 0
  // The format has no default queue to choose, but a last rule does the same as long as it overrides nothing.
  const hasOwnDefault = plan.defaultQueue !== usualDefault(listQueues(plan.root))?.path
  if (hasOwnDefault && !overrides && !rules.some(alwaysDecides)) rules.push(forEveryone(plan.defaultQueue))
  if (rules.length === 0) return []

  const override: Property = [`${YARN}queue-mappings-override.enable`, overrides]
  if (rules.every(fitsPlainForm)) return [[`${YARN}queue-mappings`, rules.map(plainText).join(',')], override]
  const json = JSON.stringify({ rules: rules.map(jsonRule) })
  return [[`${YARN}mapping-rule-format`, 'json'], [`${YARN}mapping-rule-json`, json], override]
}
