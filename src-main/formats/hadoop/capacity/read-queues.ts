import { Refusal } from '../../../model/notices'
import { newQueue, percent, type Inherited, type QueueConfig, type Share } from '../../../model/queues/config'
import { shareField } from '../../../model/queues/problems'
import { readAcl } from '../acl'
import { refuseOver, type Reading } from '../reading'
import {
  choice,
  commaList,
  decimalIn,
  factor,
  flag,
  fractionAsPercent,
  number,
  wholeNumber,
  type Entry,
} from '../values'
import { YARN } from './keys'
import type { Properties } from './properties'
import { readGuarantee, readMaximum } from './read-shares'

const ORDERINGS = {
  fifo: 'fifo',
  fair: 'fair',
  'fifo-with-partitions': 'fifo',
  'fifo-for-pending-apps': 'fifo',
} as const
const CHILD_ORDERS = { utilization: 'share', 'priority-utilization': 'priority' } as const

/** What Hadoop hands down from a parent to its children. */
interface Above extends Pick<Inherited, 'labels' | 'defaultLabel' | 'memberWeights'> {
  stopped: boolean
  depth: number
}

/** Reads the tree of queues from YARN's keys. */
export class QueueReader {
  /** The parents whose children may all have 0%. */
  readonly zeroSums = new Set<string>()
  private readonly labelsOf: Map<string, Set<string>>
  private readonly weightedMembersOf: Map<string, Set<string>>
  private readonly labels = new Set<string>()

  /** `preemptible` is what a queue gets whose preemption is not disabled. */
  constructor(
    private readonly properties: Properties,
    private readonly reading: Reading,
    private readonly preemptible: Inherited['preemptible'],
  ) {
    this.labelsOf = properties.namesAfter('.accessible-node-labels.', ['.capacity', '.maximum-capacity'])
    this.weightedMembersOf = properties.namesAfter('.user-settings.', ['.weight'])
  }

  root(): QueueConfig {
    return this.queue('root', 'root', {
      labels: null,
      defaultLabel: '',
      memberWeights: [],
      stopped: false,
      depth: 1,
    })
  }

  private take(path: string, key: string): Entry | undefined {
    return this.properties.take(`${YARN}${path}.${key}`)
  }

  private takeUntrimmed(path: string, key: string): Entry | undefined {
    return this.properties.takeUntrimmed(`${YARN}${path}.${key}`)
  }

  private queue(name: string, path: string, above: Above): QueueConfig {
    const { reading } = this
    const list = this.take(path, 'queues')
    const names = commaList(list?.value ?? '')
    const { guarantee, maximum } = this.share(path, '')
    const config = newQueue(name, guarantee, { maximum })
    reading.locate(path, 'children', list)

    this.readCommon(config, path, above)
    this.readLabels(config, path, above)
    this.readMemberWeights(config, path, above)
    if (names.length === 0) this.readLeaf(config, path)
    else this.readParent(config, path)

    const handedDown: Above = {
      labels: config.labels === undefined ? above.labels : config.labels,
      defaultLabel: config.defaultLabel ?? above.defaultLabel,
      memberWeights: config.memberWeights ?? above.memberWeights,
      stopped: config.stopped ?? above.stopped,
      depth: above.depth + 1,
    }
    for (const child of names) {
      reading.admitQueue(child, handedDown.depth, list?.line)
      reading.locate(`${path}.${child}`, '', list)
      config.children.push(this.queue(child, `${path}.${child}`, handedDown))
    }
    return config
  }

  private share(path: string, label: string): Share {
    const prefix = label && `accessible-node-labels.${label}.`
    const capacity = this.take(path, `${prefix}capacity`)
    const maximum = this.take(path, `${prefix}maximum-capacity`)
    this.reading.locate(path, shareField('guarantee', label), capacity)
    this.reading.locate(path, shareField('maximum', label), maximum)
    const share = {
      guarantee: percent(0),
      maximum: maximum ? readMaximum(maximum, this.reading) : percent(100),
    }
    if (path !== 'root')
      return capacity ? { ...share, guarantee: readGuarantee(capacity, this.reading) } : share
    if (capacity && decimalIn(capacity.value) !== 100) this.reading.ignore(capacity.key, 'rootHasEverything')
    return { ...share, guarantee: percent(100) }
  }

