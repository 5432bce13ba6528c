import type { LabEvent, Outcome } from '../contract/api'
import type { Actor, Controller, Session } from '../controller/controller'
import { notice, problemOf, type Problem } from '../model/notices'

interface Line {
  actor: Actor
  onEnd: (why: Problem) => void
  /** Why it has been ended. */
  ending?: Problem
  session?: Session
  listeners: Set<(event: LabEvent) => void>
  subscribed: boolean
}

/** Sessions that outlast the controller behind them, so that a restore disconnects nobody. */
export class Switchboard {
  private readonly lines = new Set<Line>()
  private readonly unanswered = new Set<(outcome: Outcome) => void>()
  private controller: Pick<Controller, 'openSession'> | undefined
  private absence: Problem = notice('controllerGone', {})
  private change: Promise<Problem | undefined> | undefined

  constructor(private readonly onFault: (method: string) => void) {}

  openSession(actor: Actor, onEnd: Line['onEnd'] = () => {}): Session {
    const line: Line = { actor, onEnd, listeners: new Set(), subscribed: false }
    this.plugIn(line)
    this.lines.add(line)
    return {
      request: (method, input) => this.request(line, method, input),
      onEvent: (listener) => {
        line.listeners.add(listener)
        this.subscribe(line)
        return () => line.listeners.delete(listener)
      },
      close: () => {
        this.lines.delete(line)
        line.session?.close()
      },
    }
  }

  connect(controller: Pick<Controller, 'openSession'>): void {
    this.controller = controller
    for (const line of this.lines) {
      try {
        this.plugIn(line)
      } catch (error) {
        this.end(line, problemOf(error))
      }
    }
  }

  /** Calls that were under way are answered with `why`, and so are new ones. */
  disconnect(why: Problem = notice('controllerGone', {})): void {
    this.controller = undefined
    this.absence = why
    for (const answer of this.unanswered) answer({ problem: why })
    for (const line of this.lines) {
      line.session?.close()
      Object.assign(line, { session: undefined, subscribed: false })
    }
  }

  /** New calls wait for `change`, and a restore's answer says how it went. */
  holdDuring(change: Promise<Problem | undefined>): void {
    this.change = change.finally(() => (this.change = undefined))
  }

  private plugIn(line: Line): void {
    line.session = this.controller?.openSession(line.actor, (why) => this.end(line, why))
    this.subscribe(line)
  }

  private end(line: Line, why: Problem): void {
    this.lines.delete(line)
    Object.assign(line, { session: undefined, ending: why })
    line.onEnd(why)
  }

  private subscribe(line: Line): void {
    if (line.subscribed || line.listeners.size === 0 || !line.session) return
    line.subscribed = true
    line.session.onEvent((event) => line.listeners.forEach((listener) => listener(event)))
  }

  private async request(line: Line, method: string, input: unknown): Promise<Outcome> {
    if (this.change) await this.change
    const { session } = line
    if (!session) return { problem: line.ending ?? this.absence }
    const outcome = await new Promise<Outcome>((answer) => {
      this.unanswered.add(answer)
      void session
        .request(method, input)
        .then(answer)
        .finally(() => this.unanswered.delete(answer))
    })
    if ('problem' in outcome) {
      // Waiting changes nothing, so it can go on with the next controller.
      if (method === 'jobs.wait' && this.change) return this.request(line, method, input)
      if (outcome.problem.code === 'internal') this.onFault(method)
      return outcome
    }
    const problem = method === 'backups.restore' ? await this.change : undefined
    return problem ? { problem } : outcome
  }
}
