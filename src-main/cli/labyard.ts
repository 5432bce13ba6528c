#!/usr/bin/env node
import { dataFolder } from '../transports/data-folder'
import { addControllerCommands, openApp } from './commands/controller'
import { addDataCommands } from './commands/data'
import { addDownloadCommand } from './commands/download'
import { addEnrolCommands } from './commands/enrol'
import { addSimulateCommand } from './commands/simulate'
import { addStationCommands } from './commands/station'
import { ownFiles } from './own-files'
import { addSharedCommands, newProgram, runToEnd } from './program'
import { reachLab } from './reach'

const program = newProgram(
  'Runs jobs on the machines of a small lab. With no command, opens the desktop app.',
  { connect: () => reachLab(dataFolder()), files: ownFiles },
)
addControllerCommands(program)
addSharedCommands(program)
addDownloadCommand(program)
addEnrolCommands(program)
addStationCommands(program)
addDataCommands(program)
addSimulateCommand(program)

void runToEnd(() =>
  process.argv.length > 2 ? program.parseAsync(process.argv, { from: 'node' }) : openApp(),
)
