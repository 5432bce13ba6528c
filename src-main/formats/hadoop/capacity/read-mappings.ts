import type { QueuePlan, Rule } from '../../../model/queues/config'
import { listQueues } from '../../../model/queues/tree'
import { refuseOver, type Reading } from '../reading'
import { forEveryone, isTemplate, pathFinder, usualDefault } from '../targets'
import { badValue, choice, commaList, flag, type Entry } from '../values'
import { YARN } from './keys'
import type { Properties } from './properties'

/** A rule as the file has it. `otherwise` is what happens when its queue does not exist: null refuses the job. */
interface Mapping {
  rule: Rule
  source: Entry
  otherwise?: string | null
  creates?: boolean
}

const POLICY_TARGETS = new Map([
  ['user', '%user'],
  ['primaryGroup', '%primary_group'],
  ['secondaryGroup', '%secondary_group'],
  ['primaryGroupUser', '%primary_group.%user'],
  ['secondaryGroupUser', '%secondary_group.%user'],
])

function plainMappings(entry: Entry): Mapping[] {
  return commaList(entry.value).map((text) => {
    const [kind, name, queue, extra] = text.split(':').map((part) => part.trim())
    if ((kind !== 'u' && kind !== 'g') || !name || !queue || extra !== undefined)
      throw badValue({ ...entry, value: text }, 'mapping')
    const rule: Rule =
      kind === 'u' && name === '%user'
        ? forEveryone(queue)
        : { match: kind === 'u' ? 'member' : 'group', name, queue }
    return { rule, source: { ...entry, key: `${text} in ${entry.key}` } }
  })
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null

function jsonRules(entry: Entry): Record<string, unknown>[] {
  let parsed: unknown
  try {
    parsed = JSON.parse(entry.value)
  } catch {
    throw badValue(entry, 'jsonRules')
  }
  const rules: unknown = isRecord(parsed) && parsed.rules
  if (!Array.isArray(rules) || !rules.every(isRecord)) throw badValue(entry, 'jsonRules')
  return rules
}

function jsonTarget(json: Record<string, unknown>, defaultQueue: string): string | null | undefined {
  const { policy, customPlacement, parentQueue } = json
  if (policy === 'reject') return null
  if (policy === 'defaultQueue') return defaultQueue
  if (policy === 'custom' && typeof customPlacement === 'string')
    return customPlacement.replaceAll('%default', () => defaultQueue)
  const target = typeof policy === 'string' ? POLICY_TARGETS.get(policy) : undefined
  return target && typeof parentQueue === 'string' ? `${parentQueue}.${target}` : target
}

function jsonMappings(entry: Entry, plan: QueuePlan, usual: string, reading: Reading): Mapping[] {
  let defaultQueue = usual
  return jsonRules(entry).flatMap((json, index): Mapping[] => {
    const { type, matches, policy, value, fallbackResult } = json
    const source = { ...entry, key: `rule ${index + 1} in ${entry.key}` }
    const isForEveryone = type === 'user' && matches === '*'
    if (isForEveryone && policy === 'specified' && index === 0 && (fallbackResult ?? 'skip') === 'skip') {
      plan.rulesOverride = false
      return []
    }
    if (isForEveryone && policy === 'setDefaultQueue' && typeof value === 'string') {
      defaultQueue = value
      return []
    }
    const queue = jsonTarget(json, defaultQueue)
    const isForName = (type === 'user' || type === 'group') && typeof matches === 'string' && matches !== '*'
    if (queue === undefined || !(isForEveryone || isForName)) {
      reading.ignore(source.key, 'ruleNotExpressible')
      return []
    }
    const rule: Rule = isForName
      ? { match: type === 'user' ? 'member' : 'group', name: matches, queue }
      : forEveryone(queue)
    const otherwise =
      fallbackResult === 'skip' ? undefined : fallbackResult === 'reject' ? null : defaultQueue
    return [{ rule, source, otherwise, creates: json.create === true }]
  })
}

/** The paths of the queues that would create their children on demand. */
function creatingParents(properties: Properties): Set<string> {
  const starts = properties.keys.map((key) =>
    key.slice(0, Math.max(0, key.search(/\.auto-(create-child-queue|queue-creation-v2)\.enabled$/))),
  )
  return new Set(starts.filter((start) => start.startsWith(YARN)).map((start) => start.slice(YARN.length)))
}

export function readMappings(plan: QueuePlan, properties: Properties, reading: Reading): void {
  reading.setter(plan)('rulesOverride', properties.take(`${YARN}queue-mappings-override.enable`), flag)
  const format = properties.take(`${YARN}mapping-rule-format`)
  const isJson = format !== undefined && choice(format, { legacy: false, json: true })
  const [plain, json] = ['queue-mappings', 'mapping-rule-json'].map((key) => properties.take(YARN + key))
  const [entry, unused] = isJson ? [json, plain] : [plain, json]
  if (unused) reading.ignore(unused.key, 'otherMappingFormat')
  if (!entry) return

  const queues = listQueues(plan.root)
  const [pathOf, paths, creating] = [
    pathFinder(queues),
    new Set(queues.map(({ path }) => path)),
    creatingParents(properties),
  ]
  const mappings = isJson
    ? jsonMappings(entry, plan, usualDefault(queues)?.path ?? '', reading)
    : plainMappings(entry)
  refuseOver('rules', mappings.length)
  for (const { rule, source, otherwise, creates } of mappings) {
    const add = (queue: string | null) => {
      reading.locate('', `rules.${plan.rules.length}`, source)
      plan.rules.push({ ...rule, queue })
    }
    const target = rule.queue && pathOf(rule.queue)
    if (target && /%(?!user|primary_group|secondary_group)/.test(target)) {
      reading.ignore(source.key, 'ruleNotExpressible')
      continue
    }
    const wouldBeCreated =
      target !== null &&
      !paths.has(target) &&
      (creates || creating.has(target.slice(0, target.lastIndexOf('.'))))
    if (wouldBeCreated)
      reading.ignore(isTemplate(target) ? `queue creation by ${source.key}` : source.key, 'createsQueues')
    if (isTemplate(target) || !wouldBeCreated) add(target)
    if (otherwise !== undefined && (isTemplate(target) || wouldBeCreated)) add(otherwise && pathOf(otherwise))
  }
}
