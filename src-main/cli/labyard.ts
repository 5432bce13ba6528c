#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { inWords } from '../contract/words'
import { problemOf } from '../model/notices'
import { addAlertCommands } from './commands/alerts'
import { addControllerCommands, openApp } from './commands/controller'
import { addDataCommands } from './commands/data'
import { addEnrolCommands } from './commands/enrol'
import { addFileCommands } from './commands/job-files'
import { addJobCommands } from './commands/jobs'
import { addLogsCommand } from './commands/logs'
import { addMemberCommands } from './commands/members'
import { addNodeCommands } from './commands/nodes'
import { addQueueCommands } from './commands/queues'
import { addRecoveryCommands } from './commands/recovery'
import { addStationCommands } from './commands/station'
import { addSubmitCommands } from './commands/submit'
import { addUseCommands } from './commands/use'
import { EXIT } from './run'

const program = new Command('labyard')
  .description('Runs jobs on the machines of a small lab. With no command, opens the desktop app.')
  .version(version)
  .option('--json', 'print one JSON value')
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see how it is used.')
  .exitOverride()
addControllerCommands(program)
addStationCommands(program)
addNodeCommands(program)
addSubmitCommands(program)
addJobCommands(program)
addLogsCommand(program)
addFileCommands(program)
addQueueCommands(program)
addMemberCommands(program)
addEnrolCommands(program)
addUseCommands(program)
addAlertCommands(program)
addDataCommands(program)
addRecoveryCommands(program)

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed),
)

const finished = process.argv.length > 2 ? program.parseAsync() : openApp()
finished.catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongUsage
  } else {
    console.error(`labyard: ${inWords(problemOf(error))}`)
    process.exitCode = EXIT.failed
  }
})
