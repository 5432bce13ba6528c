import type { Clock } from '../../model/clock'
import { LOG_CHUNK_BYTES } from '../../model/job'
import type { LabNode } from '../../model/node'
import {
  bareEnd,
  IGNORE_EVENTS,
  type AttemptEnd,
  type Executor,
  type ExecutorEvents,
  type LaunchOrder,
  type LogSearch,
  type LogSlice,
  type NodeFiles,
  type Reconciliation,
} from '../../nodes/executor'
import { pretendReading } from './pretend-reading'
import { PretendTask } from './pretend-task'
import { refusing } from './refusals'

const nothing = () => Promise.resolve()
const none = () => Promise.resolve([])
async function* noItems(): AsyncGenerator<never> {}

const NO_FILES: NodeFiles = {
  ...{ supply: nothing, prune: nothing, delete: nothing, absent: none, list: none },
  ...{ launches: noItems, read: noItems, browse: none },
}

/** A negative `offset` counts from the end, and a negative `length` takes the bytes before it. */
function spanOf(size: number, offset: number, length: number): { from: number; to: number } {
  const at = offset < 0 ? Math.max(0, size + offset) : Math.min(size, offset)
  return length < 0
    ? { from: Math.max(0, at + length), to: at }
    : { from: at, to: Math.min(size, at + length) }
}

function search(log: Buffer, { text, offset, length, limit }: LogSearch): LogSlice {
  const span = spanOf(log.length, offset, length)
  const [whole, sought] = [log, Buffer.from(text)].map((bytes) => bytes.toString('latin1').toLowerCase())
  const found: number[] = []
  for (let at = span.from; at < span.to; at++) if (whole?.startsWith(sought ?? '', at)) found.push(at)
  return { ...span, size: log.length, matches: length < 0 ? found.slice(-limit) : found.slice(0, limit) }
}

/** A machine that exists only in memory, and never fails. */
export class PretendNode {
  private readonly running = new Map<string, PretendTask>()
  /** Oldest first. One that was stopped before it started has no task. */
  private readonly ended = new Map<string, { end: AttemptEnd; task?: PretendTask }>()
  private events = IGNORE_EVENTS

  constructor(
    private readonly clock: Clock,
    private readonly endsKept: number,
  ) {}

  connect(record: LabNode, events: ExecutorEvents): Executor {
    this.events = events
    const read = () => Promise.resolve(pretendReading(record, [...this.running.values()], this.clock.now()))
    const logOf = (id: string) => (this.running.get(id) ?? this.ended.get(id)?.task)?.log()
    return {
      ...{ bootId: 'simulated', files: NO_FILES, holdsController: false, read, readGpus: read },
      launch: (order) => Promise.resolve(this.launch(order)),
      stop: (id) => {
        this.forestall(id, 'cancelled')
        return Promise.resolve(this.running.get(id)?.stop('cancelled'))
      },
      withdraw: (id) => Promise.resolve(this.forestall(id, 'preempted')),
      pause: (id, seconds) => Promise.resolve(this.running.get(id)?.pause(seconds)),
      reconcile: (ids) => Promise.resolve(this.reconcile(ids)),
      resize: (id, allowance) => {
        const task = this.running.get(id)
        if (task) task.order = { ...task.order, ...allowance }
        return nothing()
      },
      readLog: ({ id }, offset, length = LOG_CHUNK_BYTES) => {
        const log = logOf(id)
        const { from, to } = spanOf(log?.length ?? 0, offset, length)
        return Promise.resolve(log ? { bytes: log.subarray(from, to), offset: from, size: log.length } : null)
      },
      searchLog: ({ id }, sought) => {
        const log = logOf(id)
        return Promise.resolve(log ? search(log, sought) : null)
      },
      ...{ has: () => Promise.resolve(true), environments: none, asks: none, answer: nothing },
      ...{ readAccount: refusing('enrolment'), listFolders: refusing('files'), noteEndElsewhere() {} },
      close: () => {
        if (this.events === events) this.events = IGNORE_EVENTS
      },
    }
  }

  launch(order: LaunchOrder): void {
    if (!this.knows(order.attemptId))
      this.running.set(order.attemptId, new PretendTask(order, this.clock, (end) => this.record(end)))
  }

  switchOff(): void {
    for (const task of this.running.values()) task.halt()
  }

  private knows(id: string): boolean {
    return this.running.has(id) || this.ended.has(id)
  }

  /** A launch that comes after this finds its attempt ended. */
  private forestall(id: string, cause: 'cancelled' | 'preempted'): void {
    if (!this.knows(id)) this.record(bareEnd(id, cause))
  }

  private record(end: AttemptEnd): void {
    this.ended.set(end.attemptId, { end, task: this.running.get(end.attemptId) })
    this.running.delete(end.attemptId)
    const [oldest = ''] = this.ended.keys()
    if (this.ended.size > this.endsKept) this.ended.delete(oldest)
    this.clock.soon(() => this.events.onEnded(end))
  }

  private reconcile(ids: string[]): Reconciliation {
    const running = [...this.running.keys()]
    return {
      ended: ids.flatMap((id) => this.ended.get(id)?.end ?? []),
      absent: ids.filter((id) => !this.knows(id)),
      running,
      paused: running.filter((id) => this.running.get(id)?.isPaused),
    }
  }
}
