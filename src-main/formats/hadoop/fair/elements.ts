import type { IgnoredBecause } from '../../../model/format-notices'
import { Refusal } from '../../../model/notices'
import type { Reading } from '../reading'
import type { Entry } from '../values'
import { childrenOf, isInclude, lineOf, textOf, type Element } from '../xml-reading'

const OLD_NAMES = new Map([
  ['pool', 'queue'],
  ['schedulingMode', 'schedulingPolicy'],
  ['defaultQueueSchedulingMode', 'defaultQueueSchedulingPolicy'],
])

const UNUSED = new Map<string, IgnoredBecause>([
  ['maxChildResources', 'createsQueues'],
  ...[
    'maxContainerAllocation',
    'reservation',
    'aclAdministerReservations',
    'aclListReservations',
    'aclSubmitReservations',
  ]
    .concat('reservation-agent', 'reservation-policy', 'reservation-planner')
    .map((name) => [name, 'noSuchSetting'] as const),
])

/** The elements that are read somewhere, so one that is left over is in the wrong place. */
const KNOWN = new Set([
  ...[
    'queue',
    'user',
    'queuePlacementPolicy',
    'rule',
    'weight',
    'minResources',
    'maxResources',
    'maxRunningApps',
    'maxAMShare',
  ],
  ...['schedulingPolicy', 'aclSubmitApps', 'aclAdministerApps', 'allowPreemptionFrom'],
  ...['minSharePreemptionTimeout', 'fairSharePreemptionTimeout', 'fairSharePreemptionThreshold'],
  ...[
    'defaultMinSharePreemptionTimeout',
    'defaultFairSharePreemptionTimeout',
    'defaultFairSharePreemptionThreshold',
  ],
  ...[
    'defaultQueueSchedulingPolicy',
    'queueMaxAppsDefault',
    'userMaxAppsDefault',
    'queueMaxAMShareDefault',
    'queueMaxResourcesDefault',
  ],
])

export function nameOf(element: Element): string {
  const name = element.getAttribute('name')?.trim()
  if (!name) throw new Refusal('namelessElement', { key: `<${element.tagName}>`, line: lineOf(element) })
  return name
}

/** The elements inside one element, which `place` names. What is never taken is reported as ignored. */
export class Elements {
  private readonly untaken = new Map<string, Element[]>()

  constructor(
    parent: Element | undefined,
    private readonly place: string,
    private readonly reading: Reading,
  ) {
    for (const child of parent ? childrenOf(parent) : []) {
      const name = OLD_NAMES.get(child.tagName) ?? child.tagName
      if (!this.untaken.has(name)) this.untaken.set(name, [])
      this.untaken.get(name)?.push(child)
    }
  }

  private keyOf({ tagName }: Element): string {
    return `<${tagName}> in ${this.place}`
  }

  takeAll(name: string): Element[] {
    const elements = this.untaken.get(name) ?? []
    this.untaken.delete(name)
    return elements
  }

  takeLast(name: string): Element | undefined {
    const elements = this.takeAll(name)
    for (const earlier of elements.slice(0, -1)) this.reading.ignore(this.keyOf(earlier), 'repeated')
    return elements.at(-1)
  }

  take(name: string): Entry | undefined {
    const element = this.takeLast(name)
    if (!element) return undefined
    const key = this.keyOf(element)
    new Elements(element, key, this.reading).ignoreRest()
    return { key, value: textOf(element), line: lineOf(element) }
  }

  ignore(name: string, reason: IgnoredBecause): void {
    for (const element of this.takeAll(name)) this.reading.ignore(this.keyOf(element), reason)
  }

  ignoreRest(): void {
    for (const [name, elements] of this.untaken) {
      const otherwise = elements.some(isInclude) ? 'otherFile' : 'unknown'
      this.ignore(name, UNUSED.get(name) ?? (KNOWN.has(name) ? 'misplaced' : otherwise))
    }
  }
}

export function ignoreOtherAttributes(
  element: Element,
  read: string[],
  place: string,
  reading: Reading,
): void {
  for (const { name } of element.attributes) {
    if (!read.includes(name) && !name.startsWith('xmlns')) reading.ignore(`${name}= on ${place}`, 'unknown')
  }
}
