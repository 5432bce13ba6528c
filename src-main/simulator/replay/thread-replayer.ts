import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { resultOf, type Outcome } from '../../contract/api'
import type { Trial } from '../../contract/replay'
import type { PastStage, Question, Replay, Replayer } from '../../controller/replay/replayer'
import { problemOf, type Problem } from '../../model/notices'

const MOST_MINUTES = 5
const MOST_HEAP_MIB = 1024

class ThreadReplay implements Replay {
  private worker: Worker | undefined
  private outcome: Outcome | undefined
  private onOutcome = (): void => {}
  private readonly deadline = setTimeout(
    () => this.fail({ code: 'replayTooSlow', params: { minutes: MOST_MINUTES } }),
    MOST_MINUTES * 60_000,
  )

  constructor(private readonly program: string) {}

  add(stages: PastStage[]): void {
    if (this.outcome) resultOf(this.outcome)
    if (stages.length > 0) this.thread().postMessage(stages)
  }

  async answer(question: Question): Promise<Trial> {
    while (!this.outcome)
      await new Promise<void>((resolve) => {
        this.onOutcome = resolve
        this.thread().postMessage(question)
      })
    return resultOf(this.outcome) as Trial
  }

  stop(): void {
    this.fail({ code: 'replayStopped', params: {} })
  }

  private fail(problem: Problem): void {
    this.end({ problem })
  }

  private end(outcome: Outcome): void {
    this.outcome ??= outcome
    clearTimeout(this.deadline)
    void this.worker?.terminate()
    this.onOutcome()
  }

  private thread(): Worker {
    return (this.worker ??= new Worker(this.program, {
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MIB },
    })
      .on('message', (outcome: Outcome) => this.end(outcome))
      .on('error', (error) => this.fail(problemOf(error))))
  }
}

/** Gives each replay a thread, which ends with it, so that a controller at rest keeps none of its memory. */
export class ThreadReplayer implements Replayer {
  private last: ThreadReplay | undefined

  /** The thread's usual program is built beside this one, and so goes to a station with it. */
  constructor(private readonly program?: string) {}

  async during<T>(work: (replay: Replay) => Promise<T>): Promise<T> {
    this.stop()
    const replay = (this.last = new ThreadReplay(this.program ?? join(__dirname, 'replay.cjs')))
    try {
      return await work(replay)
    } finally {
      replay.stop()
    }
  }

  stop(): void {
    this.last?.stop()
  }
}
