import type { Client } from '../contract/api'
import { Arrivals, type Arrival } from '../contract/arrivals'
import { conversationWords, questionInWords, stepWords } from '../contract/words/en/nodes'
import type { Answer, Question } from '../model/onboarding'
import { printable, table } from './run'

const terminal = { output: process.stderr }
export const isAtTerminal = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true

export async function confirm(message: string): Promise<boolean> {
  return (await import('@inquirer/confirm')).default({ message, default: false }, terminal)
}

/** Several questions at once are all about new host keys. */
async function ask(questions: Question[]): Promise<Answer | null> {
  const [question] = questions
  if (!question) return null
  let message = questionInWords(question)
  if ('fingerprint' in question) {
    if (questions.length > 1) message = conversationWords.newHostKeys(questions.length)
    const keys = questions.map((each) => ('fingerprint' in each ? ['', each.host, each.fingerprint] : []))
    return (await confirm(`${message}\n${table(keys)}\n`)) ? { text: 'yes' } : null
  }
  const share = question.kind === 'password' && question.canShare
  if (share) message += ` ${conversationWords.shared}`
  if (question.kind === 'prompt') message += `\n${question.text.split('\n').map(printable).join('\n')}`
  const text = await (await import('@inquirer/password')).default({ message }, terminal)
  const remember = 'canRemember' in question && question.canRemember && text !== ''
  return { text, share, remember: remember && (await confirm(conversationWords.remember)) }
}

/** At a terminal, answers one login's questions. Elsewhere nothing is asked. */
export function converse(client: Client): { interactive: boolean } {
  if (!isAtTerminal()) return { interactive: false }
  client.onEvent((event) => {
    if (event.type !== 'question') return
    void ask([event.question])
      .catch(() => null)
      .then((given) => {
        const { text: answer = null, ...choices } = given ?? {}
        return client.call('nodes.answer', { ticket: event.ticket, answer, ...choices })
      })
      // The call that asked reports a controller that has gone.
      .catch(() => {})
  })
  return { interactive: true }
}

/** At a terminal, shows how far each machine has come, but never in the middle of a question. */
export function arrivalsAtTerminal(client: Client): Arrivals {
  const shown = new Set<string>()
  let isAsking = false

  function show({ target, step }: Arrival): void {
    if (!step || (arrivals.all.length > 1 && step !== 'check' && step !== 'logout')) return
    const line = `${arrivals.all.length > 1 ? `${target}: ` : ''}${stepWords[step]}…`
    if (!shown.has(line)) console.error(line)
    shown.add(line)
  }
  async function askAll(): Promise<void> {
    isAsking = true
    for (let asked = arrivals.asking; asked.length > 0; asked = arrivals.asking) {
      try {
        const { text = null, ...choices } = (await ask(asked.flatMap(({ question }) => question ?? []))) ?? {}
        arrivals.answer(asked, text, choices)
      } catch {
        // Ctrl-C.
        arrivals.stop()
      }
    }
    isAsking = false
  }
  const arrivals = new Arrivals(client, (arrival) => {
    if (!isAtTerminal() || isAsking) return
    show(arrival)
    if (arrivals.asking.length > 0) void askAll()
  })
  return arrivals
}
