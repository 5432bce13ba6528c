import type { LabEvent } from '../contract/api'
import { Refusal } from '../model/notices'
import type { Question } from '../model/onboarding'
import type { Conversation } from '../nodes/connector'

interface Open {
  ticket: string
  abandoned: boolean
  reply?: (answer: string | null) => void
}

/** Carries one client's onboarding steps and questions, which no other client sees or can answer. */
export class Conversations {
  private readonly open = new Set<Open>()

  constructor(private readonly emit: (event: LabEvent) => void) {}

  async hold<T>(
    { ticket, interactive }: { ticket: string; interactive: boolean },
    work: (conversation: Conversation) => Promise<T>,
  ): Promise<T> {
    const open: Open = { ticket, abandoned: false }
    const ask = (question: Question) =>
      new Promise<string | null>((resolve) => {
        if (open.abandoned) return resolve(null)
        open.reply = resolve
        this.emit({ type: 'question', ticket, question })
      })
    const onStep: Conversation['onStep'] = (step) => {
      if (open.abandoned) throw new Refusal('declined', {})
      this.emit({ type: 'step', ticket, step })
    }
    this.open.add(open)
    try {
      return await work({ ask: interactive ? ask : undefined, onStep })
    } finally {
      this.open.delete(open)
    }
  }

  answer(ticket: string, answer: string | null): void {
    for (const open of this.open) if (open.ticket === ticket) open.reply?.(answer)
  }

  /** It stops at its next step, and undoes what it has done. */
  abandon(ticket: string): void {
    for (const open of this.open) open.abandoned ||= open.ticket === ticket
    this.answer(ticket, null)
  }

  close(): void {
    for (const { ticket } of this.open) this.abandon(ticket)
  }
}
