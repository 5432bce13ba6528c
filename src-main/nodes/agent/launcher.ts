import { interpreterOf } from '../../model/command'
import { archiveFile, attemptFolder } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { LaunchOrder } from '../executor'
import { lastLine, type AgentChannel } from './channel'
import { jobFieldOf } from './launch-record'
import { scriptsVersion } from './scripts'

/** As resources/node/supervisor.sh reads them. Zero is none. */
function termsOf(order: LaunchOrder): string {
  const { timeLimitSeconds = 0, graceSeconds, memoryMiB, strictMemory, virtualMiB = 0, lowered } = order
  return [timeLimitSeconds, graceSeconds, memoryMiB, strictMemory, virtualMiB, lowered].map(Number).join(' ')
}

/** A shell line, which may be empty, and its words. Only a task that needs readying pays for resources/node/start.sh. */
function commandOf(
  { attemptId, command, readying }: LaunchOrder,
  root: string,
  version: string,
): [string, string[]] {
  const [text, args] = 'argv' in command ? ['', command.argv] : [command.shell, command.args ?? []]
  const interpreter = interpreterOf(text)
  if (!readying && !interpreter) return [text, text && args.length > 0 ? ['sh', ...args] : args]

  const folder = attemptFolder({ root, id: attemptId })
  const { upload, inputs, environment, setup = '' } = readying ?? {}
  const words = [
    ...[`${root}/agent/${version}/start.sh`, folder],
    ...[upload, inputs].map((id) => (id ? archiveFile(root, id) : '')),
    ...[environment?.kind ?? '', environment?.prefix ?? '', environment?.installation ?? '', setup],
    ...(interpreter ? ['script', text, ...interpreter, `${folder}/script`] : [text ? 'line' : 'words', text]),
  ]
  return ['. "$0"', [...words, ...args]]
}

/** Sends launches in batches, because one `mkdir` for many folders saves a node a process for each task. */
export class Launcher {
  private batch: { attemptIds: string[]; prepared: Promise<void> } | undefined
  private lastPrepared: Promise<unknown> = Promise.resolve()

  private readonly version = scriptsVersion()

  constructor(
    private readonly channel: AgentChannel,
    private readonly root: string,
  ) {}

  async launch(order: LaunchOrder): Promise<void> {
    await this.prepare(order.attemptId)
    const [line, words] = commandOf(order, this.root, this.version)
    const { status, body } = await this.channel.request(
      'launch',
      ...[order.attemptId, order.bootId, termsOf(order), order.cores.join(), order.logLimitMiB * 1024 ** 2],
      ...[jobFieldOf(order), order.member, order.workdir ?? '', line],
      ...Object.entries(order.env).map(([name, value]) => `${name}=${value}`),
      ...['', ...words],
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
