import type { Client } from '../contract/api'
import { questionInWords, stepWords } from '../contract/words/en/nodes'
import type { Question } from '../model/onboarding'

async function ask(question: Question): Promise<string | null> {
  const message = questionInWords(question)
  const terminal = { output: process.stderr }
  if (!('fingerprint' in question)) return (await import('@inquirer/password')).default({ message }, terminal)
  const { default: confirm } = await import('@inquirer/confirm')
  return (await confirm({ message: `${message}\n  ${question.fingerprint}`, default: false }, terminal))
    ? 'yes'
    : null
}

/** At a terminal, shows onboarding's steps and answers its questions. Elsewhere nothing is asked. */
export function converse(client: Client): { interactive: boolean } {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return { interactive: false }
  client.onEvent((event) => {
    if (event.type === 'step') console.error(`${stepWords[event.step]}…`)
    if (event.type !== 'question') return
    void ask(event.question)
      .catch(() => null)
      .then((answer) => client.call('nodes.answer', { ticket: event.ticket, answer }))
      // The call that asked reports a controller that has gone.
      .catch(() => {})
  })
  return { interactive: true }
}
