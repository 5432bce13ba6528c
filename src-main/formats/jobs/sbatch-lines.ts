// Finds a script's #SBATCH options by sbatch's rules.
import type { IgnoredBecause } from '../../model/job-file-notices'
import { Refusal } from '../../model/notices'
import { onLine } from './text'

const VALUED = [
  'array',
  'chdir',
  'cpus-per-gpu',
  'cpus-per-task',
  'exclude',
  'gpus',
  'gpus-per-node',
  'gpus-per-task',
  'gres',
  'job-name',
  'mem',
  'mem-per-cpu',
  'mem-per-gpu',
  'nodelist',
  'nodes',
  'ntasks',
  'ntasks-per-gpu',
  'ntasks-per-node',
  'partition',
  'time',
] as const
const SWITCHES = ['hold', 'requeue', 'no-requeue'] as const
export type OptionName = (typeof VALUED)[number] | (typeof SWITCHES)[number]
const NAMES: readonly OptionName[] = [...VALUED, ...SWITCHES]

const OTHER_SPELLINGS: Record<string, OptionName> = {
  '-a': 'array',
  '-c': 'cpus-per-task',
  '-D': 'chdir',
  '-G': 'gpus',
  '-H': 'hold',
  '-J': 'job-name',
  '-N': 'nodes',
  '-n': 'ntasks',
  '-p': 'partition',
  '-t': 'time',
  '-w': 'nodelist',
  '-x': 'exclude',
  '--tasks-per-node': 'ntasks-per-node',
  '--workdir': 'chdir',
}

export interface Option {
  line: number
  name: OptionName
  value: string
  /** As it was written. */
  text: string
}

export interface Ignored {
  line: number
  text: string
  why: IgnoredBecause
}

/** Quotes group, a backslash escapes, and a bare # ends the line. Nothing is expanded. */
function wordsOf(text: string): string[] {
  const words: string[] = []
  let word: string | undefined
  let quote = ''
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at)
    if (character === '\\') word = (word ?? '') + text.charAt(++at)
    else if (character === quote) quote = ''
    else if (quote) word += character
    else if (character === '#') break
    else if (character === '"' || character === "'") [quote, word] = [character, word ?? '']
    else if (!/\s/.test(character)) word = (word ?? '') + character
    else if (word !== undefined) {
      words.push(word)
      word = undefined
    }
  }
  if (quote)
    throw new Refusal('badSbatchValue', { text: text.trim(), example: '"two words", with both quotes' })
  return word === undefined ? words : [...words, word]
}

/** As in sbatch, a long name may be cut short while only one starts that way. */
function nameOf(flag: string): OptionName | undefined {
  if (!flag.startsWith('--')) return OTHER_SPELLINGS[flag]
  const start = flag.slice(2).toLowerCase().replaceAll('_', '-')
  const matches = NAMES.filter((name) => name.startsWith(start))
  if (matches.length === 1 && start.length >= 3) return matches[0]
  return matches.find((name) => name === start) ?? OTHER_SPELLINGS[`--${start}`]
}

function readLine(line: number, rest: string, options: Option[], ignored: Ignored[]): void {
  // Word processors and web pages turn hyphens into dashes and straight quotes into curly ones.
  const plain = rest
    .replace(/(?<=\s)[–—]-?(?=[a-z]{2})/g, '--')
    .replace(/(?<=\s)–/g, '-')
    .replace(/(?<=[\s=])“([^“”]*)”/g, '"$1"')
  const words = wordsOf(plain)
  for (let at = 0; at < words.length; at++) {
    const start = at
    const word = words[at] ?? ''
    if (/^(?:hetjob|packjob)$/i.test(word)) throw new Refusal('severalNodes', {})
    const [, flag = '', attached] = /^(--[^=]*)(?:=(.*))?$/.exec(word) ?? /^(-.)(.+)?$/.exec(word) ?? []
    const name = nameOf(flag)
    const isSwitch = SWITCHES.some((one) => one === name)
    if (!name || (isSwitch && attached !== undefined)) {
      while (/^[^-]/.test(words[at + 1] ?? '')) at++
      ignored.push({ line, text: words.slice(start, at + 1).join(' '), why: 'unknown' })
      continue
    }
    const value = isSwitch ? '' : (attached ?? words[++at] ?? '')
    if (!isSwitch && /^=?$|^--/.test(value))
      throw new Refusal('onLine', { line, key: flag, why: { code: 'sbatchNeedsValue', params: {} } })
    options.push({ line, name, value, text: words.slice(start, at + 1).join(' ') })
    // `--mem=4 G` must not pass as 4 MiB, nor `--array=1, 2` as one task.
    const stray = words[at + 1] ?? ''
    if (/^[^-]/.test(stray))
      throw new Refusal('badSbatchValue', {
        text: words.slice(start, at + 2).join(' '),
        example: `--${name}${isSwitch ? '' : '=VALUE'}, with quotes around spaces and # before a comment`,
      })
  }
}

export function optionsIn(script: string): { options: Option[]; ignored: Ignored[] } {
  const options: Option[] = []
  const ignored: Ignored[] = []
  let isHeader = true
  for (const [index, whole] of script.split('\n').entries()) {
    const [line, text] = [index + 1, whole.trim()]
    if (/^#SBATCH(?![^\s-])/.test(whole)) {
      const rest = whole.slice('#SBATCH'.length)
      if (isHeader) onLine(line, '#SBATCH', () => readLine(line, rest, options, ignored))
      else ignored.push({ line, text: rest.trim(), why: 'late' })
    } else if (/^#[!\s]*SBATCH:?\s*-/i.test(text)) ignored.push({ line, text, why: 'misspelt' })
    else if (text !== '' && !text.startsWith('#')) isHeader = false
  }
  return { options, ignored }
}
