import type { Command } from 'commander'

export const addDataCommands: (program: Command) => void = () => {}
