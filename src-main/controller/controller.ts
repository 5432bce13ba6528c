import { outcomeOf, type LabEvent, type Transport } from '../contract/api'
import type { LabMethod } from '../contract/inputs'
import { isLabMethod, validInput } from '../contract/validate'
import type { Alert } from '../model/alerts'
import { Refusal } from '../model/notices'
import { checkAccess, mayHear } from './access'
import { auditBy } from './audit'
import type { Call } from './call'
import type { Surroundings } from './context'
import { Conversations } from './conversations'
import { Transfers } from './files/transfers'
import { handlers } from './handlers'
import { Lab } from './lab'

/** Who is calling. A transport sets it, and nothing in a request can change it. */
export type Actor =
  /** The account that the controller runs under, which is the lab's first admin. */
  { kind: 'owner' } | { kind: 'member'; name: string }

export interface Session extends Transport {
  close(): void
}

function handle<M extends LabMethod>(method: M, input: unknown, call: Call): unknown {
  const valid = validInput(method, input)
  checkAccess(method, valid, call)
  return handlers[method](valid, call)
}

/** The one door to the lab. */
export class Controller {
  private readonly lab: Lab

  constructor(surroundings: Surroundings) {
    this.lab = new Lab(surroundings)
    this.lab.open()
  }

  openSession(actor: Actor): Session {
    const { lab } = this
    const listeners = new Set<(event: LabEvent) => void>()
    const callerName = () => (actor.kind === 'owner' ? lab.members.settings.adminName : actor.name)
    const emit = (event: LabEvent) => {
      const caller = lab.members.find(callerName())
      if (caller && !caller.unconfirmed) for (const listener of listeners) listener(event)
    }
    const conversations = new Conversations(emit)
    const transfers = new Transfers(lab)
    const hear = (alert: Alert) => {
      const caller = lab.members.find(callerName())
      if (caller && mayHear(caller, alert)) emit({ type: 'alert', alert })
    }
    let subscriptions: (() => void)[] | undefined

    return {
      request: (method, input) =>
        outcomeOf(async () => {
          if (!isLabMethod(method)) throw new Refusal('badRequest', { field: 'method', detail: method })
          const caller = lab.members.named(callerName())
          const result = await handle(method, input, {
            lab,
            caller,
            audit: auditBy(caller.name, lab.context),
            conversations,
            transfers,
          })
          // No answer describes anything that a crash could still take back.
          await lab.context.store.committed()
          return result
        }),
      onEvent(listener) {
        listeners.add(listener)
        subscriptions ??= [
          lab.context.changes.listen((topics) => emit({ type: 'changed', topics })),
          lab.context.alerts.listen(hear),
        ]
        return () => listeners.delete(listener)
      },
      close() {
        for (const stop of subscriptions ?? []) stop()
        conversations.close()
        transfers.close()
      },
    }
  }

  close(): void {
    this.lab.close()
  }
}
