import type { IgnoredBecause } from '../../model/format-notices'
import { notice, Refusal, type Notice } from '../../model/notices'
import { MAX_DEPTH, MAX_QUEUES, type JobLimit, type QueueConfig } from '../../model/queues/config'
import { shortened, wholeNumber, type Entry } from './values'

type Source = Pick<Entry, 'key' | 'line'>

const LONGEST_NAME = 200
/** Each of these is checked or copied for every queue, so each needs a bound. */
const MOST = { labels: 100, memberWeights: 1000, rules: 10_000 }

export function refuseOver(of: keyof typeof MOST, count: number): void {
  if (count > MOST[of]) throw new Refusal('tooManyInFile', { of, most: MOST[of] })
}

/** What is learned while one file is read, apart from its plan: what to tell the admin, and where things stood. */
export class Reading {
  private readonly ignored = new Map<IgnoredBecause, Set<string>>()
  private readonly remarks: Notice[] = []
  private readonly sources = new Map<string, Source>()
  /** Root is always there. */
  private queueCount = 1

  ignore(key: string, reason: IgnoredBecause): void {
    this.ignored.set(reason, (this.ignored.get(reason) ?? new Set<string>()).add(shortened(key)))
  }

  remark(remark: Notice): void {
    this.remarks.push(remark)
  }

  /** Sorted and without lines, so that the order of a file's properties makes no difference. */
  notices(): Notice[] {
    const ignored = [...this.ignored].sort(([a], [b]) => (a < b ? -1 : 1))
    return [
      ...this.remarks,
      ...ignored.map(([reason, keys]) => notice('keysIgnored', { reason, keys: [...keys].sort() })),
    ]
  }

  /** `field` is as `planProblems` names it. The path is empty for the lab, and the field for a queue as a whole. */
  locate(path: string, field: string, source: Source | undefined): void {
    if (source) this.sources.set(`${path} ${field}`, source)
  }

  sourceOf(path: string, field: string): Source | undefined {
    return this.sources.get(`${path} ${field}`) ?? this.sources.get(`${path} `)
  }

  /** Refuses before the tree is built, so that an enormous one costs neither time nor stack. */
  admitQueue(name: string, depth: number, line: number | null = null): void {
    if (++this.queueCount > MAX_QUEUES || depth > MAX_DEPTH) {
      throw new Refusal('tooManyQueues', { most: MAX_QUEUES, deepest: MAX_DEPTH })
    }
    // A dot would make the name stand for another queue. `planProblems` judges the rest.
    if (name.length <= LONGEST_NAME && !name.includes('.')) return
    const cause = notice('badName', { text: shortened(name) })
    throw new Refusal('contradictoryFile', { queue: null, key: null, line, cause })
  }

  /** Fills the queue at `path`, or the plan, from entries. An entry that the file lacks changes nothing. */
  setter<Target>(target: Target, path = '') {
    return <Field extends keyof Target & string>(
      field: Field,
      entry: Entry | undefined,
      parse: (entry: Entry) => Target[Field] | undefined,
    ): void => {
      const value = entry && parse(entry)
      if (value === undefined) return
      target[field] = value
      this.locate(path, field, entry)
    }
  }

  limitSetter(config: QueueConfig, path: string) {
    return (field: 'limits' | 'memberLimits', limit: JobLimit, entry: Entry | undefined): void => {
      if (!entry) return
      config[field] = { ...config[field], [limit]: wholeNumber(entry) }
      this.locate(path, `${field}.${limit}`, entry)
    }
  }
}
