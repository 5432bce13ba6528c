import { requirementsOf, type JobSpec, type Requirement } from '../../model/job'
import { nodePath } from '../../model/node'
import type { CondaEnvironment, Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { LiveNode } from './live-node'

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
  nodes: Set<string>
  answers: Map<string, Answer>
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

/** Knows which nodes have the folders and environments that jobs require, by asking them. */
export class Requirements {
  private asking = 0
  private readonly entries = new Map<string, Entry>()

  constructor(
    private readonly context: Pick<Context, 'clock' | 'scheduler' | 'changes' | 'schedule'>,
    private readonly fleet: () => LiveNode[],
  ) {}

  /** The set stays true as answers come. */
  nodesWith(requirement: Requirement): { key: string; nodes: ReadonlySet<string> } {
    return this.entryOf(requirement)
  }

  /** What rules out every one of `nodes`, if anything does. */
  lackOn(
    nodes: string[],
    spec: JobSpec,
  ): { requirement: Requirement; isCertain: boolean; isBeingAsked: boolean } | undefined {
    const entries = requirementsOf(spec).map((each) => this.entryOf(each))
    const isCertain = nodes.every((id) => entries.some(({ answers }) => answers.get(id)?.place === null))
    for (const { requirement, nodes: having, answers } of nodes.length > 0 ? entries : []) {
      const isBeingAsked = nodes.some((id) => answers.get(id)?.asking && answers.get(id)?.place === undefined)
      nodes = nodes.filter((id) => having.has(id))
      if (nodes.length === 0) return { requirement, isCertain, isBeingAsked }
    }
    return undefined
  }

  /** Resolves once one of `nodes` has said that it has all that is required, all have answered, or time is up. */
  look(nodes: string[], spec: JobSpec): Promise<void> {
    const entries = requirementsOf(spec).map((each) => this.entryOf(each))
    const ageMs = this.lackOn(nodes, spec) ? 0 : TRUSTED_MS.atSubmission
    const wanted = new Set(nodes)
    const unasked = this.fleet().filter(({ record }) => wanted.has(record.id))
    return new Promise((resolve) => {
      const cancel = this.context.clock.after(SUBMISSION_WAIT_MS, () => finish())
      const finish = () => {
        unasked.length = 0
        cancel()
        resolve()
      }
      const askInTurn = async () => {
        for (let node; (node = unasked.shift());) {
          const { id } = node.record
          await Promise.all(entries.map((entry) => this.ask(entry, node, ageMs, true)))
          if (entries.every((entry) => entry.nodes.has(id))) finish()
        }
      }
      // In a flood of jobs that each require something else, the reviews find the other nodes later.
      void Promise.all(
        Array.from({ length: this.asking < MOST_ASKING ? unasked.length : 1 }, askInTurn),
      ).then(finish)
    })
  }

  /** An earlier job or stage may just have made it. */
  lookIfNowhere(spec: JobSpec): void {
    for (const entry of requirementsOf(spec).map((each) => this.entryOf(each)))
      if (entry.nodes.size === 0 && this.asking < MOST_ASKING)
        for (const node of this.fleet()) void this.ask(entry, node, 0, true)
  }

  async placeOn(
    node: LiveNode,
    executor: Executor,
    requirement: Requirement,
  ): Promise<Place | null | undefined> {
    return (
      this.entryOf(requirement).answers.get(node.record.id)?.place ??
      findOn(executor, node.record.home, requirement)
    )
  }

  noteMissing(requirement: Requirement, nodeId: string): void {
    const entry = this.entryOf(requirement)
    entry.nodes.delete(nodeId)
    entry.answers.set(nodeId, { place: null, at: this.context.clock.now(), trustedMs: TRUSTED_MS.firstNo })
  }

  /** Renews the answers that waiting tasks depend on, and forgets what no job requires any longer. */
  review(parts: () => Iterable<{ spec: JobSpec; queue: number[] }>): void {
    if (this.entries.size === 0) return
    const wanted = new Set<Entry>()
    for (const { spec, queue } of parts())
      for (const entry of requirementsOf(spec).map((each) => this.entryOf(each)))
        if (queue.length > 0) wanted.add(entry)
    const fleet = this.fleet()
    for (const entry of wanted)
      for (const node of this.asking < MOST_ASKING ? fleet : []) void this.ask(entry, node)
    for (const { key, usedAt } of this.entries.values())
      if (this.context.clock.now() - usedAt > FORGOTTEN_MS) this.entries.delete(key)
  }

  private ask(entry: Entry, node: LiveNode, ageMs?: number, isFreshNeed = false): Promise<void> {
    const { clock, scheduler, changes, schedule } = this.context
    const { executor, record } = node
    const answer = entry.answers.get(record.id) ?? { at: -Infinity, trustedMs: 0 }
    if (isFreshNeed && !answer.place) answer.trustedMs = Math.min(answer.trustedMs, TRUSTED_MS.firstNo)
    if (answer.asking || !executor || clock.now() - answer.at < (ageMs ?? answer.trustedMs))
      return answer.asking ?? Promise.resolve()
    entry.answers.set(record.id, answer)
    this.asking++
    return (answer.asking = findOn(executor, record.home, entry.requirement).then((place) => {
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
      answer.place = place
      changes.note('jobs')
      if (entry.nodes.has(record.id) === Boolean(place)) return
      entry.nodes[place ? 'add' : 'delete'](record.id)
      scheduler.reconsider()
      schedule()
    }))
  }

  private entryOf(requirement: Requirement): Entry {
    const key = `${requirement.kind} ${requirement.name}`
    const entry = this.entries.get(key) ?? {
      key,
      requirement,
      nodes: new Set(),
      answers: new Map(),
      usedAt: 0,
    }
    entry.usedAt = this.context.clock.now()
    this.entries.set(key, entry)
    return entry
  }
}
