import { once } from 'node:events'
import { InvalidArgumentError, Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import { followLog } from '../../contract/follow-log'
import { startOfLastLines } from '../../contract/log-pages'
import type { LogTarget } from '../../contract/logs'
import { matchingLines } from '../../contract/search-log'
import { inWords } from '../../contract/words'
import { LONGEST_SEARCH_TEXT, SEARCH_TEXT } from '../../model/log/search'
import { notice } from '../../model/notices'
import { EXIT, runsWithController, wantsJson, wholeNumber } from '../run'

interface Options extends Omit<LogTarget, 'id'> {
  follow?: boolean
  tail?: number
  grep?: string
}

function searchText(text: string): string {
  if (SEARCH_TEXT.test(text)) return text
  throw new InvalidArgumentError(`Give one line of 1 to ${LONGEST_SEARCH_TEXT} characters.`)
}

async function* asWritten(client: Client, target: LogTarget, { tail, follow = false }: Options) {
  const offset = tail === undefined ? 0 : await startOfLastLines(client, target, tail)
  for await (const chunk of followLog(client, { ...target, offset }, follow)) {
    if (chunk.skipped > 0) yield Buffer.from(`\n${inWords(notice('logGap', { bytes: chunk.skipped }))}\n`)
    yield chunk.bytes
  }
}

async function* matching(client: Client, target: LogTarget, text: string) {
  let count = 0
  for await (const lines of matchingLines(client, target, text)) {
    count += lines.length
    yield Buffer.from(lines.map((line) => `${line}\n`).join(''))
  }
  // As grep does, so that a script can ask whether a log holds something.
  if (count === 0) process.exitCode = EXIT.failed
}

async function printLog(client: Client, id: number, options: Options, command: Command) {
  const target = { id, task: options.task, attempt: options.attempt }
  const output = options.grep ? matching(client, target, options.grep) : asWritten(client, target, options)
  const kept: Uint8Array[] = []
  for await (const bytes of output) {
    if (wantsJson(command)) kept.push(bytes)
    else if (!process.stdout.write(bytes)) await once(process.stdout, 'drain')
  }
  return { json: { id, log: Buffer.concat(kept).toString() }, text: '' }
}

export function addLogsCommand(program: Command): void {
  const grep = new Option(
    '--grep <text>',
    'only lines that hold this text, in either case; exit 1 if none does',
  )
  const logs = program
    .command('logs')
    .argument('<id>', 'a job', wholeNumber)
    .description('print a job’s output as it was written')
    .option('-f, --follow', 'keep printing until the job ends')
    .option('--tail <lines>', 'start this many lines before the end', wholeNumber)
    .addOption(grep.argParser(searchText).conflicts(['follow', 'tail']))
    .option('--task <name>', 'like 7 or map/7 (default: the first)')
    .option('--attempt <number>', 'for a task that ran more than once (default: the latest)', wholeNumber)
  runsWithController(logs, printLog)
}
