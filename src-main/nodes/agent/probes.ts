import type { AgentChannel } from './channel'

type ProbeName = 'disk' | 'shares' | 'census' | 'gpus' | 'paths' | 'conda'

const MOST_LINES = 20_000

/** Runs the agent's slow or unreliable commands, whose output arrives as events and so delays nothing. */
export class Probes {
  private readonly pending = new Map<string, { lines: string[]; finish(lines: string[] | undefined): void }>()

  constructor(private readonly channel: AgentChannel) {}

  /** Resolves to nothing if an earlier copy is still running or the connection ends. A hung one never resolves. */
  run(name: ProbeName, ...fields: (string | number)[]): Promise<string[] | undefined> {
    if (this.pending.has(name)) return Promise.resolve(undefined)
    return new Promise((resolve) => {
      const finish = (lines: string[] | undefined) => {
        if (this.pending.get(name)?.finish === finish) this.pending.delete(name)
        resolve(lines)
      }
      this.pending.set(name, { lines: [], finish })
      this.channel.text('probe', name, ...fields).then(
        (reply) => reply.startsWith('busy') && finish(undefined),
        () => finish(undefined),
      )
    })
  }

  onEvent(event: string): void {
    const [, kind, name = '', line = ''] = /^(probed?) (\w+) ?(.*)$/s.exec(event) ?? []
    const probe = this.pending.get(name)
    if (kind === 'probed') probe?.finish(probe.lines)
    else if (probe && probe.lines.length < MOST_LINES) probe.lines.push(line)
  }

  close(): void {
    for (const probe of this.pending.values()) probe.finish(undefined)
  }
}

/** Waits for `work`, but no longer than `milliseconds`. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, undefined).unref()
    void work.then(resolve).finally(() => clearTimeout(timer))
  })
}
