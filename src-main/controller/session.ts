import { outcomeOf, type LabEvent, type Outcome } from '../contract/api'
import type { LabMethod } from '../contract/inputs'
import { isLabMethod, validInput } from '../contract/validate'
import type { Member } from '../model/members'
import { notice, Refusal, type Problem } from '../model/notices'
import { checkAccess, mayReceive } from './access'
import { auditBy } from './audit'
import type { Call, Services } from './call'
import { Conversations } from './conversations'
import { Transfers } from './files/transfers'
import { handlers } from './handlers'
import { Waiter } from './waiter'

function handle<M extends LabMethod>(method: M, input: unknown, call: Call): unknown {
  const valid = validInput(method, input)
  checkAccess(method, valid, call)
  call.rates.count(method, call.caller)
  return handlers[method](valid, call)
}

/** One client's calls and events. Who they are is asked anew for each. */
export class LabSession {
  private readonly listeners = new Set<(event: LabEvent) => void>()
  private readonly unanswered = new Set<(outcome: Outcome) => void>()
  private readonly conversations = new Conversations((event) => this.emit(event))
  private readonly transfers: Transfers
  private readonly waiter: Waiter
  private subscriptions: (() => void)[] | undefined
  private isRemoved = false

  constructor(
    private readonly services: Services,
    readonly identify: () => Member | undefined,
    private readonly hooks: { onEnd(why: Problem): void; onClose?(): void },
  ) {
    this.transfers = new Transfers(services.lab)
    this.waiter = new Waiter(services.lab.jobs)
  }

  request(method: string, input: unknown): Promise<Outcome> {
    return new Promise((answer) => {
      this.unanswered.add(answer)
      void outcomeOf(() => this.carryOut(method, input)).then((outcome) => {
        this.unanswered.delete(answer)
        answer(outcome)
      })
    })
  }

  onEvent(listener: (event: LabEvent) => void): () => void {
    const { changes, alerts } = this.services.lab.context
    this.listeners.add(listener)
    this.subscriptions ??= [
      changes.listen((topics) => this.emit({ type: 'changed', topics })),
      alerts.listen((alert) => this.emit({ type: 'alert', alert })),
    ]
    return () => this.listeners.delete(listener)
  }

  /** For good: the key may be given to somebody else next. */
  endIfRemoved(): void {
    if (this.identify()) return
    const problem = notice('unknownKey', {})
    this.isRemoved = true
    for (const answer of this.unanswered) answer({ problem })
    this.close()
    this.hooks.onEnd(problem)
  }

  close(): void {
    for (const stop of this.subscriptions ?? []) stop()
    this.conversations.close()
    this.transfers.close()
    this.waiter.close()
    this.hooks.onClose?.()
  }

  private caller(): Member {
    const caller = !this.isRemoved && this.identify()
    if (!caller) throw new Refusal('unknownKey', {})
    return caller
  }

  private async carryOut(method: string, input: unknown): Promise<unknown> {
    if (!isLabMethod(method)) throw new Refusal('badRequest', { field: 'method', detail: method })
    const { services, conversations, transfers, waiter } = this
    const { context } = services.lab
    const callerNow = () => this.caller()
    const result = await handle(method, input, {
      ...{ ...services, conversations, transfers, waiter },
      get caller() {
        return callerNow()
      },
      audit: auditBy(callerNow().name, context),
    })
    // No answer describes anything that a crash could still take back.
    await context.store.committed()
    return result
  }

  private emit(event: LabEvent): void {
    const caller = !this.isRemoved && this.identify()
    if (caller && mayReceive(caller, event)) for (const listener of this.listeners) listener(event)
  }
}
