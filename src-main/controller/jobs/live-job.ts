import type { Attempt, Job, JobSpec, Stage } from '../../model/job'
import { known } from '../../model/known'
import { notice, type WaitingReason } from '../../model/notices'
import type { TaskUsage } from '../../model/reading'
import type { Booking } from '../../scheduler/state'
import type { Account } from '../nodes/account'
import type { LiveNode } from '../nodes/live-node'
import type { GpuWitness } from './gpu-use'
import { positionsIn, type Outline } from './outline'
import type { TaskStates } from './task-states'

export interface LiveAttempt {
  record: Attempt
  job: LiveJob
  stage: Stage
  part: Part
  node: LiveNode
  account: Account
  booking: Booking
  usage: TaskUsage | null
  /** When a reading last showed it. */
  seenAt?: number
  /** A launch is on its way, so no second one is sent. */
  launching: boolean
  /** How much of its files has reached the node, while they are being sent. */
  sent?: number
  /** The node has been told of its last resize. */
  isSizeSent: boolean
  /** It is known whether it failed at once. */
  isJudged: boolean
  gpus?: GpuWitness
}

/** Those of a job's tasks that are alike to the scheduler. */
export interface Part {
  number: number
  /** That of the stage that it was made for. */
  spec: JobSpec
  /** The node where its tasks last failed. */
  shuns?: string
  inputBytes?: number
  /** Positions of the tasks that may start now, in turn. */
  queue: number[]
  running: number
  /** How many the scheduler takes to be waiting. Undefined until it has heard of the part. */
  offered?: number
}

/** A stage's tasks that its cap keeps out of their part, last first, and how many it has let through. */
interface Line {
  backlog: number[]
  admitted: number
}

export function partKey(spec: JobSpec, shuns?: string): string {
  const { request, placement, restartable, timeLimitSeconds, driver, workdir, environment } = spec
  const { gpuMemoryMiB, gpuModel, diskRate, networkRate } = spec
  return JSON.stringify([
    [request, placement, restartable, timeLimitSeconds, driver, workdir, environment],
    [gpuMemoryMiB, gpuModel, diskRate, networkRate, shuns],
  ])
}

/** An unfinished job. A task is only a position until it starts, and goes from its stage's line to a part to a node. */
export class LiveJob {
  readonly attempts = new Set<LiveAttempt>()
  readonly parts = new Map<string, Part>()
  /** Failed tasks whose pause before a retry is not over. */
  readonly backingOff = new Set<number>()
  /** Each is called after any change, until it says that it is done. */
  watchers: (() => boolean)[] = []
  /** The jobs that it still waits for. */
  readonly awaited = new Set<number>()
  /** The last stage of a pipeline that has been begun, and why that has no tasks in line yet. */
  begun: Stage | undefined
  inputsWait: WaitingReason | undefined
  private readonly lines = new Map<Stage, Line>()
  private partsMade = 0

  constructor(
    readonly record: Job,
    readonly outline: Outline,
    readonly tasks: TaskStates,
    /** Does `work` at that time, and settles the job. */
    private readonly later: (time: number, work: () => void) => void,
  ) {}

  /** The cap that is keeping tasks back, if one is. */
  get cap(): number | undefined {
    for (const [{ spec }, { backlog }] of this.lines) if (backlog.length > 0) return spec.atOnce
    return undefined
  }

  /** The ids of those that its tasks need. */
  get archives(): string[] {
    const inputs = this.record.spec.driver ? [] : this.outline.stages.map((stage) => stage.inputs)
    return [this.record.spec.upload, ...inputs].flatMap((archive) => archive?.id ?? [])
  }

  /** What keeps all its tasks from the scheduler. */
  gate(now: number): WaitingReason | undefined {
    const { held, spec } = this.record
    if (held) return notice('held', {})
    const dependency = this.awaited.size > 0 && spec.after?.find(({ id }) => this.awaited.has(id))
    if (dependency) return notice('awaitingJob', dependency)
    return spec.startAt && spec.startAt > now ? notice('startsLater', { at: spec.startAt }) : undefined
  }

