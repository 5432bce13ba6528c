import type { LabNode } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Context } from '../context'
import { LiveNode, type TaskKeeper } from './live-node'

const byName = new Intl.Collator('en', { numeric: true })

/** The lab's nodes. */
export class Fleet {
  private readonly nodes = new Map<string, LiveNode>()

  constructor(
    private readonly context: Context,
    private readonly tasks: TaskKeeper,
  ) {}

  all(): LiveNode[] {
    return [...this.nodes.values()]
  }

  sorted(): LiveNode[] {
    return this.all().sort((a, b) => byName.compare(a.record.name, b.record.name))
  }

  byId(id: string): LiveNode | undefined {
    return this.nodes.get(id)
  }

  find(name: string): LiveNode | undefined {
    return this.all().find(({ record }) => record.name === name)
  }

  named(name: string, field = 'name'): LiveNode {
    const node = this.find(name)
    if (!node) throw new Refusal('unknownNode', { name }, field)
    return node
  }

  add(record: LabNode): LiveNode {
    const node = new LiveNode(record, this.context, this.tasks)
    this.nodes.set(record.id, node)
    return node
  }

  remove(node: LiveNode): void {
    node.close()
    this.nodes.delete(node.record.id)
    this.context.store.deleteNode(node.record.id)
    this.context.use.forgetNode(node.record.id)
    this.context.scheduler.removeNode(node.record.id)
    this.context.changes.note('nodes')
    this.context.changes.note('offers')
    this.context.schedule()
  }

  /** Tries each unreachable node once now, as after the laptop wakes. */
  retryNow(): void {
    for (const node of this.nodes.values())
      if (!node.executor && node.problem?.code !== 'connecting') void node.connect()
  }
}
