import { known } from '../../model/known'
import type { LabNode } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Context } from '../context'
import { LiveNode } from './live-node'
import type { TaskKeeper } from './polling'

const ASLEEP_MS = 8000
const WAVE = { nodes: 16, apartMs: 15 }
const byName = new Intl.Collator('en', { numeric: true })

/** The lab's nodes. */
export class Fleet {
  private readonly nodes = new Map<string, LiveNode>()
  private awakeAt: number | undefined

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
    this.addAll([record])
    return known(this.byId(record.id))
  }

  addAll(records: LabNode[]): void {
    this.context.scheduler.setNodes(records)
    for (const record of records) this.nodes.set(record.id, new LiveNode(record, this.context, this.tasks))
  }

  /** In waves, so that a large lab's logins, and its readings ever after, do not all fall into one turn. */
  connectAll(): void {
    this.all().forEach((node, index) => node.connectAfter(WAVE.apartMs * Math.floor(index / WAVE.nodes)))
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

  retryNow(hasSlept: boolean): void {
    this.awakeAt = this.context.clock.now()
    this.context.connector.forgetFailures()
    for (const node of this.nodes.values()) node.retry(hasSlept)
  }

  /** Call every few seconds. Not every system announces a wake, but the clock has always jumped. */
  watchForSleep(): void {
    const { clock } = this.context
    const [before, now] = [this.awakeAt, clock.now()]
    this.awakeAt = now
    if (before !== undefined && now - before > ASLEEP_MS + (clock.slackMs ?? 0)) this.retryNow(true)
  }
}
