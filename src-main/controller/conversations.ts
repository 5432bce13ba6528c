import type { LabEvent } from '../contract/api'
import { Refusal } from '../model/notices'
import type { Answer, Question } from '../model/onboarding'
import type { Conversation } from '../nodes/connector'

interface Open {
  ticket: string
  abandoned: boolean
  batch?: { name: string }
  reply?: (answer: Answer | null) => void
}

/** Carries one client's onboarding steps and questions, which no other client sees or can answer. */
export class Conversations {
  private readonly open = new Set<Open>()

  constructor(private readonly emit: (event: LabEvent) => void) {}

  async hold<T>(
    { ticket, interactive, batch: name }: { ticket: string; interactive: boolean; batch?: string },
    work: (conversation: Conversation) => Promise<T>,
  ): Promise<T> {
    const batch = name
      ? ([...this.open].find((open) => open.batch?.name === name)?.batch ?? { name })
      : undefined
    const open: Open = { ticket, batch, abandoned: false }
    const ask = (question: Question) =>
      new Promise<Answer | null>((resolve) => {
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
      return await work({ ask: interactive ? ask : undefined, onStep, batch })
    } finally {
      this.open.delete(open)
    }
  }

  answer(ticket: string, answer: Answer | null): void {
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
