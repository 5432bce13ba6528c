import type { QueueConfig, QueuePlan, Rule } from '../../../model/queues/config'
import { isLeaf, listQueues } from '../../../model/queues/tree'
import type { Reading } from '../reading'
import {
  alwaysDecides,
  forEveryone,
  fromRoot,
  isTemplate,
  liveRules,
  USUAL_DEFAULT,
  usualDefault,
} from '../targets'
import { flag } from '../values'
import { lineOf, type Element } from '../xml-reading'
import { element } from '../xml-writing'
import { Elements, ignoreOtherAttributes, nameOf } from './elements'

type Placement = Pick<QueuePlan, 'rules' | 'rulesOverride'>

const RULE_TARGETS = new Map([
  ['user', 'root.%user'],
  ['primaryGroup', 'root.%primary_group'],
  ['secondaryGroupExistingQueue', 'root.%secondary_group'],
])
const MAY_CREATE = ['specified', 'user', 'primaryGroup', 'nestedUserQueue']

function simpleTarget(rule: Element): string | undefined {
  if (nameOf(rule) !== 'default') return RULE_TARGETS.get(nameOf(rule))
  return fromRoot(rule.getAttribute('queue')?.trim() || USUAL_DEFAULT)
}

/** Null refuses the job. Undefined is for `specified`, and for a rule that Labyard cannot state. */
function targetOf(rule: Element, key: string, reading: Reading): string | null | undefined {
  const name = nameOf(rule)
  const inside = new Elements(rule, key, reading)
  const inner = name === 'nestedUserQueue' ? inside.takeLast('rule') : undefined
  inside.ignoreRest()
  ignoreOtherAttributes(rule, ['name', 'create', 'queue'], key, reading)
  if (
    MAY_CREATE.includes(name) &&
    flag({ key, value: rule.getAttribute('create') ?? 'true', line: lineOf(rule) })
  ) {
    reading.ignore(`queue creation by ${key}`, 'createsQueues')
  }
  if (!inner) return name === 'reject' ? null : simpleTarget(rule)
  const parent = simpleTarget(inner)
  return parent && `${parent}.%user`
}

export function readPlacement(policy: Element | undefined, root: QueueConfig, reading: Reading): Placement {
  // Without a policy, Hadoop sends a job that names no queue to the queue named after its member.
  if (!policy) return { rules: [forEveryone('root.%user')], rulesOverride: false }

  const queues = listQueues(root)
  const leaves = new Set(queues.filter(isLeaf).map(({ path }) => path))
  const inside = new Elements(policy, '<queuePlacementPolicy>', reading)
  const rules: Rule[] = []
  let specified: { key: string; rulesBefore: number } | undefined
  let isDecided = false
  for (const [index, rule] of inside.takeAll('rule').entries()) {
    const key = `rule ${index + 1} (${nameOf(rule)}) in <queuePlacementPolicy>`
    if (isDecided) {
      reading.ignore(key, 'ruleNotReached')
      continue
    }
    const target = targetOf(rule, key, reading)
    if (nameOf(rule) === 'specified') specified ??= { key, rulesBefore: rules.length }
    else if (target === undefined) reading.ignore(key, 'ruleNotExpressible')
    else if (target !== null && !isTemplate(target) && !leaves.has(target))
      reading.ignore(key, 'createsQueues')
    else {
      isDecided = !isTemplate(target)
      // After its rules, Labyard tries the queue that was asked for and then the default, so that needs no rule.
      const isImplied = isDecided && specified && target === usualDefault(queues)?.path
      if (!isImplied) rules.push(forEveryone(target))
    }
  }
  inside.ignoreRest()

  // The queue that a job names comes before all of Labyard's rules, or after them all.
  const rulesOverride = specified?.rulesBefore !== 0
  if (specified && rulesOverride && specified.rulesBefore < rules.length)
    reading.ignore(specified.key, 'ruleNotExpressible')
  return { rules, rulesOverride }
}

const rule = (name: string, more: Record<string, string> = {}, inner?: string[]): string[] =>
  element('rule', { name, ...more }, inner)
const EXISTING = { create: 'false' }

function simpleRule(target: string): string[] | undefined {
  if (!isTemplate(target)) return rule('default', { queue: target })
  const [name] = [...RULE_TARGETS].find(([, known]) => known === target) ?? []
  return name === undefined ? undefined : rule(name, EXISTING)
}

/** No lines where the format has no such rule. */
function ruleLines({ match, queue }: Rule): string[] {
  if (match !== 'everyone') return []
  if (queue === null) return rule('reject')
  const target = fromRoot(queue)
  const inner = target.endsWith('.%user') ? simpleRule(target.slice(0, -'.%user'.length)) : undefined
  return simpleRule(target) ?? (inner ? rule('nestedUserQueue', EXISTING, inner) : [])
}

export function placementLines(plan: QueuePlan): string[] {
  const rules = liveRules(plan)
  const [lines, specified] = [rules.flatMap(ruleLines), rule('specified', EXISTING)]
  const isDecided = rules.some(alwaysDecides)
  const ordered = plan.rulesOverride ? [...lines, ...(isDecided ? [] : specified)] : [...specified, ...lines]
  return element('queuePlacementPolicy', {}, [
    ...ordered,
    ...(isDecided ? [] : ruleLines(forEveryone(plan.defaultQueue))),
  ])
}
