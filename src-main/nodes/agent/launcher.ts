import { Refusal } from '../../model/notices'
import type { LaunchOrder } from '../executor'
import { lastLine, type AgentChannel } from './channel'

/** As resources/node/supervisor.sh reads them. Zero is none. */
function termsOf(order: LaunchOrder): string {
  const { timeLimitSeconds = 0, graceSeconds, memoryMiB, strictMemory, virtualMiB = 0, lowered } = order
  return [timeLimitSeconds, graceSeconds, memoryMiB, strictMemory, virtualMiB, lowered].map(Number).join(' ')
}

/** Sends launches in batches, because one `mkdir` for many folders saves a node a process for each task. */
export class Launcher {
  private batch: { attemptIds: string[]; prepared: Promise<void> } | undefined
  private lastPrepared: Promise<unknown> = Promise.resolve()

  constructor(private readonly channel: AgentChannel) {}

  async launch(order: LaunchOrder): Promise<void> {
    await this.prepare(order.attemptId)
    const { command } = order
    const { status, body } = await this.channel.request(
      'launch',
      ...[order.attemptId, order.bootId, termsOf(order), order.cores.join(), order.logLimitMiB * 1024 ** 2],
      ...[order.jobId, order.member, order.workdir ?? '', 'shell' in command ? command.shell : ''],
      ...Object.entries(order.env).map(([name, value]) => `${name}=${value}`),
      ...['', ...('argv' in command ? command.argv : [])],
    )
    if (status !== 0) throw new Refusal('launchRefused', { detail: lastLine(body) })
  }

  /** Resolves once the request is sent. A batch gathers for as long as the agent has not reached the last one. */
  private prepare(attemptId: string): Promise<void> {
    if (!this.batch) {
      const attemptIds: string[] = []
      const prepared = this.lastPrepared.then(() => {
        this.batch = undefined
        // Whatever goes wrong here, each launch reports for itself.
        this.lastPrepared = this.channel.request('prepare', ...attemptIds).catch(() => {})
      })
      this.batch = { attemptIds, prepared }
    }
    this.batch.attemptIds.push(attemptId)
    return this.batch.prepared
  }
}
