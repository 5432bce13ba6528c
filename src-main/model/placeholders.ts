// `{name}` in a sweep's command, set-up lines, variables and output patterns.
import { interpreterOf, type Command } from './command'

export interface Placeholder {
  name: string
  value: string
  /** The variable that holds the value in the task's environment. */
  variable: string
}

const PLACEHOLDER = String.raw`\$?\{([\p{L}_][\p{L}\p{N}_ -]*)\}`
const SHELL_TOKENS = new RegExp(String.raw`\\[^]|['"\n()]|\$\(|(?<=^|\s)#|${PLACEHOLDER}`, 'gu')
const HERE_DOCUMENT = /(?<!<)<<-? *['"\\]?([A-Za-z_]\w*).*\n([^]*?^\t*\1$)/dgm

/** A column headed "Learning rate" may be asked for as it is written there. */
const keyOf = (name: string): string => name.toLowerCase().replace(/[ -]/g, '_')

/** `${name}` is the shell's own. */
const meantBy = (all: Placeholder[], token: string, asked = ''): Placeholder | undefined =>
  token.startsWith('{') ? all.find(({ name }) => keyOf(name) === keyOf(asked)) : undefined

export const fill = (text: string, all: Placeholder[], escape = (value: string) => value): string =>
  text.replace(new RegExp(PLACEHOLDER, 'gu'), (token, asked: string) => {
    const meant = meantBy(all, token, asked)
    return meant ? escape(meant.value) : token
  })

/**
 * A placeholder becomes its variable, quoted to suit its place, so that no value ever becomes shell syntax.
 * A here-document, or a script for another interpreter, has braces of its own and is left alone.
 */
export function fillShell(text: string, all: Placeholder[]): string {
  if (all.length === 0 || !/\b(ba|da|z|k)?sh\b/.test(interpreterOf(text)?.join(' ') ?? 'sh')) return text
  const documents = [...text.matchAll(HERE_DOCUMENT)].flatMap(({ indices }) =>
    indices?.[2] ? [indices[2]] : [],
  )
  const open: string[] = []
  return text.replace(SHELL_TOKENS, (token, asked: string | undefined, at: number) => {
    if (documents.some(([from, to]) => at >= from && at < to)) return token
    const [meant, within] = [meantBy(all, token, asked), open.at(-1)]
    const variable = `\${${meant?.variable}}`
    if (meant) return within === '"' ? variable : within === "'" ? `'"${variable}"'` : `"${variable}"`
    if (within === '#' || within === "'") {
      if (token.endsWith(within === '#' ? '\n' : "'")) open.pop()
    } else if (token === (within === '"' ? '"' : ')')) open.pop()
    else if (token === '$(' || (within !== '"' && /^['"#(]$/.test(token))) open.push(token)
    return token
  })
}

export function fillCommand(command: Command, all: Placeholder[]): Command {
  if (all.length === 0) return command
  const filled = (words: string[]) => words.map((word) => fill(word, all))
  if ('argv' in command) return { argv: filled(command.argv) }
  return { shell: fillShell(command.shell, all), args: filled(command.args ?? []) }
}

/** What looks like a placeholder in a text that has been filled. */
export const leftIn = (text: string): string[] =>
  (text.match(new RegExp(PLACEHOLDER, 'gu')) ?? []).filter((token) => /^\{[^ ]+\}$/.test(token))

/** A pattern that matches just this text. */
export const exactPattern = (text: string): string => text.replace(/[\\*?[\]{}()!|+@]/g, '\\$&')
