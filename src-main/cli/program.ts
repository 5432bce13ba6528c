// What the installed command and the gate have in common.
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { inWords } from '../contract/words'
import { problemOf } from '../model/notices'
import { addAlertCommands } from './commands/alerts'
import { addFileCommands } from './commands/job-files'
import { addJobCommands } from './commands/jobs'
import { addLogsCommand } from './commands/logs'
import { addMemberCommands } from './commands/members'
import { addNodeCommands } from './commands/nodes'
import { addQueueCommands } from './commands/queues'
import { addRecoveryCommands } from './commands/recovery'
import { addSubmitCommands } from './commands/submit'
import { addUseCommands } from './commands/use'
import { setPlace, type Place } from './place'
import { EXIT } from './run'

export function newProgram(description: string, place: Place): Command {
  const program = new Command('labyard')
    .description(description)
    .version(version)
    .option('--json', 'print one JSON value')
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride()
  setPlace(program, place)
  return program
}

export function addSharedCommands(program: Command): void {
  addSubmitCommands(program)
  addJobCommands(program)
  addLogsCommand(program)
  addFileCommands(program)
  addNodeCommands(program)
  addQueueCommands(program)
  addMemberCommands(program)
  addUseCommands(program)
  addAlertCommands(program)
  addRecoveryCommands(program)
}

/** Tells what went wrong, and sets the exit code. */
export async function runToEnd(work: () => Promise<unknown>): Promise<void> {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed),
  )
  try {
    await work()
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongUsage
    } else {
      console.error(`labyard: ${inWords(problemOf(error))}`)
      process.exitCode = EXIT.failed
    }
  }
}
