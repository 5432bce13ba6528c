import type { Result } from '../../contract/api'
import type { ValidInput } from '../../contract/inputs'
import { withJumpHostsOf, type SshAddress } from '../../model/login'
import { checkedPlace } from '../../model/names'
import { checkOffer, rootOf, type LabNode } from '../../model/node'
import { notice, Refusal } from '../../model/notices'
import type { Ask } from '../../model/onboarding'
import type { Context } from '../context'
import type { Attempts } from '../jobs/attempts'
import type { Fleet } from './fleet'
import type { LiveNode } from './live-node'
import { refuseTwin } from './twins'
import { strayWarning } from './warnings'

/** What an admin does to a node that is already in the lab. */
export class NodeAdmin {
  constructor(
    private readonly context: Context,
    private readonly fleet: Fleet,
    private readonly attempts: Attempts,
  ) {}

  async update({ name, ...typed }: ValidInput<'nodes.update'>): Promise<void> {
    const settings = { ...typed, ...checkedPlace(typed) }
    const node = this.fleet.named(name)
    checkOffer(settings, node.record.machine)
    if (settings.pinning && node.reading?.abilities.cores.length === 0)
      throw new Refusal('cannotPin', { name }, 'pinning')
    const [formerRoot, root] = [rootOf(node.record), rootOf({ ...node.record, settings })]
    if (root === formerRoot) return node.save({ ...node.record, settings })

    await node.connected()
    await this.whileIdle(node, async () => {
      const formerRoots = [...node.record.formerRoots, formerRoot].filter((former) => former !== root)
      try {
        node.disconnect(notice('connecting', {}))
        await this.context.connector.relocate({ ...node.record, settings }, formerRoot)
        node.save({ ...node.record, settings, formerRoots })
      } finally {
        await node.connect()
      }
    })
  }

  async reconnect(
    { name, fingerprint, keyFile, introduced }: ValidInput<'nodes.reconnect'>,
    ask: Ask | undefined,
  ): Promise<void> {
    const node = this.fleet.named(name)
    await node.whileHeld(async () => {
      const others = this.fleet.all().filter((other) => other !== node)
      const { ssh, home, identity } = await this.context.connector.renewLogin(
        node.record,
        { fingerprint, keyFile, introduced, ask },
        (where) => refuseTwin(this.context, others, where),
      )
      node.save({ ...node.record, ssh, home, identity, lost: false })
      if (ssh) this.shareJumpHosts(node, ssh)
      await node.connect()
    })
    if (!node.executor && node.problem) throw Refusal.of(node.problem)
  }

  /** A card that was taken out looks just like one whose driver has failed. Those that still answer are found again. */
  async forgetGpus(name: string): Promise<void> {
    const node = this.fleet.named(name)
    await node.connected()
    await node.whileHeld(() => {
      node.save({ ...node.record, machine: { ...node.record.machine, cards: [] } })
      node.disconnect(notice('connecting', {}))
      return node.connect()
    })
  }

  declareLost(name: string): void {
    const node = this.fleet.named(name)
    if (node.executor) throw new Refusal('nodeIsConnected', { name })
    node.save({ ...node.record, lost: true })
    node.disconnect(notice('declaredLost', {}))
    this.attempts.giveUpOn(node)
  }

  async remove({ name, outputs }: ValidInput<'nodes.remove'>): Promise<Result<'nodes.remove'>> {
    const node = this.fleet.named(name)
    const { record } = node
    if (name === this.context.host.station?.node) throw new Refusal('holdsController', { name })
    const root = rootOf(record)
    const hasOutputs = this.context.store.attempts.hasAnyOn(record.id)

    let reached = true

    await this.whileIdle(node, async () => {
      // A lost node is forgotten either way, but one that has come back is cleared first.
      if (record.lost) return this.uninstall(record, outputs).catch(() => void (reached = false))
      await node.connected()
      if (hasOutputs && !outputs) throw new Refusal('nodeHasOutputs', { name, folder: root })
      try {
        node.disconnect(notice('connecting', {}))
        await this.uninstall(record, outputs)
      } catch (error) {
        void node.connect()
        throw error
      }
    })
    this.fleet.remove(node)
    return { leftBehind: !reached || (hasOutputs && outputs !== 'delete') ? root : null, reached }
  }

  /** Members' outputs are theirs to delete, and an account that fails cannot keep the node in the lab. */
  private async uninstall(record: LabNode, outputs: 'keep' | 'delete' = 'keep'): Promise<void> {
    const { connector } = this.context
    await connector.uninstall(record, outputs)
    await Promise.allSettled(
      (record.enrolments ?? []).map((each) => connector.accounts.withdraw(record, each)),
    )
  }

  /** One confirmed key or one code at a jump host serves every node behind it. */
  private shareJumpHosts(node: LiveNode, renewed: SshAddress): void {
    for (const other of this.fleet.all()) {
      const ssh = other !== node && other.record.ssh && withJumpHostsOf(renewed, other.record.ssh)
      if (!ssh) continue
      other.save({ ...other.record, ssh })
      if (!other.executor && other.problem?.code !== 'connecting') void other.connect()
    }
  }

  private whileIdle(node: LiveNode, work: () => Promise<void>): Promise<void> {
    const tasks = this.attempts.on(node).size
    if (tasks > 0) throw new Refusal('nodeBusy', { name: node.record.name, tasks })
    const { recovery } = this.context
    // Both would delete its record of launches, or kill what it runs.
    const obstacle = node.executor && (recovery.hold ?? strayWarning(node))
    if (obstacle) throw Refusal.of(obstacle)
    return node.whileHeld(work)
  }
}
