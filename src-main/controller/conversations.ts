import type { LabEvent } from '../contract/api'
import type { Ask } from '../model/onboarding'
import type { Conversation } from '../nodes/executor'

/** Carries one client's onboarding steps and questions, which no other client sees or can answer. */
export class Conversations {
  private readonly unanswered = new Map<string, (answer: string | null) => void>()
  private closed = false

  constructor(private readonly emit: (event: LabEvent) => void) {}

  begin({ ticket, interactive }: { ticket: string; interactive: boolean }): Conversation {
    const ask: Ask = (question) =>
      new Promise((resolve) => {
        if (this.closed) return resolve(null)
        this.answer(ticket, null)
        this.unanswered.set(ticket, resolve)
        this.emit({ type: 'question', ticket, question })
      })
    return { ask: interactive ? ask : undefined, onStep: (step) => this.emit({ type: 'step', ticket, step }) }
  }

  answer(ticket: string, answer: string | null): void {
    this.unanswered.get(ticket)?.(answer)
    this.unanswered.delete(ticket)
  }

  close(): void {
    this.closed = true
    for (const ticket of this.unanswered.keys()) this.answer(ticket, null)
  }
}
