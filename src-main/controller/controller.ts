import { outcomeOf, type LabEvent, type Transport } from '../contract/api'
import type { Method } from '../contract/inputs'
import { isMethod, validInput } from '../contract/validate'
import { Refusal } from '../model/notices'
import type { Surroundings } from './context'
import { Conversations } from './conversations'
import { handlers, type Call } from './handlers'
import { Lab } from './lab'

/** Who is calling. A transport sets it, and nothing in a request can change it. */
export interface Actor {
  /** The account that the controller runs under, which is the lab's admin. */
  kind: 'owner'
}

export interface Session extends Transport {
  close(): void
}

function handle<M extends Method>(method: M, input: unknown, call: Call): unknown {
  return handlers[method](validInput(method, input), call)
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
    const emit = (event: LabEvent) => listeners.forEach((listener) => listener(event))
    const conversations = new Conversations(emit)
    let stopListening: (() => void) | undefined

    return {
      request: (method, input) =>
        outcomeOf(async () => {
          if (!isMethod(method)) throw new Refusal('badRequest', { field: 'method', detail: method })
          const result = await handle(method, input, { lab, caller: this.memberOf(actor), conversations })
          // No answer describes anything that a crash could still take back.
          await lab.context.store.committed()
          return result
        }),
      onEvent(listener) {
        listeners.add(listener)
        stopListening ??= lab.context.changes.listen((topics) => emit({ type: 'changed', topics }))
        return () => listeners.delete(listener)
      },
      close() {
        stopListening?.()
        conversations.close()
      },
    }
  }

  close(): void {
    this.lab.close()
  }

  private memberOf(actor: Actor): string {
    switch (actor.kind) {
      case 'owner':
        return this.lab.members.settings.adminName
    }
  }
}
