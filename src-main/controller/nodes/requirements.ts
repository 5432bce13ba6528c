import { requirementsOf, type JobSpec, type Requirement } from '../../model/job'
import { nodePath } from '../../model/node'
import type { CondaEnvironment, Executor } from '../../nodes/executor'
import type { Demand } from '../../scheduler/state'
import type { Context } from '../context'
import type { Account } from './account'
import type { Fleet } from './fleet'

/** How old an answer may be. One that says no is doubted sooner, though less each time. */
const TRUSTED_MS = { atSubmission: 5000, yes: 300_000, firstNo: 2000, lastNo: 60_000 }
const SUBMISSION_WAIT_MS = 5000
const MOST_ASKING = 1000
const FORGOTTEN_MS = 600_000

/** Where it is on one node. */
export type Place = Omit<CondaEnvironment, 'name'>

interface Answer {
  /** Null if the node lacks it, and undefined if it has not said. */
  place?: Place | null
  at: number
  trustedMs: number
  asking?: Promise<void>
}

interface Entry {
  key: string
  requirement: Requirement
  author: string | undefined
  answers: WeakMap<Account, Answer>
  usedAt: number
}

async function findOn(
  executor: Executor,
  home: string,
  { kind, name }: Requirement,
): Promise<Place | null | undefined> {
  const prefix = nodePath(name, home)
  if (kind !== 'conda') {
    const has = await executor.has(`${prefix}/${kind === 'venv' ? 'bin/activate' : '.'}`)
    return has === undefined ? undefined : has ? { prefix } : null
  }
  const all = await executor.environments()
  const isPath = name.includes('/')
  const listed = all?.find((each) => (isPath ? each.prefix === prefix : each.name === name))
  if (listed || !all || !isPath) return listed ?? (all && null)
  const has = await executor.has(`${prefix}/conda-meta`)
  return has === undefined ? undefined : has ? { prefix, installation: all[0]?.installation } : null
}

/** Knows which nodes have the account, folders and environments that a job requires, by asking in that account. */
export class Requirements {
  private asking = 0
  private readonly entries = new Map<string, Entry>()

  constructor(
    private readonly context: Pick<Context, 'clock' | 'scheduler' | 'changes' | 'schedule'>,
    private readonly fleet: () => Fleet,
  ) {}

  /** For the scheduler. The sets stay true as accounts and answers come and go. */
  of(spec: JobSpec): Demand['requires'] {
    const { author } = spec
    const requires = this.entriesOf(spec).map((entry) => ({
      key: entry.key,
      nodes: { has: (id: string) => Boolean(this.answerOn(id, entry)?.place) },
    }))
    if (author !== undefined) {
      const has = (id: string) => this.accountOn(id, author)?.trouble === null
      requires.push({ key: `account ${author}`, nodes: { has } })
    }
    return requires.length > 0 ? requires : undefined
  }

  /** Those that the author's tasks would use. */
  accountsOn(nodes: string[], author: string | undefined): Account[] {
    return nodes.flatMap((id) => this.accountOn(id, author) ?? [])
  }

  /** What rules out every one of `nodes` on which the job has an account, if anything does. */
  lackOn(
    nodes: string[],
    spec: JobSpec,
  ): { requirement: Requirement; isCertain: boolean; isBeingAsked: boolean } | undefined {
    const entries = this.entriesOf(spec)
    let left = this.accountsOn(nodes, spec.author)
    const isCertain = left.every((each) => entries.some(({ answers }) => answers.get(each)?.place === null))
    for (const { requirement, answers } of left.length > 0 ? entries : []) {
      const isBeingAsked = left.some(
        (each) => answers.get(each)?.asking && answers.get(each)?.place === undefined,
      )
      left = left.filter((each) => answers.get(each)?.place)
      if (left.length === 0) return { requirement, isCertain, isBeingAsked }
    }
    return undefined
  }

  /** Resolves once one of `nodes` has said that it has all that is required, all have answered, or time is up. */
  look(nodes: string[], spec: JobSpec): Promise<void> {
    const entries = this.entriesOf(spec)
    const ageMs = this.lackOn(nodes, spec) ? 0 : TRUSTED_MS.atSubmission
    const unasked = this.accountsOn([...new Set(nodes)], spec.author)
    return new Promise((resolve) => {
      const cancel = this.context.clock.after(SUBMISSION_WAIT_MS, () => finish())
      const finish = () => {
        unasked.length = 0
        cancel()
        resolve()
      }
      const askInTurn = async (): Promise<void> => {
        const account = unasked.shift()
        if (!account) return
        await Promise.all(entries.map((entry) => this.ask(entry, account, ageMs, true)))
        if (entries.every(({ answers }) => answers.get(account)?.place)) finish()
        return askInTurn()
      }
      // In a flood of jobs that each require something else, the reviews find the other nodes later.
      void Promise.all(
        Array.from({ length: this.asking < MOST_ASKING ? unasked.length : 1 }, askInTurn),
      ).then(finish)
    })
  }

