import { Refusal } from './notices'

/** `args` are a script's $1, $2 and so on. */
export type Command = { argv: string[] } | { shell: string; args?: string[] }

const quoted = (word: string): string =>
  /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`

export const quotedWords = (words: string[]): string => words.map(quoted).join(' ')

/** The command as it would be typed in a shell. */
export function commandLine(command: Command): string {
  return 'shell' in command ? command.shell : quotedWords(command.argv)
}

export function defaultJobName(command: Command): string {
  const text = commandLine(command)
  const pastComments = 'shell' in command && text.includes('#') ? text.replace(/^\s*#.*/gm, '').trim() : ''
  return [...(pastComments || text).slice(0, 400).trim().replace(/\s+/g, ' ')].slice(0, 80).join('')
}

/** A script as Linux needs it, however Windows saved it. */
export const withUnixLines = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')

/** The program that a script's first line names, and the one argument that Linux would give it. */
export function interpreterOf(script: string): string[] | undefined {
  const [, program, argument] = /^#![ \t]*(\S+)[ \t]*(.*)/.exec(script) ?? []
  return program === undefined ? undefined : [program, ...(argument?.trim() ? [argument.trim()] : [])]
}

export const isSlurmScript = (command: Command): boolean =>
  'shell' in command && /^#SBATCH\b/m.test(command.shell)

/** Whether Slurm's srun would run a command several times over. */
export const hasSlurmTasks = (command: Command): boolean =>
  /^#SBATCH\b[^#\n]*\s(-n *|--ntasks[\w-]*[= ]+)(?!1\b)\d/m.test(commandLine(command))

export const isVariableName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name)

export function checkVariableName(name: string): void {
  if (!isVariableName(name)) throw new Refusal('badVariable', { text: name }, 'env')
}

/** Variables from `NAME=value` entries. Values are taken exactly as written. */
export function parseVariables(entries: string[]): Record<string, string> {
  return Object.fromEntries(
    entries.map((entry) => {
      const [, name, value] = /^\s*(?:export\s+)?([^=]*?)\s*=(.*)$/s.exec(entry) ?? []
      if (name === undefined || value === undefined) throw new Refusal('badVariable', { text: entry }, 'env')
      checkVariableName(name)
      return [name, value]
    }),
  )
}