  until(isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const isDone = () => isOver() && (resolve(), true)
      if (!isDone()) this.watchers.push(isDone)
    })
  }

  numbered(number = 0): Part {
    return known([...this.parts.values()].find((part) => part.number === number))
  }

  /** Lets the stage's waiting tasks go on to their parts. */
  open(stage: Stage): void {
    const positions = positionsIn(stage)
    this.lines.delete(stage)
    const line = this.lineOf(stage)
    for (const position of positions.reverse()) {
      const state = this.tasks.of(position)
      if (state === 'running') line.admitted++
      else if (state === 'waiting') this.enqueue(position, line)
    }
    this.admit(stage)
  }

  partFor({ spec, inputs }: Stage, shuns?: string): Part {
    const key = partKey(spec, shuns)
    const part = this.parts.get(key) ?? { number: this.partsMade++, spec, shuns, queue: [], running: 0 }
    part.inputBytes = inputs?.bytes
    this.parts.set(key, part)
    return part
  }

  /** Call once the state of a task that was running says what has become of it. */
  onLeft({ record: { position }, stage, part }: LiveAttempt): void {
    const line = this.lineOf(stage)
    part.running--
    line.admitted--
    if (this.tasks.isCutShort || this.tasks.released.has(position)) this.tasks.cancelWaiting([position])
    const isBack = this.tasks.of(position) === 'waiting'
    // Only a task that was found running on a node can be ahead of its stage's inputs, and opening the stage sees to it.
    if (this.inputsWait) return
    if (isBack) this.enqueue(position, line)
    this.admit(stage, isBack && !this.backingOff.has(position) ? position : undefined)
  }

  /** Cancels those that are waiting. Without `positions`, all. */
  withdraw(positions: Iterable<number> = this.tasks.states.keys()): void {
    const gone = this.tasks.cancelWaiting(positions)
    if (gone.size === 0) return
    const stages = new Set([...gone].map((position) => this.outline.stageAt(position)))
    for (const position of gone) this.backingOff.delete(position)
    for (const part of this.parts.values()) {
      for (const position of part.queue)
        if (gone.has(position)) this.lineOf(this.outline.stageAt(position)).admitted--
      part.queue = part.queue.filter((position) => !gone.has(position))
    }
    for (const stage of stages) {
      const line = this.lineOf(stage)
      line.backlog = line.backlog.filter((position) => !gone.has(position))
      this.admit(stage)
    }
  }

  /** Puts tasks that have ended in line again. */
  reopen(positions: number[]): void {
    const stages = new Set<Stage>()
    for (const position of positions.toReversed()) {
      const stage = this.outline.stageAt(position)
      this.tasks.set(position, 'waiting')
      this.lineOf(stage).backlog.push(position)
      stages.add(stage)
    }
    for (const stage of stages) this.admit(stage)
  }

  private enqueue(position: number, line: Line): void {
    const retry = this.tasks.retries.get(position)
    if (!retry) return void line.backlog.push(position)
    this.backingOff.add(position)
    this.later(retry.at, () => {
      if (!this.backingOff.delete(position)) return
      const stage = this.outline.stageAt(position)
      this.lineOf(stage).backlog.push(position)
      this.admit(stage)
    })
  }

  private admit(stage: Stage, goesFirst?: number): void {
    const line = this.lineOf(stage)
    let usual: Part | undefined
    while (line.admitted < (stage.spec.atOnce ?? Infinity)) {
      const position = line.backlog.pop()
      if (position === undefined) break
      const shuns = this.tasks.retries.get(position)?.node
      const { queue } = shuns === undefined ? (usual ??= this.partFor(stage)) : this.partFor(stage, shuns)
      queue[position === goesFirst ? 'unshift' : 'push'](position)
      line.admitted++
    }
    if (line.admitted + line.backlog.length === 0) this.lines.delete(stage)
  }

  private lineOf(stage: Stage): Line {
    const line = this.lines.get(stage) ?? { backlog: [], admitted: 0 }
    this.lines.set(stage, line)
    return line
  }
}
