import { rootOf } from '../../model/node'
import type { Notice } from '../../model/notices'
import type { Executor } from '../../nodes/executor'
import type { LiveNode } from './live-node'

/** One account on a node, under which tasks run. It hears and speaks only of its own. */
export interface Account {
  readonly node: LiveNode
  /** The id of the member whose it is. Null for the one that the node was added with. */
  readonly member: string | null
  /** Null on this computer. */
  readonly user: string | null
  readonly home: string
  readonly root: string
  /** Set only once its tasks have been reconciled. */
  readonly executor: Executor | undefined
  /** Why it takes no work, whatever its node does. */
  readonly trouble: Notice | null
  /** The attempts that run there although they are no job's. */
  strays: string[]
  connected(): Promise<Executor>
  markUnhealthy(problem: Notice): void
}

/** The account that a node was added with, whose health is the node's. */
export class OwnAccount implements Account {
  readonly member = null
  readonly trouble = null
  strays: string[] = []

  constructor(readonly node: LiveNode) {}

  get user(): string | null {
    return this.node.record.ssh?.user ?? null
  }

  get home(): string {
    return this.node.record.home
  }

  get root(): string {
    return rootOf(this.node.record)
  }

  get executor(): Executor | undefined {
    return this.node.executor
  }

  connected(): Promise<Executor> {
    return this.node.connected()
  }

  markUnhealthy(problem: Notice): void {
    this.node.markUnhealthy(problem)
  }
}
