import { known } from '../../model/known'
import { notice, Refusal, type Notice } from '../../model/notices'
import type { Holder } from '../../nodes/executor'
import type { Surroundings } from '../context'
import type { Lab } from '../lab'
import type { LiveAccount } from '../nodes/live-account'
import type { LiveNode } from '../nodes/live-node'

/** A power cut can take a node back by more than one. */
const REMEMBERED_GENERATIONS = 8

/** A successor counts on from one of ours. One below them all only shows that the node's disk has gone back. */
const isSuccessor = (held: string, ours: string[]): boolean =>
  !ours.includes(held) && ours.some((each) => parseInt(each) <= parseInt(held))

/**
 * Sees that only one controller acts. Each run is a generation. It replaces on a node only one that its own record
 * has put there, so of two copies of a data folder, the one that comes second to a node stands down.
 */
export class Authority {
  /** Set once it has stood down. */
  refusal: Notice<'superseded'> | undefined
  private readonly id: string
  private counter: number
  private readonly given = new WeakMap<LiveNode, string>()

  constructor(
    { store, random }: Surroundings,
    private readonly lab: Lab,
  ) {
    const node = store.document('supersededOn')
    this.refusal = node ? notice('superseded', { node }) : undefined
    this.counter = (store.document('generation') ?? 0) + 1
    this.id = Math.floor(random() * 2 ** 52).toString(36)
  }

  async generationOn(node: LiveNode, { generation: held, lastLaunch }: Holder): Promise<string> {
    const { store, recovery } = this.lab.context
    const { generations } = node.record
    if (held && generations && isSuccessor(held, generations)) this.standDown(node)
    if (this.refusal) throw Refusal.of(this.refusal)
    if (lastLaunch) recovery.checkAgainst(node.accounts.own, lastLaunch)

    if (held && !generations?.includes(held)) this.counter = Math.max(this.counter, parseInt(held) + 1)
    const generation = `${this.counter}.${this.id}`
    this.given.set(node, generation)
    if (generation === held) return generation
    const earlier = (generations ?? []).filter((each) => each !== held && each !== generation)
    const possible = [...earlier, ...(held ? [held] : []), generation]
    store.saveDocument('generation', this.counter)
    node.save({ ...node.record, generations: possible.slice(-REMEMBERED_GENERATIONS) })
    // After a crash the node may hold either, and both must be known as this record's own.
    await store.committed()
    return generation
  }

  /** A member can put anything in their account, so it follows its node and has no say in who acts. */
  generationIn(account: LiveAccount, { generation: held, lastLaunch }: Holder): string {
    const generation = known(this.given.get(account.node))
    if (held && parseInt(held) > parseInt(generation))
      throw new Refusal('accountTaken', { account: account.user })
    if (lastLaunch) this.lab.context.recovery.checkAgainst(account, lastLaunch)
    return generation
  }

  /** Each node will be taken from whoever holds it when it is next met. */
  takeOver(): void {
    const { fleet, context } = this.lab
    this.refusal = undefined
    context.store.saveDocument('supersededOn', null)
    for (const node of fleet.all()) node.save({ ...node.record, generations: undefined })
  }

  private standDown({ record: { name } }: LiveNode): void {
    const refusal = (this.refusal = notice('superseded', { node: name }))
    this.lab.context.store.saveDocument('supersededOn', name)
    for (const node of this.lab.fleet.all()) node.disconnect(refusal)
  }
}
