import { InvalidArgumentError, type Command } from 'commander'
import type { Client } from '../contract/api'
import { inWords } from '../contract/words'
import { ahead } from '../model/ahead'
import { splitList } from '../model/names'
import { problemOf, type Notice } from '../model/notices'
import { parseInteger } from '../model/units'
import { placeOf } from './place'

export const EXIT = { done: 0, failed: 1, wrongUsage: 2 }

/** Well under what a member may ask at once. */
const JOBS_AT_ONCE = 64

/** What a command has to say, to a script and to a person. */
export interface Output {
  json: unknown
  text: string
}

/** Makes `command` one that talks to the controller. */
export function runsWithController<Args extends unknown[]>(
  command: Command,
  work: (client: Client, ...args: Args) => Promise<Output>,
): void {
  command.option('--json', 'print one JSON value').action(async (...args) => {
    const client = await placeOf(command).connect()
    try {
      const { json, text } = await work(client, ...(args as Args))
      if (wantsJson(command)) console.log(JSON.stringify(json))
      else if (text) console.log(text)
    } finally {
      client.close()
    }
  })
}

export const wantsJson = (command: Command): boolean => command.optsWithGlobals().json === true

/** Turns one of the model's parsers into one whose refusals count as wrong usage. */
export function parsedBy<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text)
    } catch (error) {
      throw new InvalidArgumentError(inWords(problemOf(error)))
    }
  }
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number.')
  return Number(text)
}

export const integer = parsedBy(parseInteger)

export const listOf = (text: string, earlier: string[] = []): string[] => [...earlier, ...splitList(text)]

export const when = (time: number | null): string =>
  time === null ? '' : new Date(time).toLocaleString('sv')

export const each =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)]

export const worded = (notice: Notice | null) => notice && { code: notice.code, message: inWords(notice) }

/** Members' text must not be able to steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ')

export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))))
  const widths: number[] = []
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

/** Prints notices for a person, and returns them for a script. */
export function tell(notices: Notice[]): ReturnType<typeof worded>[] {
  for (const notice of notices) console.error(`note: ${printable(inWords(notice))}`)
  return notices.map(worded)
}

/** One job's refusal is told, and does not keep the others from their turn. */
export async function forEachJob<T>(ids: number[], work: (id: number) => Promise<T>): Promise<T[]> {
  if (ids.length === 1) return Promise.all(ids.map(work))
  const results: T[] = []
  const inOrder = [...new Set(ids)].sort((a, b) => a - b)
  for (const [id, result] of ahead(inOrder, JOBS_AT_ONCE, work)) {
    try {
      results.push(await result)
    } catch (error) {
      console.error(`labyard: job ${id}: ${printable(inWords(problemOf(error)))}`)
      process.exitCode = EXIT.failed
    }
  }
  return results
}
