// How a sweep's values reach a task.
import { commandLine, isVariableName } from './command'
import type { JobSpec } from './job'
import { fill, fillCommand, fillShell, type Placeholder } from './placeholders'

/** Each parameter's name and its value for one task. */
export type Parameters = [name: string, value: string][]
type Texts = Pick<JobSpec, 'command' | 'setup' | 'env'>

/** A column that happens to be called PATH or HOME must not replace the account's. */
const SYSTEM_VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|TERM|TZ|TMPDIR|PWD|IFS|ENV|UID|HOSTNAME|RANDOM|SECONDS|(LD|LC|BASH|LABYARD)_\w+)$/

export const placeholdersOf = (index: number, parameters: Parameters): Placeholder[] => [
  ...parameters.map(([name, value], column) => ({
    name,
    value,
    variable: `LABYARD_PARAMETER_${column + 1}`,
  })),
  { name: 'index', value: String(index), variable: 'LABYARD_INDEX' },
]

/** The texts for one task of a sweep. A value is a variable by its name, that in small letters, and any spelling that is used. */
export function textsFor({ command, setup, env }: Texts, index: number, parameters: Parameters): Texts {
  const all = placeholdersOf(index, parameters)
  const used = [...`${commandLine(command)}\n${setup}`.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name)
  const variables = all.slice(0, -1).flatMap(({ name, value, variable }) => {
    const small = name.toLowerCase()
    const others = used.filter((other) => other.toLowerCase() === small && !Object.hasOwn(env, other))
    const own = [name, small, ...others].filter(
      (each) => isVariableName(each) && !SYSTEM_VARIABLES.test(each),
    )
    return [variable, ...own].map((each) => [each, value] as const)
  })
  return {
    command: fillCommand(command, all),
    setup: setup && fillShell(setup, all),
    env: Object.fromEntries([
      ...Object.entries(env).map(([name, value]) => [name, fill(value, all)] as const),
      ...variables,
    ]),
  }
}
