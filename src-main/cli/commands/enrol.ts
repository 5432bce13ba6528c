import type { Command } from 'commander'

export function addEnrolCommands(program: Command): void {
  program.command('enrol')
}
