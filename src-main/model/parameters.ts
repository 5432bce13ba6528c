// How a sweep's values reach a task: as variables, and in place of `{name}` in its command and its output patterns.
import { commandLine, isVariableName, type Command } from './command'
import type { JobSpec } from './job'

/** Each parameter's name and its value for one task. */
export type Parameters = [name: string, value: string][]

/** A column that happens to be called PATH or HOME must not replace the account's. */
const SYSTEM_VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|TERM|TZ|TMPDIR|PWD|IFS|ENV|UID|HOSTNAME|RANDOM|SECONDS|(LD|LC|BASH|LABYARD)_\w+)$/

const PLACEHOLDER = String.raw`\$?\{([\p{L}\p{N}_]+)\}`
const SHELL_TOKENS = new RegExp(String.raw`\\[^]|['"\n()]|\$\(|(?<=^|\s)#|${PLACEHOLDER}`, 'gu')

/** `${name}` is the shell's own. */
const columnOf = (parameters: Parameters, whole: string, asked = ''): number =>
  whole.startsWith('{') ? parameters.findIndex(([name]) => name.toLowerCase() === asked.toLowerCase()) : -1

const variableOf = (column: number): string => `LABYARD_PARAMETER_${column + 1}`

const fill = (word: string, parameters: Parameters, escape = (value: string) => value): string =>
  word.replace(new RegExp(PLACEHOLDER, 'gu'), (whole, asked: string) => {
    const [, value] = parameters[columnOf(parameters, whole, asked)] ?? []
    return value === undefined ? whole : escape(value)
  })

/**
 * A placeholder becomes a variable, quoted to suit its place, so that no value ever becomes shell syntax.
 * A script with `#!` or a here-document may hold another language's braces, and is left alone.
 */
function fillLine(line: string, parameters: Parameters): string {
  if (/^#!|(?<!<)<<-? *['"\\]?[A-Za-z_]/.test(line)) return line
  const open: string[] = []
  return line.replace(SHELL_TOKENS, (token, asked?: string) => {
    const [column, within] = [columnOf(parameters, token, asked), open.at(-1)]
    const variable = `\${${variableOf(column)}}`
    if (column >= 0) return within === '"' ? variable : within === "'" ? `'"${variable}"'` : `"${variable}"`
    if (within === '#' || within === "'") {
      if (token.endsWith(within === '#' ? '\n' : "'")) open.pop()
    } else if (token === (within === '"' ? '"' : ')')) open.pop()
    else if (token === '$(' || (within !== '"' && /^['"#(]$/.test(token))) open.push(token)
    return token
  })
}

export function commandWith(command: Command, parameters: Parameters): Command {
  if (parameters.length === 0) return command
  const filled = (words: string[]) => words.map((word) => fill(word, parameters))
  if ('argv' in command) return { argv: filled(command.argv) }
  return { shell: fillLine(command.shell, parameters), args: filled(command.args ?? []) }
}

/** A pattern that matches just this text. */
export const exactPattern = (text: string): string => text.replace(/[\\*?[\]{}()!|+@]/g, '\\$&')

export const patternWith = (pattern: string, index: number, parameters: Parameters): string =>
  fill(pattern, [...parameters, ['index', String(index)]], (value) => exactPattern(value))

/** Each goes by its number, its own name, that in small letters, and any other spelling that the command asks for. */
export function variablesFor(
  { command, setup = '', env }: JobSpec,
  parameters: Parameters,
): Record<string, string> {
  if (parameters.length === 0) return {}
  const asked = [...`${commandLine(command)}\n${setup}`.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name)
  return Object.fromEntries(
    parameters.flatMap(([name, value], column) => {
      const small = name.toLowerCase()
      const others = asked.filter((other) => other.toLowerCase() === small && !Object.hasOwn(env, other))
      const own = [name, small, ...others].filter(
        (each) => isVariableName(each) && !SYSTEM_VARIABLES.test(each),
      )
      return [variableOf(column), ...own].map((each) => [each, value])
    }),
  )
}
