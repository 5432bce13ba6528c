import type { Clock } from '../../model/clock'
import type { LabNode } from '../../model/node'
import type { Connector } from '../../nodes/connector'
import type { Executor, ExecutorEvents } from '../../nodes/executor'
import { PretendNode } from './pretend-node'
import { refusing } from './refusals'

/** Gives every node in the record a machine in memory. It has no way to reach a real one. */
export class PretendConnector implements Connector {
  readonly canUseThisComputer = false
  readonly accounts = {
    enrol: refusing('enrolment'),
    connect: refusing('enrolment'),
    withdraw: refusing('enrolment'),
  }
  readonly onboard = refusing('machines')
  readonly renewLogin = refusing('machines')
  readonly configuredHosts = refusing('machines')
  readonly tryLogout = refusing('machines')
  readonly relocate = refusing('files')
  private readonly nodes = new Map<string, PretendNode>()

  /** Each node keeps the results and logs of its last `endsKept` tasks. */
  constructor(
    private readonly clock: Clock,
    private readonly endsKept = 2000,
  ) {}

  node(id: string): PretendNode {
    const node = this.nodes.get(id) ?? new PretendNode(this.clock, this.endsKept)
    this.nodes.set(id, node)
    return node
  }

  async connect(record: LabNode, events: ExecutorEvents): Promise<Executor> {
    await events.generationAfter?.({ generation: undefined, lastLaunch: undefined })
    return this.node(record.id).connect(record, events)
  }

  uninstall({ id }: LabNode): Promise<void> {
    return Promise.resolve(void this.nodes.delete(id))
  }

  switchOff(): void {
    for (const node of this.nodes.values()) node.switchOff()
  }

  readonly publicKeys = (): string[] => []
  readonly identityOf = (): undefined => undefined
  forgetFailures(): void {}
  keepPasswordsOf(): void {}
}