  private readCommon(config: QueueConfig, path: string, above: Above): void {
    const set = this.reading.setter(config, path)
    const acl = (entry: Entry) => readAcl(entry, this.reading)
    set('submitAcl', this.takeUntrimmed(path, 'acl_submit_applications'), acl)
    set('adminAcl', this.takeUntrimmed(path, 'acl_administer_queue'), acl)
    set('priority', this.take(path, 'priority'), wholeNumber)
    set('preemptible', this.take(path, 'disable_preemption'), (entry) =>
      flag(entry) ? 'off' : this.preemptible,
    )
    set('stopped', this.take(path, 'state'), (entry) => {
      if (choice(entry, { RUNNING: false, STOPPED: true })) return true
      if (above.stopped) throw new Refusal('runningUnderStopped', { key: entry.key, line: entry.line })
      return undefined
    })
    const running = this.take(path, 'max-parallel-apps') ?? this.properties.take(`${YARN}max-parallel-apps`)
    this.reading.limitSetter(config, path)('limits', 'runningJobs', running)
  }

  private readLabels(config: QueueConfig, path: string, above: Above): void {
    const set = this.reading.setter(config, path)
    set('labels', this.takeUntrimmed(path, 'accessible-node-labels'), ({ key, value }) => {
      const labels = commaList(value)
      refuseOver('labels', labels.length)
      if (path !== 'root') return labels.includes('*') ? null : labels
      if (!labels.includes('*')) this.reading.ignore(key, 'rootHasEverything')
      return undefined
    })
    // Hadoop hands a default label down only to queues that may use it.
    if (above.defaultLabel && config.labels?.includes(above.defaultLabel) === false) config.defaultLabel = ''
    set('defaultLabel', this.takeUntrimmed(path, 'default-node-label-expression'), ({ value }) =>
      value.trim(),
    )

    for (const label of this.labelsOf.get(YARN + path) ?? []) {
      refuseOver('labels', this.labels.add(label).size)
      const share = this.share(path, label)
      const saysNothing = path === 'root' && share.maximum.unit === 'percent' && share.maximum.value === 100
      if (!saysNothing) (config.labelShares ??= []).push({ label, ...share })
    }
  }

  /** Hadoop merges a queue's weights with its parent's, where Labyard's list replaces the parent's. */
  private readMemberWeights(config: QueueConfig, path: string, above: Above): void {
    const members = this.weightedMembersOf.get(YARN + path)
    if (!members) return
    const weights = new Map(above.memberWeights.map((item) => [item.member, item]))
    for (const member of members) {
      const entry = this.take(path, `user-settings.${member}.weight`)
      if (entry) weights.set(member, { member, weight: number(entry) })
    }
    refuseOver('memberWeights', weights.size)
    config.memberWeights = [...weights.values()].sort((a, b) => (a.member < b.member ? -1 : 1))
  }

  private readLeaf(config: QueueConfig, path: string): void {
    const set = this.reading.setter(config, path)
    set('memberMinimumPercent', this.take(path, 'minimum-user-limit-percent'), number)
    set('memberFactor', this.take(path, 'user-limit-factor'), factor)
    set('driverPercent', this.take(path, 'maximum-am-resource-percent'), fractionAsPercent)
    set('ordering', this.take(path, 'ordering-policy'), (entry) => {
      if (!Object.hasOwn(CHILD_ORDERS, entry.value.toLowerCase())) return choice(entry, ORDERINGS)
      this.reading.ignore(entry.key, 'onlyForParents')
      return undefined
    })
    const accepted = this.take(path, 'maximum-applications')
    // A negative limit asks for the queue's part of the lab's.
    if (accepted && wholeNumber(accepted) >= 0)
      this.reading.limitSetter(config, path)('limits', 'acceptedJobs', accepted)
  }

  private readParent(config: QueueConfig, path: string): void {
    this.reading.setter(config, path)('childOrder', this.take(path, 'ordering-policy'), (entry) => {
      if (!Object.hasOwn(ORDERINGS, entry.value.toLowerCase())) return choice(entry, CHILD_ORDERS)
      this.reading.ignore(entry.key, 'onlyForLeaves')
      return undefined
    })
    const zeroSum = this.take(path, 'allow-zero-capacity-sum')
    if (zeroSum && flag(zeroSum)) this.zeroSums.add(path)
  }
}
