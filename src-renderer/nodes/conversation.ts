import { onScopeDispose, shallowReactive } from 'vue'
import type { Choices, OnboardingStep, Question } from '../../src-main/model/onboarding'
import { lab } from '../app/lab'

export interface Conversation {
  /** To be spread into the call that starts it. */
  readonly input: { ticket: string; interactive: true }
  step: OnboardingStep | undefined
  question: Question | undefined
  answer(answer: string | null, choices?: Choices): void
  abandon(): void
}

/** Whatever keeps an answer from arriving also fails the login, which shows why. */
function leaveToTheLogin(): void {}

/** The steps and questions of one login. A screen that is left declines whatever is asked. */
export function useConversation(): Conversation {
  const ticket = crypto.randomUUID()
  const conversation: Conversation = shallowReactive({
    input: { ticket, interactive: true },
    step: undefined,
    question: undefined,
    answer(answer: string | null, choices?: Choices) {
      conversation.question = undefined
      lab.call('nodes.answer', { ticket, answer, ...choices }).catch(leaveToTheLogin)
    },
    abandon: () => void lab.call('nodes.abandon', { ticket }).catch(leaveToTheLogin),
  })
  let left = false
  const stopListening = lab.onEvent((event) => {
    if (!('ticket' in event) || event.ticket !== ticket) return
    if (event.type === 'step') conversation.step = event.step
    else if (left) conversation.answer(null)
    else conversation.question = event.question
  })
  onScopeDispose(() => {
    left = true
    if (conversation.question) conversation.answer(null)
    // A login that is under way may still ask something, but not after this long.
    setTimeout(stopListening, 120_000)
  })
  return conversation
}