  /** An earlier job or stage may just have made it. */
  lookIfNowhere(spec: JobSpec): void {
    for (const entry of this.entriesOf(spec)) {
      const accounts = this.askable(entry)
      if (!accounts.some((account) => entry.answers.get(account)?.place))
        for (const account of accounts) void this.ask(entry, account, 0, true)
    }
  }

  async placeIn(
    account: Account,
    executor: Executor,
    requirement: Requirement,
    author: string | undefined,
  ): Promise<Place | null | undefined> {
    return (
      this.entryOf(requirement, author).answers.get(account)?.place ??
      findOn(executor, account.home, requirement)
    )
  }

  noteMissing(account: Account, requirement: Requirement, author: string | undefined): void {
    const answer = { place: null, at: this.context.clock.now(), trustedMs: TRUSTED_MS.firstNo }
    this.entryOf(requirement, author).answers.set(account, answer)
  }

  /** Renews the answers that waiting tasks depend on, and forgets what no job requires any longer. */
  review(parts: () => Iterable<{ spec: JobSpec; queue: number[] }>): void {
    if (this.entries.size === 0) return
    const wanted = new Set<Entry>()
    for (const { spec, queue } of parts())
      for (const entry of this.entriesOf(spec)) if (queue.length > 0) wanted.add(entry)
    for (const entry of wanted) for (const account of this.askable(entry)) void this.ask(entry, account)
    for (const { key, usedAt } of this.entries.values())
      if (this.context.clock.now() - usedAt > FORGOTTEN_MS) this.entries.delete(key)
  }

  private accountOn(nodeId: string, author: string | undefined): Account | undefined {
    return this.fleet().byId(nodeId)?.accounts.for(author)
  }

  private answerOn(nodeId: string, { author, answers }: Entry): Answer | undefined {
    const account = this.accountOn(nodeId, author)
    return account && answers.get(account)
  }

  private askable({ author }: Entry): Account[] {
    const nodes = this.asking < MOST_ASKING ? this.fleet().all() : []
    return nodes.flatMap(({ accounts }) => accounts.for(author) ?? [])
  }

  private ask(entry: Entry, account: Account, ageMs?: number, isFreshNeed = false): Promise<void> {
    const { clock, scheduler, changes, schedule } = this.context
    const { executor, home } = account
    const answer = entry.answers.get(account) ?? { at: -Infinity, trustedMs: 0 }
    if (isFreshNeed && !answer.place) answer.trustedMs = Math.min(answer.trustedMs, TRUSTED_MS.firstNo)
    if (answer.asking || !executor || clock.now() - answer.at < (ageMs ?? answer.trustedMs))
      return answer.asking ?? Promise.resolve()
    entry.answers.set(account, answer)
    this.asking++
    return (answer.asking = findOn(executor, home, entry.requirement).then((place) => {
      this.asking--
      const doubled = Math.min(
        TRUSTED_MS.lastNo,
        Math.max(TRUSTED_MS.firstNo, answer.place ? 0 : answer.trustedMs * 2),
      )
      Object.assign(answer, {
        asking: undefined,
        at: clock.now(),
        trustedMs: place ? TRUSTED_MS.yes : doubled,
      })
      if (place === undefined) return
      const isNews = Boolean(answer.place) !== Boolean(place)
      answer.place = place
      changes.note('jobs')
      if (!isNews) return
      scheduler.reconsider()
      schedule()
    }))
  }

  private entriesOf(spec: JobSpec): Entry[] {
    return requirementsOf(spec).map((each) => this.entryOf(each, spec.author))
  }

  private entryOf(requirement: Requirement, author: string | undefined): Entry {
    const key = `${requirement.kind} ${author ?? ''} ${requirement.name}`
    const entry = this.entries.get(key) ?? { key, requirement, author, answers: new WeakMap(), usedAt: 0 }
    entry.usedAt = this.context.clock.now()
    this.entries.set(key, entry)
    return entry
  }
}
